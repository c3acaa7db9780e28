#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "spool/record_sorter.h"

namespace reckon {
namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;

TEST(Sorter, IsAStableSortUnderAnyMemoryBudget) {
  std::mt19937 random(1);
  Entries entries;
  for (int i = 0; i < 3000; ++i) {
    std::string key(random() % 12, '\0');
    for (char& byte : key) byte = random() % 4 == 0 ? '\xff' : '\0';
    if (i % 2 == 0) key.insert(0, random() % 3 * 7, 'p');
    entries.emplace_back(key, std::to_string(i));
  }
  Entries expected = entries;
  std::ranges::stable_sort(expected, {}, &Entries::value_type::first);

  for (const size_t budget : {size_t{1000}, size_t{50'000}, Sorter::kDefaultBudget}) {
    Sorter sorter(std::filesystem::temp_directory_path(), budget);
    for (const auto& [key, payload] : entries) sorter.Add(key, payload);
    for (int pass = 0; pass < 2; ++pass) {
      Entries sorted;
      sorter.ForEach([&](std::string_view key, std::string_view payload) { sorted.emplace_back(key, payload); });
      EXPECT_EQ(sorted, expected) << budget;
    }
  }
}

TEST(RecordSorter, GivesBackEveryField) {
  const auto figures = [](const RecordFigures& r) {
    return std::tuple(r.side, r.kind, r.status, r.settlement_only, r.currency, r.amount_minor, r.fee_minor, r.tax_minor,
                      r.net_minor, r.settlement_currency, r.purpose, r.exchange_rate, r.occurred_at, r.version, r.date,
                      r.file_id, r.line);
  };
  const Record record{
      {Side::kInternal, Kind::kRefund, Status::kFailed, true, Currency::Of("JPY"), -1, 2, std::nullopt, 4,
       Currency::Of("EUR"), Purpose::kReserve, false, 9, FromUnixMillis(5), 6, ReconDate(2026, 3, 1), 7, 8},
      std::string(kMaxReferenceBytes, 'm'),
      "c",
      "",
      "a",
      "b",
      "p",
      "t",
      "z",
      "y"};
  RecordSorter sorter(std::filesystem::temp_directory_path(), 1);
  sorter.Add("b", View(record), 2);
  sorter.Add("a", View(record), 1);
  std::vector<uint64_t> tags;
  sorter.ForEach([&](std::string_view, const RecordView& copy, uint64_t tag) {
    tags.push_back(tag);
    EXPECT_TRUE(figures(copy) == figures(record));
    ForEachText([](const auto& a, const auto& b) { EXPECT_EQ(a, b); }, copy, record);
  });
  EXPECT_EQ(tags, (std::vector<uint64_t>{1, 2}));
}

}  // namespace
}  // namespace reckon
