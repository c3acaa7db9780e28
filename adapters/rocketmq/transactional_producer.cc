#include "adapters/rocketmq/transactional_producer.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "adapters/files/digest.h"
#include "adapters/rocketmq/client.h"
#include "domain/errors.h"

namespace reckon::rocketmq {
namespace {

wire::Settings ProducerRole(const Settings& settings) {
  wire::Settings role;
  role.set_client_type(wire::PRODUCER);
  // This, and not sending, is what makes the broker ask us about the topic's half messages.
  *role.mutable_publishing()->add_topics() = TopicOf(settings);
  return role;
}

wire::SendMessageRequest RequestFor(const Message& message, const Settings& settings) {
  if (message.key.empty() || message.key.find(' ') != std::string::npos) {
    throw InputRefused(fmt::format("A RocketMQ message needs a key without spaces, not \"{}\"", message.key));
  }
  if (message.attempt_id.empty() || message.body.empty()) {
    throw InputRefused(fmt::format("RocketMQ message {} needs an attempt id and a body", message.key));
  }
  wire::SendMessageRequest request;
  wire::Message& sent = *request.add_messages();
  *sent.mutable_topic() = TopicOf(settings);
  (*sent.mutable_user_properties())[kAttemptProperty] = message.attempt_id;
  sent.set_body(message.body);

  wire::SystemProperties& properties = *sent.mutable_system_properties();
  properties.set_tag(message.tag);
  properties.add_keys(message.key);
  // In the shape of the official clients' ids, which RocketMQ's tools expect.
  properties.set_message_id("01" + absl::AsciiStrToUpper(RandomHex(16)));
  properties.set_body_encoding(wire::IDENTITY);
  properties.set_message_type(wire::TRANSACTION);
  // Check-backs are timed from here. Without it, the broker discards the message as too old to ask about.
  const google::protobuf::Duration now =
      ToWire(std::chrono::duration_cast<Duration>(std::chrono::system_clock::now().time_since_epoch()));
  properties.mutable_born_timestamp()->set_seconds(now.seconds());
  properties.mutable_born_timestamp()->set_nanos(now.nanos());
  return request;
}

}  // namespace

class TransactionalProducer::Impl {
 public:
  Impl(Settings settings, CheckBack check_back)
      : settings_(std::move(settings)),
        check_back_(std::move(check_back)),
        client_(settings_, ProducerRole(settings_), std::bind_front(&Impl::AnswerCheckBack, this)) {}

  HalfMessage SendHalf(const Message& message) {
    const wire::SendMessageRequest request = RequestFor(message, settings_);
    // Any proxy will do: it picks the queue itself.
    std::vector<std::string> endpoints;
    for (const wire::MessageQueue& broker : client_.Brokers(wire::WRITE)) {
      std::ranges::move(EndpointsOf(broker), std::back_inserter(endpoints));
    }
    const std::shared_ptr<const Connection> connection = client_.ConnectionTo(endpoints);
    const auto response =
        Ask<wire::SendMessageResponse>(*connection, "SendMessage", request, settings_.request_timeout);
    if (response.entries_size() != 1) throw std::runtime_error("RocketMQ SendMessage: no result for the message");
    const wire::SendResultEntry& result = response.entries(0);
    RequireOk(result.status(), "SendMessage");
    return {connection->endpoint(), result.message_id(), result.transaction_id()};
  }

  bool End(const HalfMessage& half, Resolution resolution) {
    if (resolution == Resolution::kUnknown) return false;
    try {
      // Only the proxy that took the half message remembers it.
      Settle(*client_.ConnectionTo({half.endpoint}), half, resolution, wire::SOURCE_CLIENT, {});
      return true;
    } catch (const std::exception& error) {
      spdlog::warn("RocketMQ message {} is left to check-back: {}", half.message_id, error.what());
      return false;
    }
  }

 private:
  void AnswerCheckBack(const Connection& connection, const wire::TelemetryCommand& command,
                       const std::stop_token& stop) const {
    if (!command.has_recover_orphaned_transaction_command()) return;
    const wire::RecoverOrphanedTransactionCommand& check = command.recover_orphaned_transaction_command();
    const HalfMessage half{connection.endpoint(), check.message().system_properties().message_id(),
                           check.transaction_id()};
    const std::string attempt_id = AttemptIdOf(check.message());
    if (attempt_id.empty()) {
      spdlog::warn("RocketMQ asks about message {}, which is not ours: topic {} has another producer", half.message_id,
                   settings_.topic);
      return;
    }
    try {
      const Resolution resolution = check_back_(attempt_id);
      if (resolution != Resolution::kUnknown) Settle(connection, half, resolution, wire::SOURCE_SERVER_CHECK, stop);
    } catch (const std::exception& error) {
      spdlog::warn("RocketMQ's check-back on attempt {} went unanswered: {}", attempt_id, error.what());
    }
  }

  void Settle(const Connection& connection, const HalfMessage& half, Resolution resolution,
              wire::TransactionSource source, const std::stop_token& stop) const {
    wire::EndTransactionRequest request;
    *request.mutable_topic() = TopicOf(settings_);
    request.set_message_id(half.message_id);
    request.set_transaction_id(half.transaction_id);
    request.set_resolution(resolution == Resolution::kCommit ? wire::COMMIT : wire::ROLLBACK);
    request.set_source(source);
    Ask<wire::EndTransactionResponse>(connection, "EndTransaction", request, settings_.request_timeout, stop);
  }

  const Settings settings_;
  const CheckBack check_back_;
  // Last, since its threads use the rest.
  Client client_;
};

TransactionalProducer::TransactionalProducer(Settings settings, CheckBack check_back)
    : impl_(std::make_unique<Impl>(std::move(settings), std::move(check_back))) {}

TransactionalProducer::~TransactionalProducer() = default;

HalfMessage TransactionalProducer::SendHalf(const Message& message) { return impl_->SendHalf(message); }

bool TransactionalProducer::End(const HalfMessage& half, Resolution resolution) { return impl_->End(half, resolution); }

}  // namespace reckon::rocketmq
