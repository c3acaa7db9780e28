#include "statements/row_mapper.h"

#include <array>
#include <utility>

#include "statements/amounts.h"
#include "statements/header.h"
#include "statements/record_checks.h"
#include "statements/row_times.h"
#include "statements/words.h"

namespace reckon::statements {
namespace {

// The kind of a word, which for some words depends on the amount's sign.
struct KindOfWord {
  KindOfWord(Kind kind) : positive(kind), negative(kind) {}
  KindOfWord(KindsBySign kinds) : positive(kinds.positive), negative(kinds.negative) {}
  KindOfWord(OwnKind kind) : KindOfWord(kind == OwnKind::kDisputeFee ? Kind::kFee : Kind::kAdjustment) { own = kind; }

  Kind For(int64_t amount) const { return amount < 0 ? negative : positive; }
  // Whether a minus has done its work by choosing the kind.
  bool takes_the_sign() const { return positive != negative && negative != Kind::kAdjustment; }

  Kind positive;
  Kind negative;
  std::optional<OwnKind> own;
};

// The source's words, then Reckon's.
template <Named Enum, class Meaning = Enum>
class Words {
 public:
  explicit Words(std::string_view setting, const auto&... own) : setting_(setting) {
    (words_.insert(words_.end(), own.begin(), own.end()), ...);
    for (const auto name : NamesOf(Enum{})) words_.emplace_back(name, FromName<Enum>(name));
  }

  const Meaning* Find(std::string_view text) const {
    for (const auto& [word, meaning] : words_) {
      if (word.size() == text.size() && (word == text || SameIgnoringCase(word, text))) return &meaning;
    }
    // Apart, since it is slower and seldom needed.
    for (const auto& [word, meaning] : words_) {
      if (SameWords(text, word)) return &meaning;
    }
    return nullptr;
  }

  Meaning Read(std::string_view column, std::string_view text) const {
    if (const Meaning* meaning = Find(text)) return *meaning;
    if (const Meaning* meaning = Find(WithoutZeroFraction(text))) return *meaning;
    if (UnlessNull(text).empty()) {
      Refuse("{} is empty; if such rows are no records, like the further lines of an order, a filter leaves them out",
             column);
    }
    Refuse("{} {} is not one of {}; give its meaning under {}", column, Quoted(text), ListNames<Enum>(), setting_);
  }

 private:
  std::vector<std::pair<std::string, Meaning>> words_;
  std::string_view setting_;
};

void AddOnce(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

}  // namespace

class RowMapper::Binding {
 public:
  Binding(const RowMapping& mapping, Side side, absl::TimeZone zone, const Header& header)
      : mapping_(mapping),
        side_(side),
        has_debit_or_credit_(HasDebitOrCredit(mapping)),
        signed_(mapping.signed_amounts || has_debit_or_credit_),
        kinds_("kinds", mapping.own_kinds, mapping.kinds, mapping.kinds_by_sign),
        statuses_("statuses", mapping.statuses),
        times_(mapping, zone, header) {
    if (mapping.decimal_mark && mapping.decimal_mark != '.' && mapping.decimal_mark != ',') {
      throw UsageError("decimal_mark must be \".\" or \",\"");
    }
    for (size_t i = 0; i < kFieldCount; ++i) {
      fields_[i] = FieldReader(mapping, static_cast<Field>(i), header);
      used_[i] = fields_[i] || fields_[i].has_constant();
    }
  }

  const FieldReader& ReaderOf(Field field) const { return fields_[static_cast<size_t>(field)]; }
  std::string_view Text(Field field) const { return ReaderOf(field).Text(cells_); }
  const std::array<int64_t, kFieldCount>& figures() const { return figures_; }
  RowTimes& times() { return times_; }

  int64_t SignInTotal(Cells cells, int64_t figure) const {
    if (signed_ || figure < 0) return 1;
    const FieldReader& reader = ReaderOf(Field::kKind);
    const Column* column = reader.FirstFilledIn(cells);
    const KindOfWord* kind = kinds_.Find(column != nullptr ? column->In(cells) : reader.Text(cells));
    if (kind == nullptr) return 1;
    return kind->own == OwnKind::kReserveHold ? -1 : DirectionOf(kind->positive);
  }

  [[gnu::flatten]] RecordView& Map(Cells cells) {
    cells_ = cells;
    RecordView& record = record_;
    record.side = side_;
    record.line = 0;
    record.status = statuses_.Read(NameOf(Field::kStatus), Text(Field::kStatus));
    record.currency = currencies_.Read(NameOf(Field::kCurrency), Text(Field::kCurrency));
    ReadKindAndAmount(record);
    ReadCharges(record);
    record.occurred_at = times_.Time(cells);
    record.merchant_ref = Id(Field::kMerchantRef);
    record.channel_ref = Id(Field::kChannelRef);
    record.order_ref = Id(Field::kOrderRef);
    record.account = Id(Field::kAccount);
    record.method = Id(Field::kMethod);
    if (Uses(Field::kParty)) record.party = KeptText(FreeText(Field::kParty), kMaxReferenceBytes, party_room_);
    if (Uses(Field::kText)) record.text = KeptText(FreeText(Field::kText), kMaxTextBytes, text_room_);
    if (side_ == Side::kInternal) {
      ReadMerchantFields(record);
    } else {
      record.payout_batch = Id(Field::kPayoutBatch);
      record.settlement_only =
          record.purpose != Purpose::kNone || std::ranges::count(mapping_.settlement_only, record.kind) > 0;
    }
    CheckRecord(record);
    return record;
  }

