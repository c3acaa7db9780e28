#include <cstdlib>
#include <optional>

#include "statements/amounts.h"
#include "statements/formats/swift_parser.h"

namespace reckon::statements {

extern const Format kMt942;

namespace {

class Mt942Parser : public SwiftParser {
 public:
  explicit Mt942Parser(Reading& reading) : SwiftParser(reading, kMt942) {}

  void ReadMember(std::string_view /*name*/, ByteSource& bytes) override {
    has_report_ = false;
    ReadFields(bytes);
    if (!has_report_) Refuse("the file has no floor limit (:34F:), so it is not an MT942 report");
    if (in_envelope_) reading_.Mismatch("the report is cut: it ends before its \"-}\"");
    EndReport();
  }

 private:
  struct Sum {
    int64_t count = 0;
    int64_t minor = 0;
  };

  struct Report {
    Currency currency;
    // Its totals also count entries that it does not list: those under a floor limit, or those of earlier pages.
    bool may_lack_entries = false;
    Sum debits, credits;
  };

  void ReadField(std::string_view tag, std::string_view text) override {
    if (tag == "20") {
      EndReport();
    } else if (tag == "34F") {
      ReadFloorLimit(text);
    } else if (tag.starts_with("13")) {
      const WrittenTime date = ReadBankDate("the report's date", text.substr(0, kSwiftDateSize));
      day_ = ParseDate(fmt::format("{}-{:02}-{:02}", date.year, date.month, date.day));
    } else if (tag == "61") {
      if (!report_) Refuse("an entry (:61:) has no floor limit (:34F:) before it, and so no currency");
      Count(BeginEntry(text, report_->currency));
    } else if ((tag == "90D" || tag == "90C") && report_) {
      EndEntry();
      CheckTotals(tag, text);
    }
  }

  // "EUR0,", or one field with "EURD100," for debits and one with "EURC0," for credits.
  void ReadFloorLimit(std::string_view text) {
    const Currency currency = ReadCurrency("the floor limit's currency", TakeFront(text, 3));
    if (!report_) {
      OpenAccount();
      has_report_ = true;
      const size_t slash = statement_number_.find('/');
      const auto page =
          slash == std::string::npos ? std::nullopt : ParseDecimal(statement_number_.substr(slash + 1), 0);
      report_ = {.currency = currency, .may_lack_entries = page > 1};
    }
    report_->may_lack_entries |= text.find_first_of("123456789") != std::string_view::npos;
  }

  void Count(const BankEntry& entry) {
    // Banks differ on whether their totals count expected entries, and on the side of an entry of no amount.
    report_->may_lack_entries |= entry.status != Status::kSuccess || entry.signed_minor == 0;
    Sum& sum = entry.signed_minor < 0 ? report_->debits : report_->credits;
    ++sum.count;
    sum.minor = CheckedAdd(sum.minor, std::abs(entry.signed_minor));
  }

  // "3EUR12,50"
  void CheckTotals(std::string_view tag, std::string_view text) {
    if (report_->may_lack_entries) return;
    const Sum& found = tag == "90D" ? report_->debits : report_->credits;
    const auto name = fmt::format("the count of :{}:", tag);
    reading_.CheckTotal(name, ReadDecimal(name, TakeFront(text, text.find_first_not_of("0123456789")), 0), found.count,
                        0);
    const Currency currency = ReadCurrency("the currency of the totals", TakeFront(text, 3));
    reading_.CheckTotal(fmt::format("the sum of :{}:", tag), TakeAmount(text, currency), found.minor,
                        currency.exponent());
  }

  void EndReport() {
    EndEntry();
    if (report_) account_.Close(report_->currency, std::nullopt, std::nullopt, day_);
    report_.reset();
    day_.reset();
  }

  bool has_report_ = false;
  std::optional<Report> report_;
  std::optional<ReconDate> day_;
};

}  // namespace

const Format kMt942{
    .name = "mt942",
    .parser_version = kBankParserVersion,
    .cutoff_window = kBankCutoffWindow,
    .spans_days = true,
    .is_interim = true,
    .is_of_bank = true,
    .recognises = [](std::string_view head) { return Contains(head, ":25") && Contains(head, ":34F:"); },
    .make_parser = MakeParser<Mt942Parser>,
};

}  // namespace reckon::statements
