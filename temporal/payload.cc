#include "temporal/payload.h"

#include <fmt/core.h>
#include <google/protobuf/message.h>
#include <google/protobuf/util/json_util.h>

#include <memory>
#include <string_view>

#include "temporal/errors.h"

namespace reckon::temporal {
namespace {

// The server terminates a workflow that sends more than 2 MiB, envelope included.
constexpr size_t kMaxPayloadBytes = 2'000'000;

[[noreturn]] void Refuse(const Message& message, std::string_view problem) {
  throw ApplicationFailure(kBadPayloadType, fmt::format("payload {}: {}", message.GetTypeName(), problem), true);
}

}  // namespace

std::string ToJson(const Message& message) {
  // The JSON printer would drop such bytes in silence; the binary parser refuses them.
  const std::unique_ptr<Message> copy(message.New());
  if (!copy->ParseFromString(message.SerializeAsString())) Refuse(message, "a string field is not UTF-8");

  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) Refuse(message, status.ToString());
  if (json.size() > kMaxPayloadBytes) {
    Refuse(message, fmt::format("{} bytes is over the limit of {}", json.size(), kMaxPayloadBytes));
  }
  return json;
}

void FromJson(const std::string& json, Message& message) {
  message.Clear();
  if (json.empty()) return;
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  const auto status = google::protobuf::util::JsonStringToMessage(json, &message, options);
  if (!status.ok()) Refuse(message, status.ToString());
}

}  // namespace reckon::temporal