 private:
  std::string_view NameOf(Field field) const { return ReaderOf(field).name(); }
  bool Uses(Field field) const { return used_[static_cast<size_t>(field)]; }
  std::string_view Id(Field field) const { return Uses(field) ? IdIn(Text(field)) : std::string_view(); }
  std::string_view FreeText(Field field) const { return UnlessPlaceholder(Text(field)); }

  int64_t& FigureOf(Field field) { return figures_[static_cast<size_t>(field)]; }

  // These add to the field's figure, and say whether there was an amount. Optionals would cost a tenth of a row's time.
  bool AddAmount(Field field, std::string_view column, std::string_view cell, const Currency& currency) {
    const auto text = UnlessPlaceholder(cell);
    if (text.empty()) return false;
    const int exponent = ExponentOf(field, mapping_, currency);
    FigureOf(field) = CheckedAdd(FigureOf(field), ReadAmount(column, text, currency, exponent, mapping_.decimal_mark));
    return true;
  }

  [[gnu::noinline]] bool AddParts(Field field, const Currency& currency) {
    bool any = false;
    for (const Column& column : ReaderOf(field).columns())
      any |= AddAmount(field, column.name, column.In(cells_), currency);
    return any;
  }

  bool ReadMoney(Field field, const Currency& currency) {
    if (!Uses(field)) return false;
    FigureOf(field) = 0;
    if (ReaderOf(field).is_summed() && AddParts(field, currency)) return true;
    return AddAmount(field, NameOf(field), Text(field), currency);
  }

  // The figure of the one that has an amount. Null if neither has.
  const int64_t* ReadEither(Field major, Field minor, const Currency& currency) {
    const bool has_major = ReadMoney(major, currency);
    if (!ReadMoney(minor, currency)) return has_major ? &FigureOf(major) : nullptr;
    if (has_major && FigureOf(major) != FigureOf(minor)) Refuse("{} and {} disagree", NameOf(major), NameOf(minor));
    return &FigureOf(minor);
  }

  [[gnu::noinline]] int64_t CreditLessDebit(const Currency& currency) {
    const bool has_debit = ReadMoney(Field::kDebit, currency);
    const bool has_credit = ReadMoney(Field::kCredit, currency);
    if (!has_debit && !has_credit) Refuse("{} and {} are both empty", NameOf(Field::kDebit), NameOf(Field::kCredit));
    const int64_t debit = FigureOf(Field::kDebit);
    const int64_t credit = FigureOf(Field::kCredit);
    if (debit != 0 && credit != 0)
      Refuse("{} and {} both have an amount", NameOf(Field::kDebit), NameOf(Field::kCredit));
    return credit - std::abs(debit);
  }

  int64_t WrittenAmount(const Currency& currency) {
    if (has_debit_or_credit_) return CreditLessDebit(currency);
    const int64_t* amount = ReadEither(Field::kAmount, Field::kAmountMinor, currency);
    if (amount == nullptr)
      Refuse("{} is empty", NameOf(ReaderOf(Field::kAmount) ? Field::kAmount : Field::kAmountMinor));
    return *amount;
  }

  void ReadKindAndAmount(RecordView& record) {
    const int64_t amount = WrittenAmount(record.currency);
    const auto word = Text(Field::kKind);
    const bool sign_only = signed_ && word.empty() && !ReaderOf(Field::kKind);
    const KindOfWord kind = sign_only ? KindOfWord(KindsBySign{}) : kinds_.Read(NameOf(Field::kKind), word);
    record.kind = kind.For(amount);
    record.amount_minor = signed_ ? DirectionOf(record.kind) * amount : amount;
    record.purpose = Purpose::kNone;
    if (kind.own) ReadOwnKind(*kind.own, record);
    if (record.amount_minor >= 0) return;
    if (!signed_ && kind.takes_the_sign()) {
      record.amount_minor = -amount;
      return;
    }
    if (record.kind == Kind::kAdjustment || (record.kind == Kind::kFee && signed_)) return;
    const auto written = FormatMoney(amount, record.currency);
    if (signed_) Refuse("the amount {} has the wrong sign for a {}", written, Name(record.kind));
    Refuse("the amount {} is negative; the kind gives the direction, unless signed_amounts is set", written);
  }

  // An adjustment has a sign of its own, which the word gives where the file has none.
  static void ReadOwnKind(OwnKind kind, RecordView& record) {
    record.purpose = kind == OwnKind::kDisputeFee ? Purpose::kDisputeFee : Purpose::kReserve;
    if (kind == OwnKind::kReserveHold) record.amount_minor = -std::abs(record.amount_minor);
    if (kind == OwnKind::kReserveRelease) record.amount_minor = std::abs(record.amount_minor);
  }

