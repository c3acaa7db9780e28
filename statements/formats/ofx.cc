#include <absl/strings/ascii.h>

#include <array>
#include <optional>
#include <utility>

#include "statements/amounts.h"
#include "statements/formats/bank_entry.h"
#include "statements/formats/ofx_tags.h"

namespace reckon::statements {
namespace {

constexpr size_t kDaySize = 8;

// Of a bank account, a card, and the cash of an investment account.
bool IsStatement(std::string_view tag) { return tag == "STMTRS" || tag == "CCSTMTRS" || tag == "INVSTMTRS"; }

// Banks fill in the hour and the zone at will, so the day counts as it is written.
std::optional<ReconDate> DayIn(std::string_view time) {
  if (time.size() < kDaySize || !IsDigits(time.substr(0, kDaySize))) return std::nullopt;
  return ParseDate(fmt::format("{}-{}-{}", time.substr(0, 4), time.substr(4, 2), time.substr(6, 2)));
}

// The last day that was over at this time.
std::optional<ReconDate> DayEndedBy(std::string_view time) {
  const auto day = DayIn(time);
  return !day || time.substr(kDaySize).starts_with("2359") ? day : *day - 1;
}

// The texts of some tags of one aggregate, such as an entry.
template <const auto& kTags>
class Texts {
 public:
  void Take(const OfxTag& tag) {
    const size_t index = IndexOf(tag.name);
    if (index < kTags.size() && texts_[index].empty()) texts_[index] = tag.text;
  }
  const std::string& operator[](std::string_view tag) const { return texts_.at(IndexOf(tag)); }

 private:
  static size_t IndexOf(std::string_view tag) {
    // The last letter tells most tags apart, and spares a call.
    const auto is_it = [tag](std::string_view t) {
      return t.size() == tag.size() && t.back() == tag.back() && t == tag;
    };
    return std::ranges::find_if(kTags, is_it) - kTags.begin();
  }

  std::array<std::string, kTags.size()> texts_;
};

constexpr auto kEntryTags = Names("TRNTYPE", "DTPOSTED", "TRNAMT", "FITID", "CORRECTFITID", "CORRECTACTION", "REFNUM",
                                  "CHECKNUM", "NAME", "EXTDNAME", "MEMO", "CURSYM");

struct Entry {
  uint32_t line = 0;
  Texts<kEntryTags> texts;
  // Its amount is in the currency of CURSYM. With ORIGCURRENCY in its place, the bank has converted it.
  bool has_own_currency = false;
};

struct Statement {
  std::string currency_code;
  std::optional<Currency> currency;
  bool is_opened = false;
  std::optional<ReconDate> from, complete_to;
};

class Document {
 public:
  explicit Document(Reading& reading) : reading_(reading), account_(reading, BankStatementKind::kDownload) {}

  void Take(const OfxTag& tag) {
    std::string_view name = tag.name;
    const bool ends = statements::Take(name, "/");
    if (name == "OFX") is_open_ = !ends;
    // The end tag of an entry or a statement may be missing.
    if (name == "STMTTRN" || name == "BANKTRANLIST") EndEntry();
    if (name == "OFX" || IsStatement(name)) EndStatement();
    if (ends) return;
    if (IsStatement(name)) statement_.emplace();
    if (name == "STMTTRNP") reading_.CountFiltered();
    if (name == "INVTRAN") Refuse("the statement has trades in securities, which cannot be read");
    if (name == "DTSERVER") written_after_ = DayEndedBy(tag.text);
    if (name == "MESSAGE") message_ = tag.text;
    if (name == "STMTTRN") {
      if (!statement_) Refuse("an entry (STMTTRN) is in no statement");
      OpenAccount("");
      entry_.emplace().line = reading_.position().line;
    } else if (entry_) {
      entry_->texts.Take(tag);
      entry_->has_own_currency |= name == "CURRENCY";
    } else if (statement_) {
      TakeOfStatement(name, tag.text);
    }
  }

  void Finish() const {
    if (is_open_) Refuse("the file is cut: it ends before </OFX>");
    if (positive_debit_line_ != 0 && !has_negative_amount_) {
      Refuse(
          "line {}: the entry is a DEBIT with a positive TRNAMT, and no amount in the file is negative, so money out "
          "would be read as money in; download the days in another format",
          positive_debit_line_);
    }
    if (has_statement_) return;
    Refuse("the file has no STMTRS or CCSTMTRS, so it is not an OFX statement{}",
           message_.empty() ? "" : "; the bank says " + Quoted(message_));
  }

 private:
  // Only the first call of a statement counts. Some banks name no account.
  void OpenAccount(std::string_view account) {
    if (!std::exchange(statement_->is_opened, true)) account_.Open(account, "");
  }

  void TakeOfStatement(std::string_view name, const std::string& text) {
    if (name == "CURDEF") statement_->currency_code = text;
    if (name == "ACCTID") OpenAccount(text);
    if (name == "DTSTART" && !statement_->from) statement_->from = DayIn(text);
    if (name == "DTEND") statement_->complete_to = std::max(statement_->complete_to, DayEndedBy(text));
  }

