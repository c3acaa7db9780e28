#include <array>
#include <optional>
#include <utility>

#include "statements/amounts.h"
#include "statements/formats/bank_codes.h"
#include "statements/formats/bank_entry.h"

namespace reckon::statements {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool OpensRecord(std::string_view text) {
  static constexpr auto kCodes =
      std::to_array<std::string_view>({"01,", "02,", "03,", "16,", "88,", "49,", "98,", "99,"});
  return std::ranges::count(kCodes, text.substr(0, 3)) > 0;
}

// Where a second record starts on the line. Text can hold a slash too, as in "22/03,", so it needs a surer sign.
size_t NextRecordIn(std::string_view line) {
  const bool may_hold_text = line.starts_with("16,") || line.starts_with("88,");
  for (size_t slash = line.find('/'); slash != kNone; slash = line.find('/', slash + 1)) {
    const size_t start = line.find_first_not_of(' ', slash + 1);
    if (start == kNone || !OpensRecord(line.substr(start))) continue;
    const auto next = line.substr(start);
    const bool detail = next.starts_with("16,") && next.find(',', 3) == 6 && IsDigits(next.substr(3, 3));
    const bool trailer = next.starts_with("49,") && ParseDecimal(Between(next, ",", ","), 0);
    if (!may_hold_text || start > slash + 1 || detail || trailer || next.starts_with("88,")) return start;
  }
  return kNone;
}

class Fields {
 public:
  explicit Fields(std::string_view text) : rest_(text) {}

  bool empty() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  // Fields past the end are empty.
  std::string_view Next() {
    const auto field = rest_.substr(0, rest_.find(','));
    rest_.remove_prefix(std::min(field.size() + 1, rest_.size()));
    return Trim(field);
  }
  void Skip(int64_t count) {
    for (; count > 0 && !empty(); --count) Next();
  }
  int64_t NextAmount() {
    const auto text = Next();
    if (Contains(text, ".")) Refuse("the amount {} is not in minor units", Quoted(text));
    return text.empty() ? 0 : ReadDecimal("the amount", text, 0);
  }
  // The funds type, and the fields of availability that it brings.
  void SkipFunds() {
    const auto type = Next();
    if (type == "S") return Skip(3);
    if (type == "V") return Skip(2);
    if (type == "D")
      return Skip(2 * std::min<int64_t>(ReadUnsigned("the number of distributions", Next(), 0), kMaxLineBytes));
    if (type.size() > 1 || !Contains("012Z", type)) Refuse("unknown funds type {}", Quoted(type));
  }

 private:
  std::string_view rest_;
};

int ReadTypeCode(std::string_view text) {
  if (text.size() != 3 || !IsDigits(text)) Refuse("the type code {} is not three digits", Quoted(text));
  return NumberOf(text);
}

// The file, a group or an account, up to its trailer.
struct Envelope {
  int64_t first_record = 0;
  int64_t checksum = 0;
  int64_t children = 0;
};

class Bai2Parser : public Parser {
 public:
  using Parser::Parser;

  void ReadMember(std::string_view /*name*/, ByteSource& bytes) override {
    auto lines = reading_.Lines(bytes);
    const int64_t before = records_;
    for (std::string_view line; lines.NextFilled(line);) {
      for (line = Trim(line); !line.empty();) {
        const auto piece = line.substr(0, NextRecordIn(line));
        line.remove_prefix(piece.size());
        Add(Trim(piece));
      }
    }
    Flush();
    if (records_ == before) Refuse("the file is empty");
    if (depth_ != 0) Refuse("the file is cut: it ends before its trailer (99)");
  }

 private:
  enum Depth : uint8_t { kOutside, kInFile, kInGroup, kInAccount };

  // A record waits here for its continuations.
  void Add(std::string_view piece) {
    if (piece.ends_with('/')) piece.remove_suffix(1);
    if (!OpensRecord(piece)) {
      // Banks break long text over lines.
      if (pending_.starts_with("16,")) {
        if (broken_text_.size() < kMaxLineBytes) broken_text_.append(" ").append(piece);
        return;
      }
      Refuse("{} is not a BAI2 record", Quoted(piece));
    }
    if (piece.starts_with("88,") && !pending_.empty()) {
      pending_.append(piece.substr(2));
      if (pending_.size() > kMaxLineBytes) Refuse("the record is longer than the limit of {} bytes", kMaxLineBytes);
    } else {
      Flush();
      pending_ = piece;
      pending_at_ = reading_.position();
      pending_number_ = records_;
    }
    ++records_;
  }

  void Flush() {
    if (pending_.empty()) return;
    const Position reached = std::exchange(reading_.position(), pending_at_);
    Fields fields(pending_);
    const auto code = fields.Next();
    if (code == "01") Begin(code, kOutside);
    if (code == "02") BeginGroup(fields);
    if (code == "03") BeginAccount(fields);
    if (code == "16") ReadDetail(fields);
    if (code == "49") EndAccount(fields);
    if (code == "98") End(code, kInGroup, fields);
    if (code == "99") End(code, kInFile, fields);
    if (code == "88") Refuse("a continuation (88) has no record before it");
    reading_.position() = reached;
    pending_.clear();
    broken_text_.clear();
  }

  void Expect(std::string_view code, Depth depth) const {
    if (depth_ != depth) Refuse("record {} is out of place: a header or trailer before it is missing", code);
  }

  void Begin(std::string_view code, Depth depth) {
    Expect(code, depth);
    ++envelopes_[depth_].children;
    envelopes_[++depth_] = {.first_record = pending_number_};
  }