  void ReadCharges(RecordView& record) {
    record.fee_minor.reset();
    record.tax_minor.reset();
    record.net_minor.reset();
    const int64_t sign = mapping_.negative_fees ? -1 : 1;
    if (const int64_t* fee = ReadEither(Field::kFee, Field::kFeeMinor, record.currency)) record.fee_minor = sign * *fee;
    if (ReadMoney(Field::kTax, record.currency)) record.tax_minor = sign * FigureOf(Field::kTax);
    if (ReadMoney(Field::kNet, record.currency)) record.net_minor = FigureOf(Field::kNet);
    if (record.net_minor > 0 && !mapping_.signed_amounts) {
      const bool is_hold = record.purpose == Purpose::kReserve && record.amount_minor < 0;
      *record.net_minor *= is_hold ? -1 : DirectionOf(record.kind);
    }
  }

  void ReadMerchantFields(RecordView& record) {
    record.payment_id = Id(Field::kPaymentId);
    if (record.payment_id.empty()) Refuse("{} is empty", NameOf(Field::kPaymentId));
    record.tenant = Id(Field::kTenant);
    record.biz_type = Id(Field::kBizType);
    if (Uses(Field::kVersion)) record.version = times_.Version(cells_);
  }

  const RowMapping mapping_;
  Side side_;
  bool has_debit_or_credit_;
  // Money out comes as a negative amount.
  bool signed_;
  Words<Kind, KindOfWord> kinds_;
  Words<Status> statuses_;
  CurrencyReader currencies_;
  RowTimes times_;
  std::string party_room_;
  std::string text_room_;
  std::array<FieldReader, kFieldCount> fields_;
  // The field has a column or a constant.
  std::array<bool, kFieldCount> used_{};
  std::array<int64_t, kFieldCount> figures_{};
  Cells cells_;
  // Each row sets the same fields, and clearing the others costs as much as reading several.
  RecordView record_;
};

std::vector<std::string> RowMapper::ColumnsOf(const RowMapping& mapping) {
  std::vector<std::string> names;
  for (size_t i = 0; i < kFieldCount; ++i) {
    for (const std::string& name : ColumnNamesOf(mapping, static_cast<Field>(i))) AddOnce(names, name);
  }
  for (const auto& [name, values] : mapping.filter) AddOnce(names, name);
  return names;
}

std::vector<std::string> RowMapper::NamedColumns(const RowMapping& mapping) {
  std::vector<std::string> names;
  for (const auto& [field, source] : mapping.columns) {
    for (const std::string& name : source.columns) AddOnce(names, name);
  }
  for (const auto& [name, values] : mapping.filter) AddOnce(names, name);
  return names;
}

std::vector<std::vector<std::string>> RowMapper::NeededColumns(const RowMapping& mapping, Side side) {
  HeaderSearch::Needs needs;
  for (const std::string& name : NamedColumns(mapping)) needs.push_back({name});
  const auto need_one_of = [&](std::initializer_list<Field> fields) {
    std::vector<std::string> names;
    for (const Field field : fields) {
      if (mapping.columns.contains(field) || mapping.constants.contains(field)) return;
      names.emplace_back(Name(field));
    }
    needs.push_back(std::move(names));
  };
  if (side == Side::kInternal) need_one_of({Field::kPaymentId});
  if (!mapping.signed_amounts && !HasDebitOrCredit(mapping)) need_one_of({Field::kKind});
  need_one_of({Field::kMerchantRef, Field::kChannelRef});
  need_one_of({Field::kStatus});
  if (!HasDebitOrCredit(mapping)) need_one_of({Field::kAmount, Field::kAmountMinor});
  need_one_of({Field::kCurrency});
  need_one_of({Field::kTime, Field::kDate});
  return needs;
}

RowMapper::RowMapper(const RowMapping& mapping, Side side, absl::TimeZone zone, std::span<const std::string> header) {
  const std::vector<std::string_view> cells(header.begin(), header.end());
  HeaderSearch search(NeededColumns(mapping, side));
  if (!search.IsHeader(cells, 1)) search.GiveUp();
  binding_ = std::make_unique<Binding>(mapping, side, zone, Header(cells));
}

RowMapper::~RowMapper() = default;

RecordView& RowMapper::Map(Cells cells) { return binding_->Map(cells); }

std::string_view RowMapper::Text(Field field) const { return UnlessNull(binding_->Text(field)); }

const std::array<int64_t, kFieldCount>& RowMapper::figures() const { return binding_->figures(); }

int64_t RowMapper::SignInTotal(Cells cells, int64_t figure) const { return binding_->SignInTotal(cells, figure); }

void RowMapper::SettleDateOrder(DateOrder order) { binding_->times().Settle(order); }

const FieldReader& RowMapper::ReaderOf(Field field) const { return binding_->ReaderOf(field); }

}  // namespace reckon::statements