  void EndEntry() {
    if (!entry_) return;
    // A fault in the entry is on its line, not on the one that ended it.
    const Position reached = std::exchange(reading_.position(), {entry_->line});
    account_.Emit(Read(*entry_));
    reading_.position() = reached;
    entry_.reset();
  }

  // As 2026-08-18. Most entries have that of the one before.
  const std::string& DayOfPosting(std::string_view time) {
    if (posted_as_.empty() || !time.starts_with(posted_as_)) {
      const auto day = DayIn(time);
      if (!day) Refuse("DTPOSTED {} is not YYYYMMDD", Quoted(time));
      posted_as_ = time.substr(0, kDaySize);
      posted_on_ = FormatDate(*day);
    }
    return posted_on_;
  }

  BankEntry Read(const Entry& written) {
    const auto& texts = written.texts;
    const std::string& corrected = texts["CORRECTFITID"];
    if (!corrected.empty() && (corrected != texts["FITID"] || texts["CORRECTACTION"] == "DELETE")) {
      Refuse("the entry corrects or deletes the earlier {}, which cannot be read; download its days again",
             Quoted(corrected));
    }
    const bool own_currency = written.has_own_currency && !texts["CURSYM"].empty();
    const Currency currency =
        own_currency ? ReadCurrency("CURSYM", texts["CURSYM"]) : ReadCurrency("CURDEF", statement_->currency_code);
    const std::string& day = DayOfPosting(texts["DTPOSTED"]);
    // OFX allows either decimal mark, and no grouping of digits.
    const std::string& amount = texts["TRNAMT"];
    const size_t mark = amount.find_last_of(".,");
    const std::string type = absl::AsciiStrToUpper(texts["TRNTYPE"]);
    BankEntry entry{.line = written.line,
                    .currency = currency,
                    .signed_minor = ReadAmount("TRNAMT", amount, currency, currency.exponent(),
                                               mark == std::string::npos ? '.' : amount[mark]),
                    .is_bank_charge = type == "FEE" || type == "SRVCHG",
                    .status = type == "HOLD" ? Status::kProcessing : Status::kSuccess,
                    .booked_at = reading_.times().Read("DTPOSTED", day),
                    .customer_ref = texts[IsNoReference(texts["REFNUM"]) ? "CHECKNUM" : "REFNUM"],
                    .bank_ref = texts["FITID"]};
    for (const auto tag : {"NAME", "EXTDNAME", "MEMO"}) entry.Note(texts[tag]);
    // NAME is cut at 32 characters, and EXTDNAME may be the same name in full.
    entry.party = texts[texts["EXTDNAME"].starts_with(texts["NAME"]) ? "EXTDNAME" : "NAME"];
    statement_->currency = currency;
    has_negative_amount_ |= entry.signed_minor < 0;
    if (type == "DEBIT" && entry.signed_minor > 0 && positive_debit_line_ == 0) positive_debit_line_ = written.line;
    return entry;
  }

  void EndStatement() {
    EndEntry();
    if (!statement_) return;
    has_statement_ = true;
    auto complete_to = statement_->complete_to;
    if (complete_to && written_after_) complete_to = std::min(complete_to, written_after_);
    const auto currency = Currency::Find(absl::AsciiStrToUpper(statement_->currency_code));
    if (statement_->is_opened) {
      account_.CloseDownload(currency.value_or(statement_->currency.value_or(Currency())), statement_->from,
                             complete_to);
    }
    statement_.reset();
  }

  Reading& reading_;
  BankAccount account_;
  std::optional<Statement> statement_;
  std::optional<Entry> entry_;
  // The last day that was over when the bank wrote the file.
  std::optional<ReconDate> written_after_;
  std::string message_;
  std::string posted_as_;
  std::string posted_on_;
  // Among signed amounts, a positive debit is one that came back.
  uint32_t positive_debit_line_ = 0;
  bool has_negative_amount_ = false;
  bool is_open_ = false;
  bool has_statement_ = false;
};

class OfxParser : public Parser {
 public:
  using Parser::Parser;

  void ReadMember(std::string_view /*name*/, ByteSource& bytes) override {
    OfxTags tags(bytes, reading_.options().encoding, reading_.position());
    Document document(reading_);
    for (OfxTag tag; tags.Next(tag);) document.Take(tag);
    document.Finish();
  }
};

}  // namespace

extern const Format kOfx{
    .name = "ofx",
    .parser_version = kBankParserVersion,
    .cutoff_window = kBankCutoffWindow,
    .spans_days = true,
    .is_of_bank = true,
    .recognises =
        [](std::string_view head) {
          return Contains(head, "OFXHEADER") || Contains(head, "<OFX>") || Contains(head, "<ofx>");
        },
    .make_parser = MakeParser<OfxParser>,
};

}  // namespace reckon::statements
