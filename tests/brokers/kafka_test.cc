#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <set>

#include "adapters/kafka/consumer.h"
#include "adapters/kafka/producer.h"
#include "adapters/system/temp_directory.h"
#include "domain/errors.h"
#include "tests/brokers/support.h"

namespace reckon::kafka {
namespace {

using namespace std::chrono_literals;
using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

// Each record as "key=value", or as "key" for a tombstone.
std::vector<std::string> Texts(const std::vector<Record>& records) {
  std::vector<std::string> texts;
  texts.reserve(records.size());
  for (const Record& record : records) texts.push_back(record.value ? record.key + "=" + *record.value : record.key);
  return texts;
}

std::vector<Record> PollUntil(Consumer& consumer, const std::function<bool(const std::vector<Record>&)>& done) {
  std::vector<Record> records;
  Eventually([&] {
    for (Record& record : consumer.Poll(10'000, 50ms)) records.push_back(std::move(record));
    return done(records);
  });
  return records;
}

std::vector<Record> ReadToTheEnd(Consumer& consumer) {
  const Offsets ends = consumer.EndOffsets();
  return PollUntil(consumer, [&](const auto&) { return consumer.HasReached(ends); });
}

class KafkaTest : public testing::Test {
 protected:
  // Runs a method of brokers.py on this test's topic.
  std::vector<std::string> Official(const std::string& method, const std::string& arguments = "") const {
    return AskBrokers(fmt::format("kafka {} {} {}", method, settings_.topic, arguments));
  }

  Settings settings_{.brokers = AskBrokers("kafka brokers").at(0), .topic = TestName()};
};

TEST_F(KafkaTest, TheOfficialClientReadsWhatWasAcknowledged) {
  Official("create_topic");
  const std::vector<Message> batch = {
      {"a", "订单", {{"event", "repair"}}}, {"too-large", std::string(2 << 20, 'x')}, {"b", "2"}};
  const std::vector<SendResult> results = Producer(settings_).Send(batch, 60s);
  ASSERT_EQ(results.size(), 3);
  EXPECT_TRUE(results[0].acknowledged && results[2].acknowledged);
  EXPECT_FALSE(results[1].acknowledged);
  EXPECT_THAT(results[1].error, HasSubstr("too large"));
  EXPECT_THAT(Official("read"), ElementsAre(EndsWith(" a 订单 {'event': 'repair'}"), EndsWith(" b 2 {}")));
}

TEST_F(KafkaTest, AMessageThatTimedOutIsNotSentLater) {
  Producer producer(settings_);
  EXPECT_THAT(producer.Send({{{"early", "1"}}}, 200ms), ElementsAre(Field(&SendResult::acknowledged, false)));
  Official("create_topic");
  EXPECT_THAT(producer.Send({{{"late", "2"}}}, 60s), ElementsAre(Field(&SendResult::acknowledged, true)));
  EXPECT_THAT(Official("read"), ElementsAre(EndsWith(" late 2 {}")));
}

TEST_F(KafkaTest, TellsTombstonesFromEmptyValues) {
  Official("create_topic");
  Official("produce", R"([["a","订单"],["b",""],["a",null]])");
  Consumer consumer(settings_, {});
  const std::vector<Record> records = ReadToTheEnd(consumer);
  ASSERT_THAT(Texts(records), ElementsAre("a=订单", "b=", "a"));
  EXPECT_EQ(Official("read").at(2), fmt::format("0 2 {} a None {{}}", ToUnixMillis(records[2].timestamp.value())));
}

TEST_F(KafkaTest, ResumesFromStoredOffsetsWithoutLossOrRepeat) {
  constexpr size_t kRecords = 50'000;
  const TempDirectory directory;
  std::ofstream file(directory.path() / "records");
  for (size_t i = 0; i < kRecords; ++i) file << i << "\tvalue\n";
  file.close();
  Official("create_topic", "3");
  Official("produce_file", directory.path() / "records");

  Consumer first(settings_, {});
  std::vector<Record> records = PollUntil(first, [](const auto& some) { return !some.empty(); });
  ASSERT_LT(records.size(), kRecords);
  Consumer second(settings_, first.Positions());
  for (Record& record : ReadToTheEnd(second)) records.push_back(std::move(record));
  const std::vector<std::string> texts = Texts(records);
  EXPECT_EQ(texts.size(), kRecords);
  EXPECT_EQ(std::set(texts.begin(), texts.end()).size(), kRecords);
  EXPECT_EQ(second.Positions(), second.EndOffsets());
}

TEST_F(KafkaTest, AnOpenTransactionHoldsTheEndBackAndAnAbortedOneIsSkipped) {
  Official("create_topic");
  Official("produce", R"([["before","1"]])");
  Official("produce_in_transaction", R"([["aborted","2"]])");
  Official("produce", R"([["behind","3"]])");
  Consumer consumer(settings_, {});
  const Offsets ends = consumer.EndOffsets();
  EXPECT_EQ(ends, (Offsets{{0, 3}}));
  EXPECT_THAT(Texts(PollUntil(consumer, [](const auto& some) { return !some.empty(); })), ElementsAre("before=1"));
  EXPECT_THAT(consumer.Poll(10, 300ms), IsEmpty());
  EXPECT_FALSE(consumer.HasReached(ends));

  AskBrokers("kafka end_transaction false");
  Official("produce_in_transaction", R"([["committed","4"]])");
  AskBrokers("kafka end_transaction true");
  // The last offset is the commit's marker, which no record stands for.
  EXPECT_THAT(Texts(PollUntil(consumer, [&](const auto&) { return consumer.HasReached({{0, 6}}); })),
              ElementsAre("behind=3", "committed=4"));
}

TEST_F(KafkaTest, ReadsNewPartitionsFromTheirStart) {
  Official("create_topic");
  Consumer consumer(settings_, {});
  EXPECT_THAT(ReadToTheEnd(consumer), IsEmpty());
  Official("grow_topic", "3");
  Official("produce", R"([["a","1"],["b","2"],["c","3"],["d","4"]])");
  const std::vector<Record> records = ReadToTheEnd(consumer);
  EXPECT_THAT(Texts(records), UnorderedElementsAre("a=1", "b=2", "c=3", "d=4"));
  EXPECT_THAT(records, testing::Contains(Field(&Record::partition, testing::Gt(0))));
}

TEST_F(KafkaTest, AnOffsetOutOfRangeIsAnError) {
  Official("create_topic");
  Official("produce", R"([["a","1"],["b","2"],["c","3"]])");
  Official("delete_records", "0 2");
  for (const Offsets& stored : std::vector<Offsets>{{{0, 1}}, {{0, 4}}, {{0, -1}}, {{1, 0}}}) {
    const auto poll = [&] {
      Consumer consumer(settings_, stored);
      PollUntil(consumer, [](const auto& some) { return !some.empty(); });
    };
    EXPECT_THROW(poll(), PermanentFailure) << testing::PrintToString(stored);
  }
  EXPECT_THROW(Consumer(settings_, {{0, 4}}).EndOffsets(), PermanentFailure);
  Consumer fresh(settings_, {});
  EXPECT_THAT(Texts(ReadToTheEnd(fresh)), ElementsAre("c=3"));

  Official("delete_records", "0 3");
  Consumer of_nothing(settings_, {});
  EXPECT_THAT(ReadToTheEnd(of_nothing), IsEmpty());
}

TEST_F(KafkaTest, AMissingTopicIsNotAnEmptyOne) {
  EXPECT_THAT(PassingErrorOf([&] { Consumer(settings_, {}).Poll(1, 0ms); }), HasSubstr("Unknown topic"));
}

TEST(KafkaAway, IsNeitherAnAcknowledgementNorAQuietTopic) {
  const DeadPort port(DeadPort::kRefusing);
  const Settings settings{.brokers = port.endpoint(), .topic = "events"};
  EXPECT_THAT(Producer(settings).Send({{{"a", "1"}, {"b", "2"}}}, 100ms),
              Each(Field(&SendResult::acknowledged, false)));
  EXPECT_THAT(PassingErrorOf([&] { Consumer(settings, {}).Poll(1, 0ms); }), HasSubstr("events"));
}

TEST(KafkaSettings, PropertiesCannotWeakenTheClients) {
  using Properties = std::map<std::string, std::string>;
  const DeadPort port(DeadPort::kSilent);
  const auto with = [&](const std::string& name, const std::string& value) {
    return Settings{port.endpoint(), "events", {{name, value}}};
  };
  for (const auto& [name, value] : Properties{{"enable.idempotence", "false"},
                                              {"acks", "1"},
                                              {"topic.request.required.acks", "0"},
                                              {"transactional.id", "mine"},
                                              {"max.in.flight", "6"},
                                              {"no.such.property", "1"}}) {
    EXPECT_THROW(Producer{with(name, value)}, UsageError) << name;
  }
  for (const auto& [name, value] : Properties{
           {"isolation.level", "read_uncommitted"}, {"topic.auto.offset.reset", "latest"}, {"group.id", "mine"}}) {
    EXPECT_THROW(Consumer(with(name, value), {}), UsageError) << name;
  }
  EXPECT_NO_THROW(Producer{with("acks", "-1")});
  EXPECT_NO_THROW(Consumer(with("isolation.level", "read_committed"), {}));
}

}  // namespace
}  // namespace reckon::kafka
