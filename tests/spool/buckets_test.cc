#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "domain/packed_record.h"
#include "spool/bucketed_records.h"
#include "spool/repeats.h"

namespace reckon {
namespace {

TEST(BucketedRecords, ComeBackInOrderWithWholeHashesUnderAnyMemoryBudget) {
  using Entry = std::tuple<RefHash, uint32_t, std::string>;
  for (const size_t budget : {size_t{0}, BucketedRecords::kDefaultBudget}) {
    std::mt19937 random(1);
    BucketedRecords records(std::filesystem::temp_directory_path(), budget);
    std::vector<Entry> added;
    for (uint32_t line = 0; line < 20'000; ++line) {
      // Few buckets, so that blocks fill; and one hash that is larger than a set.
      const RefHash hash = line % 10 == 0 ? 77 : random() & 0x83'ff'f0'0f;
      const std::string reference(random() % (kMaxReferenceBytes + 1), static_cast<char>(line));
      records.Add(hash, {{.line = line}, reference});
      added.emplace_back(hash, line, reference);
    }
    std::ranges::sort(added);

    std::array<std::vector<Entry>, kBucketCount> by_bucket;
    ForEachBucketInParallel({&records}, [&](BucketReader& reader, int bucket) {
      auto& read = by_bucket[bucket];
      reader.Read(bucket, [&](auto hashes, auto set) {
        EXPECT_TRUE(read.empty() || std::get<0>(read.back()) < hashes.front());
        for (size_t i = 0; i < set.size(); ++i) read.emplace_back(hashes[i], set[i].line, set[i].merchant_ref);
      });
      EXPECT_EQ(read.size(), records.CountIn(bucket));
      std::vector<Entry> singly;
      reader.ReadEach(bucket,
                      [&](RefHash hash, const RecordView& r) { singly.emplace_back(hash, r.line, r.merchant_ref); });
      EXPECT_TRUE(singly == read);
    });
    std::vector<Entry> read;
    for (const auto& bucket : by_bucket) read.insert(read.end(), bucket.begin(), bucket.end());
    EXPECT_TRUE(read == added) << budget;
  }
}

TEST(PackedRecord, KeepsNumbersOfEverySizeAndLeavesNothingOfTheRecordBefore) {
  std::mt19937_64 random(2);
  const auto number = [&] { return static_cast<int64_t>(random()) >> random() % 64; };
  const auto figures = [](const RecordView& r) {
    return std::tuple(r.amount_minor, r.fee_minor, r.version, r.occurred_at, r.date, r.line, r.biz_type);
  };
  RecordView read;
  for (int round = 0; round < 5000; ++round) {
    RecordView record;
    record.amount_minor = round < 2 ? std::array{INT64_MIN, INT64_MAX}[round] : number();
    record.occurred_at = FromUnixMillis(number());
    record.line = static_cast<uint32_t>(number());
    if (random() % 2 == 0) record.fee_minor = number();
    if (random() % 2 == 0) record.version = number();
    if (random() % 2 == 0) record.date = ReconDate(2026, 3, 1);
    if (random() % 2 == 0) record.biz_type = "last";
    std::array<char, kMostPackedBytes> room;
    const std::vector<char> packed(room.data(), PackRecord(record, room.data()));
    UnpackRecord(packed.data(), read);
    ASSERT_TRUE(figures(read) == figures(record)) << round;
  }
}

TEST(Repeats, AreThoseIdsThatCameTwice) {
  Repeats ids(std::filesystem::temp_directory_path());
  for (int id = 0; id < 10'000; ++id) ids.Add(std::to_string(id));
  ASSERT_FALSE(ids.Find());
  ids.Add("7");
  ids.Add("9999");
  ASSERT_TRUE(ids.Find());
  for (int id = 0; id < 10'000; ++id) EXPECT_EQ(ids.MayRepeat(std::to_string(id)), id == 7 || id == 9999) << id;
}

}  // namespace
}  // namespace reckon
