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

TEST(BankRows, AFileWithoutRowsHasNoDays) { EXPECT_EQ(Read("Date,Amount\n", {}), "main is empty\n0 filtered"); }

TEST(BankRows, ARowOfTotalsMustAgree) {
  EXPECT_TRUE(Contains(Read("Date,Amount\n2026-08-18,5.00\nTotal,6.00\n", {}), "is 6.00, but the rows come to 5.00"));
}

}  // namespace
}  // namespace reckon::statements
