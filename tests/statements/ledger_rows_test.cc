// An account of the merchant's ledger as a mapped file.

#include "statements/formats/ledger_rows.h"

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "statements/formats/bank_rows.h"
#include "statements/text.h"
#include "tests/statements/reading.h"

namespace reckon::statements {
namespace {

using Columns = std::map<Field, FieldSource>;

// Each row is "account,text,debit,credit". Gives the postings and the opening balance, or what is wrong.
std::string Read(const std::vector<std::string>& rows, const Format& format = kMappedLedgerWithAccount,
                 Columns columns = {{Field::kDebit, "Debit"}, {Field::kCredit, "Credit"}}) {
  std::string file = "Date,Account,Memo,Debit,Credit\n";
  for (const std::string& row : rows) file += "2026-08-18," + row + "\n";
  columns.emplace(Field::kText, "Memo");
  ReadOptions options;
  options.mapping.row = {.columns = std::move(columns), .constants = {{Field::kCurrency, "EUR"}}};
  options.mapping.row.filter = {{"Account", {"1360", "1361 Card clearing"}}};
  AddBankDefaults(options.mapping.row, "");
  std::string text;
  StatementReader reader(&format, options, [&](const RecordView& r) { text += fmt::format("{} ", r.amount_minor); });
  MemorySource bytes(file);
  try {
    reader.ReadMember("ledger", bytes);
    const ReadResult result = reader.Finish();
    for (const auto& [currency, stated] : result.balances) text += fmt::format("from {}", stated.opening_minor.value());
    return result.mismatch.empty() ? text : result.mismatch;
  } catch (const InputRefused& refusal) {
    return refusal.what();
  }
}

TEST(LedgerRows, StatedBalancesEncloseThePostings) {
  const std::string opening = "1360,Opening balance,4.00,";
  const std::string sale = "1360,Sale,1.00,";
  const std::string payout = "1360,Payout,,7.00";
  const std::string closing = "1360,Closing balance,,2.00";
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{opening, sale, payout, closing}, "100 -700 from 400"},
      {{closing, payout, sale, opening}, "-700 100 from 400"},
      {{opening, sale, payout}, "100 -700 from 400"},
      {{sale, payout, closing}, "100 -700 from 400"},
      {{opening, sale, "1360,Carried forward,5.00,", "1360,Brought forward,5.00,", payout}, "100 -700 from 400"},
      {{"4000,Opening balance,9.00,", "1360,Opening balance,,", sale}, "100 "},
      {{opening, "4000,Sale,,1.00"}, "from 400"},
      {{opening, payout, closing}, "line 4: the account's balance is -2.00, but the rows come to -3.00"},
      {{opening, sale, "1360,Closing balance,4.00,"},
       "line 4: the account's balance is 4.00, but the rows come to 5.00"},
  };
  for (const auto& [rows, expected] : cases) EXPECT_EQ(Read(rows), expected);
  EXPECT_THAT(Read({sale, "1360,Opening balance,many,"}), testing::StartsWith("line 3: Debit"));
}

TEST(LedgerRows, TheKindOfBlankInALabelPlaysNoPart) {
  for (const std::string blank : {"\u00a0", "\u202f", "\u2009", "\u3000", "\t", "  ", " \u00a0"}) {
    const auto with_blanks = [&](const char* row) { return absl::StrReplaceAll(row, {{" ", blank}}); };
    EXPECT_EQ(Read({with_blanks("1360,Opening balance,4.00,"), "1360,Sale,1.00,"}), "100 from 400");
    EXPECT_EQ(Read({"1360,Sale,1.00,", with_blanks("1360,Balance carried forward as of 18. 08. 2026,5.00,")}),
              "100 from 400");
    EXPECT_EQ(Read({with_blanks("1360,Closing balance of loan 7,4.00,")}), "400 ");
    EXPECT_EQ(Read({with_blanks("1361 Card clearing,Sale,4.00,")}), "400 ");
  }
  EXPECT_EQ(Read({"1360,Openingbalance,4.00,"}), "400 ");
}

TEST(LedgerRows, ANegativeAmountReversesAPostingIfItsColumnHasPositiveOnes) {
  EXPECT_EQ(Read({"1360,Wrong,5.00,", "1360,Reversal,-5.00,"}), "500 -500 ");
  EXPECT_EQ(Read({"1360,Wrong,,5.00", "1360,Reversal,,-5.00"}), "-500 500 ");
  EXPECT_EQ(Read({"1360,Reversal,,-5.00", "4000,Sale,,1.00"}), "500 ");
  EXPECT_THAT(Read({"1360,Reversal,-5.00,"}), testing::StartsWith("line 2: every amount under Debit is negative"));
}

TEST(LedgerRows, CreditsThatAreAllNegativeAreReadOnlyAsASum) {
  const std::vector<std::string> rows = {"1360,Opening balance,,-2.00", "1360,Sale,5.00,", "4000,Sale,,-5.00",
                                         "1360,Payout,,-4.00"};
  EXPECT_THAT(Read(rows), testing::StartsWith("line 5: every amount under Credit is negative"));
  FieldSource sum("Debit");
  sum.columns.emplace_back("Credit");
  sum.summed = true;
  EXPECT_EQ(Read(rows, kMappedLedger, {{Field::kAmount, sum}}), "500 -400 from -200");
}

TEST(LedgerRows, AFilterThatPassesNoRowIsToldWhatTheFileHas) {
  const std::vector<std::string> rows = {"1360 Clearing,Sale,5.00,", "4000,Sale,,5.00"};
  EXPECT_THAT(Read(rows), testing::ContainsRegex("1360 Clearing.*4000.*Correct the filter$"));
  EXPECT_EQ(Read(rows, kMappedLedger), "");
}

}  // namespace
}  // namespace reckon::statements
