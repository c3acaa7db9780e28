// Interim reports and downloads beside final statements, and beside each other.

#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "domain/bank_account.h"

namespace reckon {
namespace {

// Days are those of August.
constexpr ReconDate kEve(2026, 7, 31);

struct Entry {
  int day;
  int64_t amount;
  std::string text;
  std::string bank_ref;
};

class Reports : public testing::Test {
 protected:
  void Final(int first, int last, const std::vector<Entry>& entries) {
    BankStatement& s = Add(BankStatementKind::kFinal, first, last, entries);
    s.opened_on = s.first_day = kEve + first - 1;
    s.opening_minor = balance_;
    for (const Entry& entry : entries) balance_ += entry.amount;
    s.closing_minor = balance_;
  }
  void Interim(const std::string& format, const std::vector<Entry>& entries) {
    Add(BankStatementKind::kInterim, entries.front().day, entries.back().day, entries).format = format;
  }
  // Its last day was not over.
  void Download(int first, int last, const std::vector<Entry>& entries) {
    Add(BankStatementKind::kDownload, first, last, entries).complete_to = kEve + last - 1;
  }

  BankAccountFacts Account() const { return AccountOf(statements_, absl::UTCTimeZone()); }

  // "amount@day" of what counts, with parts in brackets, then each finding. It is the same in every order of files.
  std::string Result() const {
    const std::string result = ResultOf(statements_);
    auto ordered = statements_;
    const auto number = [](const BookedStatement& booked) { return booked.statement.number; };
    while (std::ranges::next_permutation(ordered, {}, number).found) EXPECT_EQ(ResultOf(ordered), result);
    return result;
  }

 private:
  BankStatement& Add(BankStatementKind kind, int first, int last, const std::vector<Entry>& entries) {
    const Currency euro = Currency::Of("EUR");
    BookedStatement& booked = statements_.emplace_back();
    booked.statement = {std::to_string(statements_.size()), euro, kEve + first, kEve + last};
    booked.statement.kind = kind;
    for (const auto& [day, amount, text, bank_ref] : entries) {
      ++last_id_;
      booked.bookings.push_back({{.id = last_id_,
                                  .identity = static_cast<uint64_t>(last_id_),
                                  .day = kEve + day,
                                  .currency = euro,
                                  .signed_minor = amount,
                                  .bank_ref = bank_ref,
                                  .text = text}});
    }
    return booked.statement;
  }

  static std::string ResultOf(const std::vector<BookedStatement>& statements) {
    const BankAccountFacts account = AccountOf(statements, absl::UTCTimeZone());
    std::vector<std::string> words;
    words.reserve(account.entries.size());
    for (const BankLine& e : account.entries) {
      words.push_back(e.part_of ? fmt::format("[{}]", e.signed_minor)
                                : fmt::format("{}@{}", e.signed_minor, e.day - kEve));
    }
    std::ranges::sort(words);
    for (const auto& [subject, finding] : FindBalanceGaps(account.statements, account.zone)) {
      words.push_back(fmt::format("{}:{}@{}", subject.substr(0, subject.find(' ')), finding.AmountAtRiskMinor(),
                                  finding.date - kEve));
    }
    return absl::StrJoin(words, " ");
  }

