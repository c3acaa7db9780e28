#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <set>
#include <thread>

#include "adapters/rocketmq/confirming_consumer.h"
#include "adapters/rocketmq/connection.h"
#include "adapters/rocketmq/transactional_producer.h"
#include "domain/errors.h"
#include "tests/brokers/support.h"

namespace reckon::rocketmq {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Resolution NeverKnows(const std::string& /*attempt_id*/) { return Resolution::kUnknown; }

Message Event(const std::string& key) { return {key, "repair", "attempt-" + key, "{\"订单\":\"" + key + "\"}"}; }

// How with_brokers.py prints that event.
std::string Seen(const std::string& key) { return fmt::format("{} repair attempt-{} {}", key, key, Event(key).body); }

void Commit(TransactionalProducer& producer, const std::string& key) {
  EXPECT_TRUE(producer.End(producer.SendHalf(Event(key)), Resolution::kCommit));
}

// Receives and acknowledges until it has seen `count` different keys.
std::set<std::string> Confirm(ConfirmingConsumer& consumer, size_t count) {
  std::set<std::string> keys;
  Eventually([&] {
    const std::vector<Delivery> deliveries = consumer.Receive();
    for (const Delivery& delivery : deliveries) {
      EXPECT_EQ(delivery.attempt_id, "attempt-" + delivery.key);
      keys.insert(delivery.key);
    }
    consumer.Ack(deliveries);
    return keys.size() >= count;
  });
  return keys;
}

// The proxy demands signed calls, so every test also shows that it accepts our signatures.
class RocketMqTest : public testing::Test {
 protected:
  RocketMqTest() {
    AskBrokers("rocketmq create_topic " + settings_.topic);
    AskBrokers("rocketmq create_group " + settings_.consumer_group);
  }

  std::vector<std::string> OfficialClientReads(int at_least) const {
    return AskBrokers(fmt::format("rocketmq read {} {}", settings_.topic, at_least));
  }

  Settings settings_{.endpoint = AskBrokers("rocketmq endpoint").at(0),
                     .topic = TestName(),
                     .consumer_group = TestName() + "-confirm",
                     .access_key = "reckon",
                     .secret_key = "test-secret",
                     .request_timeout = 60s};
};

TEST_F(RocketMqTest, DeliversOnlyWhatIsCommitted) {
  TransactionalProducer producer(settings_, NeverKnows);
  EXPECT_TRUE(producer.End(producer.SendHalf(Event("rolled-back")), Resolution::kRollback));
  EXPECT_FALSE(producer.End(producer.SendHalf(Event("undecided")), Resolution::kUnknown));
  const HalfMessage half = producer.SendHalf(Event("committed"));
  EXPECT_TRUE(producer.End(half, Resolution::kCommit));
  EXPECT_THAT(OfficialClientReads(1), ElementsAre(Seen("committed")));
}

TEST_F(RocketMqTest, AnotherProducerAnswersCheckBacks) {
  {
    TransactionalProducer sender(settings_, NeverKnows);
    sender.SendHalf(Event("aborted"));
    sender.SendHalf(Event("stored"));
  }
  std::atomic<bool> rolled_back = false;
  std::atomic<int> checks = 0;
  const TransactionalProducer survivor(settings_, [&](const std::string& attempt_id) {
    if (attempt_id == "attempt-aborted") {
      rolled_back = true;
      return Resolution::kRollback;
    }
    // Neither an exception nor a shrug may settle the message.
    if (++checks == 1) throw std::runtime_error("the database is away");
    return checks > 2 && rolled_back ? Resolution::kCommit : Resolution::kUnknown;
  });
  // The broker may ask again before it has noted an answer, and then delivers twice.
  EXPECT_THAT(OfficialClientReads(1), Each(Seen("stored")));
  EXPECT_GT(checks, 2);
}

TEST_F(RocketMqTest, AHalfMessageIsLostOnceItsChecksRunOut) {
  TransactionalProducer(settings_, NeverKnows).SendHalf(Event("orphan"));
  AskBrokers("rocketmq set_check_max 2");
  EXPECT_THAT(AskBrokers(fmt::format("rocketmq abandoned {} 1", settings_.topic)), ElementsAre(Seen("orphan")));
  AskBrokers("rocketmq set_check_max 240");
  EXPECT_THAT(AskBrokers("rocketmq count " + settings_.topic), ElementsAre("0"));
}

TEST_F(RocketMqTest, ConfirmsWhatManyThreadsSentBeforeAndAfterTheGroupBegan) {
  TransactionalProducer producer(settings_, NeverKnows);
  const auto send_from_four_threads = [&](const std::string& prefix) {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int thread = 0; thread < 4; ++thread) {
      threads.emplace_back([&, thread] {
        for (int i = 0; i < 25; ++i) Commit(producer, fmt::format("{}-{}-{}", prefix, thread, i));
      });
    }
  };
  send_from_four_threads("before");
  ConfirmingConsumer consumer(settings_);
  EXPECT_THAT(Confirm(consumer, 100), Each(HasSubstr("before")));
  auto confirmed = std::async(std::launch::async, [&] { return Confirm(consumer, 100); });
  send_from_four_threads("after");
  EXPECT_THAT(confirmed.get(), Contains("after-3-24"));
}

