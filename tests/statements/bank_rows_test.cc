// A bank account as a mapped file.

#include "statements/formats/bank_rows.h"

#include "statements/bank_listener.h"
#include "statements/text.h"
#include "tests/statements/reading.h"

namespace reckon::statements {
namespace {

class Listing : public BankListener {
 public:
  void OnBooking(std::string_view /*account*/, BankBooking&& booking) override {
    const BankLine& e = booking.whole;
    text += fmt::format("line {}: {} on {} {}\n", e.line, e.signed_minor, e.day.day(), e.text);
  }
  void OnStatement(std::string_view account, const BankStatement& s) override {
    text += fmt::format("{} {}..{} to {}\n", account, s.first_day.day(), s.last_day.day(),
                        s.complete_to ? s.complete_to->day() : 0);
  }
  void OnEmptyDownload(std::string_view account) override { text += fmt::format("{} is empty\n", account); }

  std::string text;
};

std::string Read(const std::string& file, std::map<Field, FieldSource> columns) {
  Listing listing;
  ReadOptions options{.bank = &listing};
  options.mapping.row = {.columns = std::move(columns), .constants = {{Field::kCurrency, "EUR"}}};
  AddBankDefaults(options.mapping.row, "main");
  StatementReader reader(&kMappedBank, options, [](const RecordView&) {});
  MemorySource bytes(file);
  try {
    reader.ReadMember("download", bytes);
    const ReadResult result = reader.Finish();
    return fmt::format("{}{} filtered{}", listing.text, result.filtered, result.mismatch);
  } catch (const InputRefused& refusal) {
    return refusal.what();
  }
}

TEST(BankRows, NeedOnlyADateATextAndAnAmount) {
  EXPECT_EQ(
      Read("Date;Details;Out;In\n20.08.2026;Rent;9,50;\n18.08.2026;TX1;;1.069,00\n18.08.2026;TX1;;1.069,00\n",
           {{Field::kText, "Details"}, {Field::kDebit, "Out"}, {Field::kCredit, "In"}}),
      "line 2: -950 on 20 Rent\nline 3: 106900 on 18 TX1\nline 4: 106900 on 18 TX1\nmain 18..20 to 19\n0 filtered");
}

TEST(BankRows, AStatusColumnCountsThoughTheMappingDoesNotNameIt) {
  EXPECT_EQ(Read("Date,Amount,Status\n2026-08-19,5.00,Pending\n2026-08-18,-7.00,Posted\n", {}),
            "line 3: -700 on 18 \nmain 18..18 to 0\n1 filtered");
  EXPECT_TRUE(Read("Date,Amount,Status\n2026-08-19,5.00,Held\n", {}).starts_with("line 2: status \"Held\" is not"));
}

std::string ReadWithText(const std::string& file) { return Read(file, {{Field::kText, "Text"}}); }

TEST(BankRows, MayAllEndInASurplusDelimiter) {
  const std::string header = "Date,Amount,Text\n";
  EXPECT_EQ(ReadWithText(header + "2026-08-18,5.00,a,\n2026-08-19,6.00,,\nTotal,11.00,\n"),
            "line 2: 500 on 18 a\nline 3: 600 on 19 \nmain 18..19 to 18\n0 filtered");
  for (const char* rows : {"2026-08-18,1,234.50,\n", "2026-08-18,12,50,\n", "2026-08-18,5.00,a,b\n",
                           "2026-08-18,5.00,a,\n2026-08-19,6.00,b\n"}) {
    EXPECT_TRUE(ReadWithText(header + rows).starts_with("line 2: the row has 4 columns, but the header has 3")) << rows;
  }
}

TEST(BankRows, BalancesCommentsAndUndatedPendingRowsAreLeftOut) {
  for (const char* row :
       {"2026-08-17,Beginning balance as of 08/17/2026,,50.00,", ",Opening Balance,,50.00,",
        "2026-08-17,Balance brought forward,50.00,50.00,", "2026-08-19,Closing balance,55.00,,",
        "Kontostand,21.08.2026,55.00", "# 收入合计: 1 笔", ",Shop,-1.00,,PENDING", "offen,Shop,-1.00,,"}) {
    EXPECT_EQ(ReadWithText(fmt::format("Date,Text,Amount,Balance,Status\n2026-08-18,a,5.00,55.00,\n{}\n", row)),
              "line 2: 500 on 18 a\nmain 18..18 to 0\n1 filtered")
        << row;
  }
}

TEST(BankRows, ABookingIsNeverTakenForABalance) {
  const auto read = [](const char* row) {
    return ReadWithText(fmt::format("Date,Text,Amount,Balance,Status\n{}\n", row));
  };
  for (const char* row : {"2026-08-18,Closing balance,5.00,55.00,", "2026-08-18,Closing balance of loan,5.00,5.00,",
                          "2026-08-18,Opening balance 4711,5.00,,", "2026-08-18,# 7,5.00,,"}) {
    EXPECT_TRUE(read(row).starts_with("line 2: 500 on 18")) << row;
  }
  for (const char* row : {"2026-08-18,Rent,,55.00,", ",Rent,5.00,,", ",pending,5.00,,posted", "2026-08-18,Rent"}) {
    EXPECT_FALSE(Contains(read(row), "filtered")) << row;
  }
}

TEST(BankRows, AFileWithoutRowsHasNoDays) { EXPECT_EQ(Read("Date,Amount\n", {}), "main is empty\n0 filtered"); }

TEST(BankRows, ARowOfTotalsMustAgree) {
  EXPECT_TRUE(Contains(Read("Date,Amount\n2026-08-18,5.00\nTotal,6.00\n", {}), "is 6.00, but the rows come to 5.00"));
}

}  // namespace
}  // namespace reckon::statements
