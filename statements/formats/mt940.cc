#include <optional>

#include "statements/amounts.h"
#include "statements/formats/swift_parser.h"

namespace reckon::statements {

extern const Format kMt940;

namespace {

class Mt940Parser : public SwiftParser {
 public:
  explicit Mt940Parser(Reading& reading) : SwiftParser(reading, kMt940) {}

  void ReadMember(std::string_view /*name*/, ByteSource& bytes) override {
    has_statement_ = false;
    ReadFields(bytes);
    if (!has_statement_) Refuse("the file has no opening balance (:60F:), so it is not an MT940 statement");
    RequireClosed();
  }

 private:
  struct Balance {
    Currency currency;
    int64_t minor = 0;
    // Some banks write a day that does not exist.
    std::optional<ReconDate> day;
  };

  void ReadField(std::string_view tag, std::string_view text) override {
    if (tag == "20") {
      EndEntry();
      RequireClosed();
      begun_ = true;
    } else if (tag.starts_with("60")) {
      EndEntry();
      if (balance_) RequireClosed();
      has_statement_ = true;
      OpenAccount();
      balance_ = ReadBalance(text);
      opening_ = {balance_->minor, balance_->day};
    } else if (tag == "61") {
      if (!balance_) Refuse("an entry (:61:) has no opening balance before it, and so no currency");
      balance_->minor = CheckedAdd(balance_->minor, BeginEntry(text, balance_->currency).signed_minor);
    } else if (tag.starts_with("62")) {
      EndEntry();
      Close(ReadBalance(text));
    }
  }

  Balance ReadBalance(std::string_view text) const {
    const auto whole = text;
    const bool debit = Take(text, "D");
    const bool marked = debit || Take(text, "C");
    const auto day = TakeFront(text, kSwiftDateSize);
    if (!marked || day.size() != kSwiftDateSize || !IsDigits(day)) Refuse("{} is not a balance", Quoted(whole));
    // Some banks name the currency only when they open.
    const bool unnamed = balance_ && !text.empty() && IsDigit(text[0]);
    const auto currency = unnamed ? balance_->currency : ReadCurrency("the balance's currency", TakeFront(text, 3));
    const int64_t amount = TakeAmount(text, currency);
    const WrittenTime date = ReadBankDate("the balance's date", day);
    return {currency, debit ? -amount : amount,
            ParseDate(fmt::format("{}-{:02}-{:02}", date.year, date.month, date.day))};
  }

  void Close(const Balance& closing) {
    if (!balance_) return reading_.Mismatch("a closing balance has no opening balance");
    if (closing.currency != balance_->currency) {
      reading_.Mismatch(fmt::format("the closing balance is in {}, but the opening balance in {}",
                                    closing.currency.code(), balance_->currency.code()));
    }
    reading_.CheckTotal("the closing balance", closing.minor, balance_->minor, closing.currency.exponent());
    account_.Close(closing.currency, opening_, BankBalance{closing.minor, closing.day});
    balance_.reset();
    begun_ = false;
  }

  void RequireClosed() {
    if (balance_ || begun_) reading_.Mismatch("the statement is cut: it ends before its closing balance (:62F:)");
    balance_.reset();
    begun_ = false;
  }

  bool has_statement_ = false;
  bool begun_ = false;
  // Runs from the opening balance to the closing one.
  std::optional<Balance> balance_;
  BankBalance opening_;
};

}  // namespace

const Format kMt940{
    .name = "mt940",
    .parser_version = kBankParserVersion,
    .cutoff_window = kBankCutoffWindow,
    .spans_days = true,
    .is_of_bank = true,
    .recognises =
        [](std::string_view head) {
          return Contains(head, ":25:") && (Contains(head, ":60F:") || Contains(head, ":60M:"));
        },
    .make_parser = MakeParser<Mt940Parser>,
};

}  // namespace reckon::statements
