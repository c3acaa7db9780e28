#pragma once

#include <string>

namespace google::protobuf {
class Message;
}

namespace reckon::temporal {

using Message = google::protobuf::Message;

// Payloads are protobuf messages as JSON. Text that may not be UTF-8 belongs in a `bytes` field.
// Both functions throw a non-retryable ApplicationFailure of kBadPayloadType.
std::string ToJson(const Message& message);
// Ignores unknown fields. No text at all is the empty message.
void FromJson(const std::string& json, Message& message);

template <typename T>
T FromJson(const std::string& json) {
  T message;
  FromJson(json, message);
  return message;
}

}  // namespace reckon::temporal