TEST_F(RocketMqTest, OnlyWhatWasNotAcknowledgedComesAgain) {
  TransactionalProducer producer(settings_, NeverKnows);
  {
    ConfirmingConsumer first(settings_);
    Commit(producer, "acknowledged");
    EXPECT_THAT(Confirm(first, 1), ElementsAre("acknowledged"));
    Commit(producer, "dropped");
    Eventually([&] { return !first.Receive().empty(); });
  }
  ConfirmingConsumer second(settings_);
  EXPECT_THAT(Confirm(second, 1), ElementsAre("dropped"));
}

TEST_F(RocketMqTest, AcknowledgesAfterAnInterruption) {
  TransactionalProducer producer(settings_, NeverKnows);
  ConfirmingConsumer consumer(settings_);
  Commit(producer, "first");
  std::vector<Delivery> deliveries;
  Eventually([&] { return !(deliveries = consumer.Receive()).empty(); });
  consumer.Interrupt();
  Commit(producer, "second");
  EXPECT_THAT(consumer.Receive(), IsEmpty());
  EXPECT_NO_THROW(consumer.Ack(deliveries));
}

TEST_F(RocketMqTest, RefusesMessagesThatCanNeverBeSent) {
  TransactionalProducer producer(settings_, NeverKnows);
  for (const Message& message : std::vector<Message>{{"", "tag", "attempt", "body"},
                                                     {"two keys", "tag", "attempt", "body"},
                                                     {"bell\a", "tag", "attempt", "body"},
                                                     {"key", "a|b", "attempt", "body"},
                                                     {"key", "tag", "", "body"},
                                                     {"key", "tag", "attempt", ""},
                                                     {"key", "tag", "attempt", std::string((4 << 20) + 1, 'x')}}) {
    EXPECT_THROW(producer.SendHalf(message), InputRefused) << message.key << " " << message.tag;
  }
  EXPECT_NO_THROW(producer.SendHalf({"untagged", "", "attempt", "body"}));
}

TEST_F(RocketMqTest, NamesWhatIsWrongWithTheSetUp) {
  const auto error_of_sending = [](const Settings& settings) {
    return PassingErrorOf([&] { TransactionalProducer(settings, NeverKnows).SendHalf(Event("key")); });
  };
  Settings settings = settings_;
  settings.topic = "missing";
  EXPECT_THAT(error_of_sending(settings), HasSubstr("topic: missing"));
  settings.topic = "ordinary";
  AskBrokers("rocketmq create_topic ordinary NORMAL");
  EXPECT_THAT(error_of_sending(settings), HasSubstr("TRANSACTION"));
  settings = settings_;
  settings.secret_key = "wrong-secret";
  EXPECT_THAT(error_of_sending(settings), AllOf(HasSubstr("signature"), Not(HasSubstr("wrong-secret"))));
  settings = settings_;
  settings.consumer_group = "missing";
  EXPECT_THAT(PassingErrorOf([&] { ConfirmingConsumer(settings).Receive(); }), HasSubstr("group"));
}