  void End(std::string_view code, Depth depth, Fields& fields) {
    Expect(code, depth);
    const Envelope& envelope = envelopes_[depth_--];
    const auto check = [&](std::string_view figure, int64_t found) {
      const auto name = fmt::format("the {} in record {}", figure, code);
      if (const auto text = fields.Next(); !text.empty())
        reading_.CheckTotal(name, ReadDecimal(name, text, 0), found, 0);
    };
    check("control total", envelope.checksum);
    if (depth != kInAccount) check(depth == kInGroup ? "number of accounts" : "number of groups", envelope.children);
    check("number of records", records_ - envelope.first_record);
    AddToChecksum(envelope.checksum);
  }

  void AddToChecksum(int64_t amount) { envelopes_[depth_].checksum = CheckedAdd(envelopes_[depth_].checksum, amount); }

  void BeginGroup(Fields& fields) {
    Begin("02", kInFile);
    fields.Skip(2);
    group_status_ = fields.Next();
    const auto date = fields.Next();
    as_of_ = reading_.times().Place("the as-of date", date, ReadBankDate("the as-of date", date));
    as_of_time_ = fields.Next();
    const auto currency = fields.Next();
    group_currency_ = ReadCurrency("the group's currency", currency.empty() ? "USD" : currency);
  }

  void BeginAccount(Fields& fields) {
    Begin("03", kInGroup);
    account_.Open(fields.Next(), as_of_time_);
    const auto currency = fields.Next();
    currency_ = currency.empty() ? group_currency_ : ReadCurrency("the account's currency", currency);
    opening_ = closing_ = std::nullopt;
    while (!fields.empty()) {
      const auto type = fields.Next();
      if (type.empty()) continue;
      constexpr int kOpeningLedger = 10;
      constexpr int kClosingLedger = 15;
      const int code = ReadTypeCode(type);
      const bool given = !Fields(fields).Next().empty();
      const int64_t amount = fields.NextAmount();
      if (given && code == kOpeningLedger) opening_ = BankBalance{amount};
      if (given && code == kClosingLedger) closing_ = BankBalance{amount};
      AddToChecksum(amount);
      fields.Skip(1);
      fields.SkipFunds();
    }
  }

  void EndAccount(Fields& fields) {
    End("49", kInAccount, fields);
    if (reading_.options().bank == nullptr || GroupStatus() != Status::kSuccess) return;
    account_.Close(currency_, opening_, closing_, DateOf(as_of_, reading_.zone()));
  }

  void ReadDetail(Fields& fields) {
    Expect("16", kInAccount);
    const auto code = fields.Next();
    const int type = ReadTypeCode(code);
    const int64_t amount = fields.NextAmount();
    AddToChecksum(amount);
    fields.SkipFunds();
    BankEntry entry{.currency = currency_, .status = GroupStatus(), .booked_at = as_of_};
    entry.bank_ref = fields.Next();
    entry.customer_ref = fields.Next();
    entry.Note(fields.rest());
    entry.Note(Trim(broken_text_));
    const bool credit = (type >= 100 && type <= 399) || (type >= 920 && type <= 959);
    const bool debit = (type >= 400 && type <= 699) || type >= 960;
    constexpr int kTextOnly = 890;
    if (type == kTextOnly && amount == 0) {
      entry.status = Status::kClosed;
    } else if (!credit && !debit) {
      Refuse("type code {:03} is neither a credit nor a debit, and is not supported", type);
    }
    entry.signed_minor = debit ? -amount : amount;
    static constexpr std::array kCharges = {564, 567, 661, 698};
    entry.is_reversal = IsBaiReturnCode(code);
    entry.origin.was_collected = UndoesCollection(code);
    entry.is_bank_charge = std::ranges::count(kCharges, type) > 0;
    if (ReadsAsFirstVersion(reading_)) {
      entry.is_reversal = std::ranges::count(std::array{252, 255, 257, 266, 552, 555, 557}, type) > 0;
      entry.is_bank_charge = std::ranges::count(std::array{661, 698}, type) > 0;
    }
    account_.Emit(entry);
  }

  Status GroupStatus() const {
    if (group_status_.empty() || group_status_ == "1") return Status::kSuccess;
    // A test group is not money.
    if (group_status_ == "4") return Status::kClosed;
    Refuse(
        "group status {} deletes or corrects an earlier file, which is not supported; ask the bank for the whole day",
        Quoted(group_status_));
  }

  BankAccount account_{reading_};
  std::string pending_;
  std::string broken_text_;
  Position pending_at_;
  int64_t pending_number_ = 0;
  int64_t records_ = 0;
  std::array<Envelope, kInAccount + 1> envelopes_;
  size_t depth_ = kOutside;
  std::string group_status_;
  std::string as_of_time_;
  Instant as_of_;
  Currency group_currency_;
  Currency currency_;
  std::optional<BankBalance> opening_;
  std::optional<BankBalance> closing_;
};

}  // namespace

extern const Format kBai2{
    .name = "bai2",
    .parser_version = kBankParserVersion,
    .timezone = "America/New_York",
    .cutoff_window = kBankCutoffWindow,
    .spans_days = true,
    .is_of_bank = true,
    .recognises = [](std::string_view head) { return Trim(head).starts_with("01,") && Contains(head, "02,"); },
    .make_parser = MakeParser<Bai2Parser>,
};

}  // namespace reckon::statements
