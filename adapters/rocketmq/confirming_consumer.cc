#include "adapters/rocketmq/confirming_consumer.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "adapters/rocketmq/client.h"
#include "domain/errors.h"

namespace reckon::rocketmq {
namespace {

using namespace std::chrono_literals;

// The least that a proxy allows of each. A poll outlives its client, and hides what it takes from everyone else.
constexpr Duration kLongPoll = 5s;
constexpr Duration kInvisibleFor = 10s;
// The most that a broker allows.
constexpr int kBatchSize = 32;

wire::FilterExpression AnyTag() {
  wire::FilterExpression filter;
  filter.set_type(wire::TAG);
  filter.set_expression("*");
  return filter;
}

wire::Settings ConsumerRole(const Settings& settings) {
  if (settings.consumer_group.empty()) throw UsageError("RocketMQ needs a consumer group, to confirm deliveries");
  wire::Settings role;
  role.set_client_type(wire::SIMPLE_CONSUMER);
  *role.mutable_subscription()->mutable_group() = GroupOf(settings);
  wire::SubscriptionEntry& entry = *role.mutable_subscription()->add_subscriptions();
  *entry.mutable_topic() = TopicOf(settings);
  *entry.mutable_expression() = AnyTag();
  return role;
}

}  // namespace

class ConfirmingConsumer::Impl {
 public:
  explicit Impl(Settings settings) : settings_(std::move(settings)), client_(settings_, ConsumerRole(settings_)) {}
  ~Impl() { Interrupt(); }

  // A poll covers all queues of one broker, so the brokers are polled side by side, and the first to answer ends the
  // wait. The others' answers are kept for the next call.
  std::vector<Delivery> Receive() {
    const std::stop_token stop = interruption_.get_token();
    try {
      const std::vector<wire::MessageQueue> brokers = client_.Brokers(wire::READ, stop);
      std::unique_lock lock(mutex_);
      if (arrived_.empty()) {
        answered_ = false;
        for (const wire::MessageQueue& broker : brokers) StartPoll(broker);
        poll_ended_.wait(lock, stop, [&] { return answered_; });
      }
      if (arrived_.empty() && failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
      return std::exchange(arrived_, {});
    } catch (const std::exception&) {
      if (stop.stop_requested()) return {};
      throw;
    }
  }

  void Ack(std::span<const Delivery> deliveries) {
    std::map<std::string, wire::AckMessageRequest> requests;
    for (const Delivery& delivery : deliveries) {
      wire::AckMessageEntry& entry = *requests[delivery.endpoint].add_entries();
      entry.set_message_id(delivery.message_id);
      entry.set_receipt_handle(delivery.receipt_handle);
    }
    for (auto& [endpoint, request] : requests) {
      *request.mutable_group() = GroupOf(settings_);
      *request.mutable_topic() = TopicOf(settings_);
      Ask<wire::AckMessageResponse>(*client_.ConnectionTo({endpoint}), "AckMessage", request,
                                    settings_.request_timeout);
    }
  }

  void Interrupt() { interruption_.request_stop(); }

 private:
  struct Poll {
    bool running = false;
    std::jthread thread;
  };

  // Needs the lock.
  void StartPoll(const wire::MessageQueue& broker) {
    Poll& poll = polls_[broker.broker().name()];
    if (poll.running) return;
    poll.thread = std::jthread([this, &poll, broker] {
      std::vector<Delivery> deliveries;
      std::exception_ptr failure;
      try {
        deliveries = PollBroker(broker);
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
      const std::lock_guard lock(mutex_);
      std::ranges::move(deliveries, std::back_inserter(arrived_));
      failure_ = failure;
      poll.running = false;
      answered_ = true;
      poll_ended_.notify_all();
    });
    poll.running = true;
  }

  std::vector<Delivery> PollBroker(const wire::MessageQueue& broker) {
    wire::ReceiveMessageRequest request;
    *request.mutable_group() = GroupOf(settings_);
    *request.mutable_message_queue() = broker;
    *request.mutable_filter_expression() = AnyTag();
    request.set_batch_size(kBatchSize);
    *request.mutable_invisible_duration() = ToWire(kInvisibleFor);
    *request.mutable_long_polling_timeout() = ToWire(kLongPoll);

    const std::stop_token stop = interruption_.get_token();
    const std::shared_ptr<const Connection> connection = client_.ConnectionTo(EndpointsOf(broker), stop);
    Call call(*connection, "ReceiveMessage", request, kLongPoll + settings_.request_timeout, stop);
    std::vector<Delivery> deliveries;
    for (wire::ReceiveMessageResponse response; call.Read(response);) {
      if (response.has_status() && response.status().code() != wire::MESSAGE_NOT_FOUND) {
        RequireOk(response.status(), "ReceiveMessage");
      }
      if (!response.has_message()) continue;
      const wire::SystemProperties& properties = response.message().system_properties();
      deliveries.push_back({.key = properties.keys().empty() ? "" : properties.keys(0),
                            .attempt_id = AttemptIdOf(response.message()),
                            .endpoint = connection->endpoint(),
                            .message_id = properties.message_id(),
                            .receipt_handle = properties.receipt_handle()});
    }
    return deliveries;
  }

  const Settings settings_;
  Client client_;
  std::stop_source interruption_;

  std::mutex mutex_;
  std::condition_variable_any poll_ended_;
  bool answered_ = false;
  std::vector<Delivery> arrived_;
  std::exception_ptr failure_;
  // By broker name. Last, since its threads use the rest.
  std::map<std::string, Poll> polls_;
};

ConfirmingConsumer::ConfirmingConsumer(Settings settings) : impl_(std::make_unique<Impl>(std::move(settings))) {}

ConfirmingConsumer::~ConfirmingConsumer() = default;

std::vector<Delivery> ConfirmingConsumer::Receive() { return impl_->Receive(); }

void ConfirmingConsumer::Ack(std::span<const Delivery> deliveries) { impl_->Ack(deliveries); }

void ConfirmingConsumer::Interrupt() { impl_->Interrupt(); }

}  // namespace reckon::rocketmq