TEST_F(RocketMqTest, TlsTrustsOnlyTheGivenAuthority) {
  settings_.tls = true;
  PassingErrorOf([&] { TransactionalProducer(settings_, NeverKnows).SendHalf(Event("untrusted")); });
  settings_.ca_file = AskBrokers("rocketmq ca_file").at(0);
  TransactionalProducer producer(settings_, NeverKnows);
  Commit(producer, "trusted");
  ConfirmingConsumer consumer(settings_);
  EXPECT_THAT(Confirm(consumer, 1), ElementsAre("trusted"));
}

TEST_F(RocketMqTest, ComesBackAfterTheBrokerCrashes) {
  std::atomic<bool> restarted = false;
  TransactionalProducer producer(settings_, [&](const std::string& /*attempt_id*/) {
    return restarted ? Resolution::kCommit : Resolution::kUnknown;
  });
  const HalfMessage half = producer.SendHalf(Event("interrupted"));
  AskBrokers("rocketmq kill");
  EXPECT_FALSE(producer.End(half, Resolution::kCommit));
  PassingErrorOf([&] { producer.SendHalf(Event("refused")); });
  ConfirmingConsumer born_in_the_outage(settings_);
  PassingErrorOf([&] { born_in_the_outage.Receive(); });

  AskBrokers("rocketmq start");
  restarted = true;
  EXPECT_THAT(OfficialClientReads(1), Each(Seen("interrupted")));
  Eventually([&] {
    try {
      return !born_in_the_outage.Receive().empty();
    } catch (const std::runtime_error&) {
      return false;
    }
  });
}

// With an hour's timeout, these would hang if anything waited for it.
TEST(RocketMqAway, SendsFailWithoutWaiting) {
  const DeadPort port(DeadPort::kRefusing);
  TransactionalProducer producer({.endpoint = port.endpoint(), .topic = "events", .request_timeout = 1h}, NeverKnows);
  EXPECT_THAT(PassingErrorOf([&] { producer.SendHalf(Event("key")); }), HasSubstr(port.endpoint()));
}

TEST(RocketMqAway, ShutdownDoesNotWaitForASilentProxy) {
  const DeadPort port(DeadPort::kSilent);
  const Settings settings{.endpoint = port.endpoint(), .topic = "events", .consumer_group = "g", .request_timeout = 1h};
  const TransactionalProducer producer(settings, NeverKnows);
  ConfirmingConsumer consumer(settings);
  auto received = std::async(std::launch::async, [&] { return consumer.Receive(); });
  EXPECT_EQ(received.wait_for(100ms), std::future_status::timeout);
  consumer.Interrupt();
  EXPECT_THAT(received.get(), IsEmpty());
}

TEST(RocketMqSettings, SignsAsTheOfficialClientsDo) {
  EXPECT_EQ(Authorization("key", "secret", "20260819T020000Z"),
            "MQv2-HMAC-SHA1 Credential=key, SignedHeaders=x-mq-date-time, "
            "Signature=E27DB0A37F2AEFDA3931AA4F3A788EA394AF3331");
}

TEST(RocketMqSettings, AreCheckedWithoutConnecting) {
  for (const Settings& good : std::vector<Settings>{
           {.endpoint = "mq.example:8081", .topic = "t"},
           {.endpoint = "mq.example:80", .topic = "t"},
           {.endpoint = "mq.example:8081", .topic = "t", .tls = true, .access_key = "a", .secret_key = "s"},
           {.endpoint = "[::1]:8081", .topic = "t", .access_key = "a", .secret_key = "s"}}) {
    EXPECT_NO_THROW(Validate(good)) << good.endpoint;
  }
  for (const Settings& bad :
       std::vector<Settings>{{.endpoint = "mq.example:8081", .topic = "t", .access_key = "a", .secret_key = "s"},
                             {.endpoint = "localhost:8081", .topic = "t", .access_key = "a"},
                             {.endpoint = "localhost:8081", .topic = "t", .ca_file = "CMakeLists.txt"},
                             {.endpoint = "localhost:8081", .topic = "t", .tls = true, .ca_file = "missing.pem"},
                             {.endpoint = "localhost:8081"},
                             {.endpoint = "localhost", .topic = "t"},
                             {.endpoint = "http://localhost:8081", .topic = "t"}}) {
    EXPECT_THROW(Validate(bad), UsageError) << bad.endpoint;
  }
}

}  // namespace
}  // namespace reckon::rocketmq
