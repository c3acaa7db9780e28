#include "statements/formats/swift_parser.h"

#include <algorithm>
#include <array>
#include <utility>

#include "statements/amounts.h"
#include "statements/formats/bank_codes.h"
#include "statements/formats/mt940_text.h"

namespace reckon::statements {
namespace {

// ":61:…" gives "61".
std::optional<std::string_view> TakeTag(std::string_view& line) {
  if (!line.starts_with(':')) return std::nullopt;
  const auto tag = Between(line, ":", ":");
  const bool numbered =
      tag.size() >= 2 && IsDigits(tag.substr(0, 2)) && (tag.size() == 2 || (tag.size() == 3 && IsLetter(tag[2])));
  if (!numbered && tag != "NS") return std::nullopt;
  line.remove_prefix(tag.size() + 2);
  return tag;
}

}  // namespace

std::string_view TakeFront(std::string_view& text, size_t size) {
  const auto front = text.substr(0, size);
  text.remove_prefix(front.size());
  return front;
}

int64_t TakeAmount(std::string_view& text, Currency currency) {
  std::string number(TakeFront(text, text.find_first_not_of("0123456789,.")));
  std::ranges::replace(number, ',', '.');
  return ReadDecimal("the amount", number, currency.exponent());
}

void SwiftParser::ReadFields(ByteSource& bytes) {
  auto lines = reading_.Lines(bytes);
  bool in_details = false;
  in_envelope_ = false;
  for (std::string_view line; lines.Next(line);) {
    // Transmission adds control bytes and an envelope.
    while (!line.empty() && (line[0] == '\x01' || line[0] == '\x03')) line.remove_prefix(1);
    if (Contains(line, "-}") || Trim(line) == "-" || Trim(line) == "}") {
      in_envelope_ = false;
      // A report may end right after an entry.
      if (format_.is_interim && Trim(line).find_first_of("-}") == 0) EndEntry();
    }
    if (const size_t body = line.find("{4:"); body != std::string_view::npos) {
      line.remove_prefix(body + 3);
      in_envelope_ = true;
    }
    const auto tag = TakeTag(line);
    if (tag) {
      in_details = tag == "86";
      if (tag == "25" || (tag == "25P" && format_.is_interim)) account_number_ = Trim(line);
      if (tag->starts_with("28")) statement_number_ = Trim(line);
      ReadField(*tag, Trim(line));
    }
    if (in_details && entry_) details_.append(line);
    if (entry_ && tag != "61") {
      entry_->Note(WithoutSubfieldMarks(line, "   "));
      if (!in_details && supplement_.size() < kMaxLineBytes) supplement_.append(line);
    }
    if (details_.size() > kMaxLineBytes) Refuse("the :86: text is longer than the limit of {} bytes", kMaxLineBytes);
  }
  EndEntry();
}

const BankEntry& SwiftParser::BeginEntry(std::string_view text, Currency currency) {
  EndEntry();
  BankEntry entry{.line = reading_.position().line, .currency = currency};
  entry.booked_at = TakeDates(text);
  entry.is_reversal = Take(text, "R");
  // EC and ED are a credit and a debit that the bank only expects.
  if (format_.is_interim && Take(text, "E")) entry.status = Status::kProcessing;
  const bool debit = Take(text, "D");
  if (!debit && !Take(text, "C")) Refuse("the entry has no mark C, D, RC or RD before {}", Quoted(text));
  // The funds code.
  if (!text.empty() && IsLetter(text[0])) text.remove_prefix(1);
  text = Trim(text);
  const int64_t amount = TakeAmount(text, entry.currency);
  // RC undoes a credit, so the money goes out.
  entry.signed_minor = debit != entry.is_reversal ? -amount : amount;
  TypeAndReference own;
  if (ReadsAsFirstVersion(reading_)) {
    own.type = TakeFront(text, 4);
    own.reference = TakeFront(text, text.find("//"));
  } else {
    const auto field = TakeFront(text, text.find("//"));
    own = SplitTypeAndReference(field);
    // A payout may still be quoted in what gave no reference.
    if (own.type.empty() && own.reference.empty() && !IsNoReference(Trim(field))) entry.Note(Trim(field));
    entry.is_reversal |= IsSwiftReturnCode(own.type);
  }
  entry.is_bank_charge = own.type.ends_with("CHG") || own.type.ends_with("COM");
  reference_ = own.reference;
  if (Take(text, "//")) entry.bank_ref = Trim(text);
  return entry_.emplace(std::move(entry));
}

// The booking date, if there is one, has no year: it takes the one nearest to the value date.
Instant SwiftParser::TakeDates(std::string_view& text) {
  constexpr int kHalfYear = 6;
  std::string digits(TakeFront(text, kSwiftDateSize));
  auto date = ReadBankDate("the value date", digits);
  if (text.size() >= 4 && IsDigits(text.substr(0, 4))) {
    const int months_later = NumberOf(text.substr(0, 2)) - date.month;
    const int year = date.year + (months_later < -kHalfYear ? 1 : 0) - (months_later > kHalfYear ? 1 : 0);
    digits = fmt::format("{:02}{}", year % 100, TakeFront(text, 4));
    date = ReadBankDate("the booking date", digits);
  }
  text = Trim(text);
  return reading_.times().Place("the date", digits, date);
}

void SwiftParser::ReadDetails() {
  const std::string text = supplement_ + " " + details_;
  entry_->is_reversal |= OpensWithReturnCode(details_) || HasReturnField(text);
  entry_->origin = OriginIn(details_);
  entry_->party = PartyIn(details_);
  entry_->purpose = GermanPurposeIn(details_);
  entry_->stated = FiguresIn(text, entry_->currency);
  if (!IsAccountNumber(reference_, details_)) return;
  entry_->Note(Trim(reference_));
  reference_.clear();
}

void SwiftParser::EndEntry() {
  if (!entry_) return;
  if (!ReadsAsFirstVersion(reading_)) ReadDetails();
  entry_->customer_ref = WithoutName(reference_);
  // These say that the reference is in the details.
  static constexpr auto kPointers = std::to_array<std::string_view>({"EREF", "KREF", "KREF+", "MARF", "PREF"});
  if (std::ranges::count(kPointers, std::string_view(entry_->customer_ref)) > 0) entry_->customer_ref.clear();
  if (auto id = EndToEndId(details_); !IsNoReference(id)) entry_->customer_ref = std::move(id);
  // A fault in the entry is on its line, not on the one that ended it.
  const Position reached = std::exchange(reading_.position(), {entry_->line});
  account_.Emit(*entry_);
  reading_.position() = reached;
  entry_.reset();
  supplement_.clear();
  details_.clear();
}

}  // namespace reckon::statements
