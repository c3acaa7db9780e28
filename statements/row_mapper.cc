#include "statements/row_mapper.h"

#include <array>
#include <utility>

#include "statements/amounts.h"
#include "statements/header.h"
#include "statements/record_checks.h"
#include "statements/times.h"

namespace reckon::statements {
namespace {

constexpr size_t kFields = NamesOf(Field{}).size();

std::string ColumnName(const RowMapping& mapping, Field field) {
  const auto named = mapping.columns.find(field);
  return named != mapping.columns.end() ? named->second.columns.front() : std::string(Name(field));
}

// A field's own name does not claim a column that the mapping gives to another field.
bool HasColumn(const RowMapping& mapping, Field field) {
  if (mapping.columns.contains(field)) return true;
  const auto takes_its_name = [&](const auto& entry) {
    return SameIgnoringCase(entry.second.columns.front(), Name(field));
  };
  return !mapping.constants.contains(field) && std::ranges::none_of(mapping.columns, takes_its_name);
}

// The source's words, then Reckon's.
template <Named Enum>
class Words {
 public:
  Words(const std::map<std::string, Enum>& own, std::string_view setting)
      : words_(own.begin(), own.end()), setting_(setting) {
    for (const auto name : NamesOf(Enum{})) words_.emplace_back(name, FromName<Enum>(name));
  }

  Enum Read(std::string_view column, std::string_view text) const {
    for (const auto& [word, value] : words_) {
      if (SameIgnoringCase(word, text)) return value;
    }
    Refuse("{} {} is not one of {}; give its meaning under {}", column, Quoted(text), ListNames<Enum>(), setting_);
  }

 private:
  std::vector<std::pair<std::string, Enum>> words_;
  std::string_view setting_;
};

}  // namespace

class RowMapper::Binding {
 public:
  Binding(const RowMapping& mapping, Side side, absl::TimeZone zone, const Header& header)
      : mapping_(mapping),
        side_(side),
        kinds_(mapping.kinds, "kinds"),
        statuses_(mapping.statuses, "statuses"),
        times_(zone, mapping.time_format) {
    if (mapping.decimal_mark && mapping.decimal_mark != '.' && mapping.decimal_mark != ',') {
      throw UsageError("decimal_mark must be \".\" or \",\"");
    }
    for (size_t i = 0; i < kFields; ++i) {
      const auto field = static_cast<Field>(i);
      const auto name = ColumnName(mapping, field);
      columns_[i] = HasColumn(mapping, field) ? header.Find(name) : Column{name};
    }
    for (const auto& [field, text] : mapping_.constants) constants_[static_cast<size_t>(field)] = text;
  }

  const Column& ColumnOf(Field field) const { return columns_[static_cast<size_t>(field)]; }

  [[gnu::flatten]] RecordView& Map(Cells cells) {
    cells_ = cells;
    RecordView& record = record_;
    record.side = side_;
    record.line = 0;
    record.status = statuses_.Read(NameOf(Field::kStatus), Text(Field::kStatus));
    record.currency = ReadCurrency(NameOf(Field::kCurrency), Text(Field::kCurrency));
    ReadKindAndAmount(record);
    ReadCharges(record);
    record.occurred_at = ReadTime();
    record.merchant_ref = Id(Field::kMerchantRef);
    record.channel_ref = Id(Field::kChannelRef);
    record.order_ref = Id(Field::kOrderRef);
    record.account = Id(Field::kAccount);
    record.method = Id(Field::kMethod);
    if (side_ == Side::kInternal) {
      ReadMerchantFields(record);
    } else {
      record.payout_batch = Id(Field::kPayoutBatch);
      record.settlement_only = std::ranges::count(mapping_.settlement_only, record.kind) > 0;
    }
    CheckRecord(record);
    return record;
  }

 private:
  std::string_view NameOf(Field field) const { return ColumnOf(field).name; }

  std::string_view Text(Field field) const {
    const auto text = ColumnOf(field).In(cells_);
    return text.empty() ? constants_[static_cast<size_t>(field)] : text;
  }

  std::string_view Optional(Field field) const { return UnlessNull(Text(field)); }
  std::string_view Id(Field field) const { return IdIn(Text(field)); }

  std::optional<int64_t> Money(Field field, Currency currency, Units units) const {
    const auto text = Optional(field);
    if (text.empty()) return std::nullopt;
    const int exponent = units == Units::kMinor ? 0 : currency.exponent();
    return ReadAmount(NameOf(field), text, currency, exponent, mapping_.decimal_mark);
  }

  std::optional<int64_t> EitherMoney(Field field, Field minor_field, Currency currency) const {
    const auto money = Money(field, currency, mapping_.units);
    const auto minor = Money(minor_field, currency, Units::kMinor);
    if (money && minor && money != minor) Refuse("{} and {} disagree", NameOf(field), NameOf(minor_field));
    return money ? money : minor;
  }

