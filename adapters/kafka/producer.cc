#include "adapters/kafka/producer.h"

#include <mutex>

#include "adapters/kafka/handle.h"

namespace reckon::kafka {
namespace {

void RecordDelivery(rd_kafka_t* /*handle*/, const rd_kafka_message_t* message, void* /*opaque*/) {
  SendResult& result = *static_cast<SendResult*>(message->_private);
  result.acknowledged = message->err == RD_KAFKA_RESP_ERR_NO_ERROR;
  result.error = result.acknowledged ? "" : rd_kafka_err2str(message->err);
}

Handle OpenProducer(const Settings& settings) {
  return OpenHandle(settings, {.type = RD_KAFKA_PRODUCER,
                               // Puts a key in the partition that the Java client would choose.
                               .defaults = {{"partitioner", "murmur2_random"}},
                               .fixed = {{"enable.idempotence", "true"},
                                         {"acks", "all"},
                                         {"delivery.report.only.error", "false"},
                                         {"transactional.id", ""}},
                               .on_delivery = RecordDelivery});
}

}  // namespace

class Producer::Impl {
 public:
  explicit Impl(const Settings& settings) : settings_(settings), handle_(OpenProducer(settings)) {}

  std::vector<SendResult> Send(std::span<const Message> messages, Duration timeout) {
    const std::lock_guard lock(mutex_);
    if (!handle_) handle_ = OpenProducer(settings_);
    std::vector<SendResult> results(messages.size(), {.error = "Kafka did not acknowledge it in time"});
    for (size_t i = 0; i < messages.size(); ++i) Enqueue(messages[i], results[i]);
    const bool settled = rd_kafka_flush(handle_.get(), static_cast<int>(timeout.count())) == RD_KAFKA_RESP_ERR_NO_ERROR;
    // Abandoned messages would leave gaps in an idempotent producer's sequence, so the next batch gets a new one.
    if (!settled || rd_kafka_fatal_error(handle_.get(), nullptr, 0) != RD_KAFKA_RESP_ERR_NO_ERROR) handle_.reset();
    return results;
  }

 private:
  void Enqueue(const Message& message, SendResult& result) {
    rd_kafka_headers_t* headers = rd_kafka_headers_new(message.headers.size());
    for (const auto& [name, value] : message.headers) {
      rd_kafka_header_add(headers, name.data(), std::ssize(name), value.data(), std::ssize(value));
    }
    const rd_kafka_resp_err_t error = rd_kafka_producev(
        handle_.get(), RD_KAFKA_V_TOPIC(settings_.topic.c_str()), RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY),
        RD_KAFKA_V_KEY(message.key.data(), message.key.size()),
        RD_KAFKA_V_VALUE(const_cast<char*>(message.body.data()), message.body.size()), RD_KAFKA_V_HEADERS(headers),
        RD_KAFKA_V_OPAQUE(&result), RD_KAFKA_V_END);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) {
      // They change hands only on success.
      rd_kafka_headers_destroy(headers);
      result.error = rd_kafka_err2str(error);
    }
  }

  const Settings settings_;
  std::mutex mutex_;
  Handle handle_;
};

Producer::Producer(const Settings& settings) : impl_(std::make_unique<Impl>(settings)) {}

Producer::~Producer() = default;

std::vector<SendResult> Producer::Send(std::span<const Message> messages, Duration timeout) {
  return impl_->Send(messages, timeout);
}

}  // namespace reckon::kafka