  std::vector<BookedStatement> statements_;
  int64_t last_id_ = 0;
  int64_t balance_ = 0;
};

TEST_F(Reports, AnEntryOfAReportAndOfTheStatementCountsOnceAndEqualOnesTwice) {
  Interim("mt942", {{3, 50, "a"}, {3, 50, "a"}});
  EXPECT_EQ(Result(), "50@3 50@3");
  Interim("camt052", {{3, 50, "b", "R1"}});
  EXPECT_EQ(Result(), "50@3 50@3");
  Final(3, 3, {{3, 50, "c", "B1"}, {3, 50, "c", "B2"}, {3, 50, "c", "B3"}});
  EXPECT_EQ(Result(), "50@3 50@3 50@3");
}

TEST_F(Reports, OfOneFormatRepeatOrGoOn) {
  Interim("camt052", {{3, 50, "one"}, {3, 70, "", "R1"}});
  Interim("camt052", {{3, 50, "one"}, {3, 70, "more words", "R1"}});
  Interim("camt052", {{3, 50, "two"}, {3, 70, "", "R2"}});
  EXPECT_EQ(Result(), "50@3 50@3 70@3 70@3");
}

TEST_F(Reports, AnEntryFindsItsOwnAmongThoseOfItsAmount) {
  Interim("mt942", {{3, 50, "PAYOUT/TX0002/", "R1"}});
  Final(3, 3, {{3, 50, "Payout TX0001", "B1"}, {3, 50, "Payout TX0002", "B2"}});
  const auto entries = Account().entries;
  EXPECT_TRUE(entries.at(0).aliases.empty());
  EXPECT_EQ(entries.at(1).aliases, std::vector<uint64_t>{1});
  EXPECT_EQ(entries.at(1).AsRecord(absl::UTCTimeZone()).channel_ref, "R1");
}

TEST_F(Reports, AnEntryMayBeBookedOnAnotherDayButTodaysIsNotYesterdays) {
  Interim("camt054", {{7, 50}, {11, 70}, {11, 90, "", "REF0001"}});
  Final(7, 10, {{10, 50}, {10, 70}, {10, 90, "", "REF0001"}});
  EXPECT_EQ(Result(), "50@10 70@10 70@11 90@10");
}

TEST_F(Reports, WhatTheWholeDayLacksDoesNotCountAndIsShown) {
  Interim("camt052", {{3, 50}, {3, 70}});
  Final(3, 3, {{3, 50}});
  EXPECT_EQ(Result(), "50@3 unconfirmed:70@3");
}

TEST_F(Reports, ANotificationGivesThePartsOfASum) {
  Interim("camt054", {{3, 20}, {3, 30}});
  Final(3, 3, {{3, 50}});
  EXPECT_EQ(Result(), "50@3 [20] [30]");
}

TEST_F(Reports, OverlappingDownloadsCountOnce) {
  Download(1, 4, {{4, 50, "a"}, {2, 70}, {2, 70}});
  Download(2, 6, {{6, 50, "a"}, {4, 50, "b"}, {4, 50, "a"}, {2, 70}, {2, 70}});
  EXPECT_EQ(Result(), "50@4 50@4 50@6 70@2 70@2");
  Final(1, 2, {{2, 70, "", "B1"}, {2, 70, "", "B2"}});
  EXPECT_EQ(Result(), "50@4 50@4 50@6 70@2 70@2");
}

TEST_F(Reports, PagesThatPartWithinADayKeepAllItsEntries) {
  Download(10, 11, {{10, 49, "Customer A"}, {11, 49, "Customer B"}, {11, 70, "Rent", "REF001"}, {11, 90, "Stripe"}});
  Download(11, 12,
           {{11, 49, "Customer C"}, {11, 70, "Rent", "REF002"}, {11, 90, "STRIPE po_1"}, {12, 49, "Customer D"}});
  EXPECT_EQ(Result(), "49@10 49@11 49@11 49@12 70@11 70@11 90@11");
}

TEST_F(Reports, ADownloadsOwnCounterIsNoReference) {
  Download(17, 19, {{19, 200, "STRIPE po_2", "2"}, {19, 49, "Customer A", "3"}});
  Download(19, 25, {{19, 200, "STRIPE po_2", "4"}, {19, 49, "Customer B", "5"}});
  EXPECT_EQ(Result(), "200@19 49@19 49@19");
}

TEST_F(Reports, WithinADownloadAnEntryMayBeRenumberedOrReworded) {
  Download(1, 4, {{4, 50, "Rent", "REF001"}, {4, 70, "Pending Acme"}, {4, 90, "Meier"}});
  Download(2, 6, {{4, 50, "Rent", "REF007"}, {4, 70, "Acme invoice 7"}, {4, 90, "Stripe"}});
  EXPECT_EQ(Result(), "50@4 70@4 90@4 90@4");
}

TEST_F(Reports, OfTwoFormatsKeepEntriesWithOtherReferencesApart) {
  Interim("camt054", {{3, 49, "Customer A", "K1"}, {3, 20, "STRIPE po_100002", "X1"}, {3, 70, "Acme rent", "A-77"}});
  Interim("camt052", {{3, 49, "Customer C", "K3"}, {3, 49, "Customer B", "K2"}});
  Interim("camt054", {{3, 49, "Customer B", "K2"}});
  Interim("mt942", {{3, 20, "Customer Meier", "X2"}, {3, 70, "Credit Acme", "0815"}});
  EXPECT_EQ(Result(), "20@3 20@3 49@3 49@3 49@3 70@3");
}

TEST_F(Reports, DownloadsThatDisagreeOnAWholeDayAreShown) {
  Download(1, 5, {{3, 50}});
  Download(1, 6, {{3, 50}, {3, 20}});
  EXPECT_EQ(Result(), "20@3 50@3 downloads:70@3");
}

}  // namespace
}  // namespace reckon