  void ReadKindAndAmount(RecordView& record) const {
    const auto amount = EitherMoney(Field::kAmount, Field::kAmountMinor, record.currency);
    if (!amount) Refuse("{} is empty", NameOf(ColumnOf(Field::kAmount) ? Field::kAmount : Field::kAmountMinor));
    const auto kind = Text(Field::kKind);
    if (mapping_.signed_amounts && kind.empty() && !ColumnOf(Field::kKind)) {
      record.kind = *amount < 0 ? Kind::kRefund : Kind::kPayment;
    } else {
      record.kind = kinds_.Read(NameOf(Field::kKind), kind);
    }
    record.amount_minor = mapping_.signed_amounts ? DirectionOf(record.kind) * *amount : *amount;
    const bool may_go_back = record.kind == Kind::kAdjustment || (record.kind == Kind::kFee && mapping_.signed_amounts);
    if (record.amount_minor >= 0 || may_go_back) return;
    const auto written = FormatMoney(*amount, record.currency);
    if (mapping_.signed_amounts) Refuse("the amount {} has the wrong sign for a {}", written, Name(record.kind));
    Refuse("the amount {} is negative; the kind gives the direction, unless signed_amounts is set", written);
  }

  void ReadCharges(RecordView& record) const {
    record.fee_minor = EitherMoney(Field::kFee, Field::kFeeMinor, record.currency);
    record.tax_minor = Money(Field::kTax, record.currency, mapping_.units);
    record.net_minor = Money(Field::kNet, record.currency, mapping_.units);
    if (mapping_.negative_fees && record.fee_minor) record.fee_minor = -*record.fee_minor;
    if (mapping_.negative_fees && record.tax_minor) record.tax_minor = -*record.tax_minor;
    if (record.net_minor > 0 && !mapping_.signed_amounts) *record.net_minor *= DirectionOf(record.kind);
  }

  Instant ReadTime() {
    const auto time = Text(Field::kTime);
    const auto date = Text(Field::kDate);
    constexpr size_t kHourAndColon = 3;
    if (time.empty() && !date.empty()) return times_.Read(NameOf(Field::kDate), date);
    const bool clock_only = !date.empty() && (Contains(time.substr(0, kHourAndColon), ":") || time.size() == 6);
    if (!clock_only) return times_.Read(NameOf(Field::kTime), time);
    date_and_time_.assign(date).append(" ").append(time);
    return times_.Read(NameOf(Field::kTime), date_and_time_);
  }

  void ReadMerchantFields(RecordView& record) const {
    record.payment_id = Id(Field::kPaymentId);
    if (record.payment_id.empty()) Refuse("{} is empty", NameOf(Field::kPaymentId));
    record.tenant = Id(Field::kTenant);
    record.biz_type = Id(Field::kBizType);
    record.version.reset();
    if (const auto version = Optional(Field::kVersion); !version.empty()) {
      record.version = ParseDecimal(version, 0);
      if (record.version < 0) Refuse("{} {} is not a whole number", NameOf(Field::kVersion), Quoted(version));
    }
  }

  const RowMapping mapping_;
  Side side_;
  Words<Kind> kinds_;
  Words<Status> statuses_;
  TimeReader times_;
  std::array<Column, kFields> columns_;
  std::array<std::string_view, kFields> constants_;
  Cells cells_;
  // Each row sets the same fields, and clearing the others costs as much as reading several.
  RecordView record_;
  std::string date_and_time_;
};

std::vector<std::string> RowMapper::ColumnsOf(const RowMapping& mapping) {
  std::vector<std::string> names;
  for (size_t i = 0; i < kFields; ++i) {
    const auto field = static_cast<Field>(i);
    auto name = ColumnName(mapping, field);
    if (HasColumn(mapping, field) && std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return names;
}

std::vector<std::vector<std::string>> RowMapper::NeededColumns(const RowMapping& mapping, Side side) {
  HeaderSearch::Needs needs;
  for (const auto& [field, source] : mapping.columns) needs.push_back({source.columns.front()});
  const auto need_one_of = [&](std::initializer_list<Field> fields) {
    std::vector<std::string> names;
    for (const Field field : fields) {
      if (mapping.columns.contains(field) || mapping.constants.contains(field)) return;
      names.emplace_back(Name(field));
    }
    needs.push_back(std::move(names));
  };
  if (side == Side::kInternal) need_one_of({Field::kPaymentId});
  if (!mapping.signed_amounts) need_one_of({Field::kKind});
  need_one_of({Field::kMerchantRef, Field::kChannelRef});
  need_one_of({Field::kStatus});
  need_one_of({Field::kAmount, Field::kAmountMinor});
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

std::optional<size_t> RowMapper::IndexOf(Field field) const {
  const auto& column = binding_->ColumnOf(field);
  return column ? std::optional(column.index) : std::nullopt;
}

}  // namespace reckon::statements
