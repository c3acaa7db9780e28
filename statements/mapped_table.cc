#include "statements/mapped_table.h"

#include <utility>

#include "statements/amounts.h"
#include "statements/record_checks.h"

namespace reckon::statements {
namespace {

// 1001.0 is how a data frame writes 1001 in a column that has gaps. As a reference, it would match nothing.
void RefuseIfFloat(std::string_view id) {
  if (id.ends_with(".0") && IsDigits(id.substr(0, id.size() - 2))) {
    Refuse(
        "the id {0} may have been turned into a number; export that column as text, or write =\"{1}\" if that is the "
        "id",
        Quoted(id), id);
  }
}

std::vector<Column> ColumnsWithOpenDates(const RowMapping& mapping, const RowMapper& mapper) {
  std::vector<Column> columns;
  if (!mapping.time_format.empty()) return columns;
  for (const Field field : kTimeFields) {
    const auto& own = mapper.ReaderOf(field).columns();
    columns.insert(columns.end(), own.begin(), own.end());
  }
  return columns;
}

}  // namespace

MappedTable::MappedTable(const Header& header, Side side, Reading& reading, MappedRowHooks hooks)
    : reading_(reading),
      mapping_(reading.options().mapping),
      header_(header),
      hooks_(std::move(hooks)),
      mapper_(mapping_.row, side, reading.zone(), header.names()),
      filter_(mapping_.row.filter, header),
      sums_(mapping_.row, mapper_),
      date_order_(ColumnsWithOpenDates(mapping_.row, mapper_)),
      has_debits_(static_cast<bool>(mapper_.ReaderOf(Field::kDebit))) {
  // A channel's file stands as it was issued: nobody may mend it.
  if (side == Side::kChannel) return;
  for (const Field field : kIdFields) {
    if (const FieldReader& id = mapper_.ReaderOf(field)) own_ids_.push_back(&id);
  }
}

bool MappedTable::IsTotals(Cells cells) const {
  // A party or a product may be called Total too.
  const bool has_time = std::ranges::any_of(std::array{Field::kTime, Field::kDate}, [&](Field field) {
    const Column* column = mapper_.ReaderOf(field).FirstFilledIn(cells);
    return column != nullptr && column->In(cells).data() != FirstFilled(cells).data() &&
           std::ranges::any_of(column->In(cells), IsDigit);
  });
  return !has_time && IsTotalsRow(cells);
}

void MappedTable::ReadRow(Cells cells, RowRole role) {
  if (role == RowRole::kNote) return reading_.CountFiltered();
  if (ended_) Refuse("a row follows the footer");
  if (role == RowRole::kNotYetRecord) return CountFiltered(cells);
  date_order_.Observe(cells);
  if (held_ && date_order_.has_evidence()) ReleaseHeldRows();
  if (!filter_.Passes(cells)) return LeaveOut(cells);
  if (held_) return held_->Add(reading_.position().line, cells);
  MapOrHold(cells);
}

void MappedTable::LeaveOut(Cells cells) {
  if (IsTotals(cells)) return KeepTotals(cells);
  CountFiltered(cells);
  filter_left_out_ = true;
  if (mapped_rows_ == 0) filter_.NoteMiss(cells);
}

void MappedTable::CountFiltered(Cells cells) {
  ++filtered_rows_;
  reading_.CountFiltered();
  sums_.AddFiltered(cells);
}

void MappedTable::MapOrHold(Cells cells) {
  RecordView* record = nullptr;
  try {
    record = &mapper_.Map(cells);
  } catch (const OpenDateOrder&) {
    if (!date_order_.has_evidence()) return held_.emplace().Add(reading_.position().line, cells);
    mapper_.SettleDateOrder(date_order_.Rely());
    record = &mapper_.Map(cells);
  } catch (const InputRefused&) {
    if (!IsTotals(cells)) throw;
    return KeepTotals(cells);
  }
  Emit(cells, *record);
}

void MappedTable::Emit(Cells cells, RecordView& record) {
  for (const FieldReader* id : own_ids_) {
    const Column* column = id->is_plain() ? id->columns().data() : id->FirstFilledIn(cells);
    if (column != nullptr) RefuseIfFloat(column->In(cells));
  }
  if (has_debits_ && !hooks_.reads_signs) CheckSignOfDebit();
  if (mapping_.footer) TallyForFooter(record);
  ++mapped_rows_;
  sums_.AddMapped(cells, record);
  if (hooks_.visit) hooks_.visit(record, mapper_);
  reading_.EmitMapped(record);
}

// Without evidence, the first of them is refused as ambiguous.
void MappedTable::ReleaseHeldRows() {
  if (!held_) return;
  HeldRows held = *std::exchange(held_, std::nullopt);
  const bool settled = date_order_.has_evidence();
  if (settled) mapper_.SettleDateOrder(date_order_.Rely());
  const Position reached = reading_.position();
  std::move(held).Release([&](uint32_t line, Cells cells) {
    reading_.position() = {.line = line};
    settled ? MapOrHold(cells) : Emit(cells, mapper_.Map(cells));
  });
  reading_.position() = reached;
}

// Among debits that are written positive, a negative one is money that comes back. Nothing says which the file means.
void MappedTable::CheckSignOfDebit() {
  const int64_t debit = mapper_.figures()[static_cast<size_t>(Field::kDebit)];
  debits_are_negative_ |= debit < 0;
  debits_are_positive_ |= debit > 0;
  if (debits_are_negative_ && debits_are_positive_) {
    Refuse("{} has both positive and negative amounts, so some may be money that came back; put those under credit",
           mapper_.ReaderOf(Field::kDebit).name());
  }
}

void MappedTable::KeepTotals(Cells cells) {
  // Enough for one of each currency.
  constexpr size_t kMostTotalsRows = 200;
  if (totals_.size() == kMostTotalsRows) Refuse("the file has more than {} rows of totals", kMostTotalsRows);
  totals_.push_back({reading_.position().line, {cells.begin(), cells.end()}});
}

void MappedTable::CheckTotalsRows() {
  const Position reached = reading_.position();
  for (const TotalsRow& row : totals_) {
    reading_.position() = {.line = row.line};
    if (!sums_.Check(std::vector<std::string_view>(row.cells.begin(), row.cells.end()), reading_)) {
      Refuse(
          "this is a row of totals without a figure in a column of amounts; remove it, or describe it as the footer");
    }
  }
  reading_.position() = reached;
}

void MappedTable::TallyForFooter(const RecordView& record) {
  const bool summed = mapping_.footer->amount_cell != 0 || mapping_.footer->fee_cell != 0;
  if (summed && mapped_rows_ > 0 && record.currency.exponent() != currency_.exponent()) {
    Refuse("one footer cannot add up {} and {}", currency_.code(), record.currency.code());
  }
  currency_ = record.currency;
  const auto& figures = mapper_.figures();
  const int64_t amount = figures[static_cast<size_t>(Field::kAmount)];
  const int64_t written = amount != 0 ? amount : figures[static_cast<size_t>(Field::kAmountMinor)];
  amounts_ = CheckedAdd(amounts_, HasDebitOrCredit(mapping_.row) ? record.signed_amount_minor() : written);
  fees_ = CheckedAdd(fees_, record.fee_minor.value_or(0) * (mapping_.row.negative_fees ? -1 : 1));
}

void MappedTable::ReadFooter(Cells cells) {
  ReleaseHeldRows();
  const auto& footer = *mapping_.footer;
  const auto check = [&](std::string_view name, size_t cell, int64_t found, int exponent) {
    const auto text = Column{"", cell - 1}.In(cells);
    reading_.CheckTotal(name, ReadAmount(name, text, currency_, exponent, mapping_.row.decimal_mark), found, exponent);
  };
  // The footer speaks of the whole file, so the filtered rows count.
  const auto check_sum = [&](std::string_view name, size_t cell, int64_t mapped, Field major, Field minor) {
    const Field field = mapper_.ReaderOf(major) || major == Field::kCredit ? major : minor;
    const int exponent = mapped_rows_ > 0 ? ExponentOf(field, mapping_.row, currency_) : sums_.ExponentOfRows(field);
    int64_t filtered = 0;
    if (filtered_rows_ > 0) {
      if (exponent != sums_.ExponentOfRows(field)) Refuse("one footer cannot add up currencies of unlike decimals");
      filtered = sums_.FilteredSum(field, exponent);
      if (field == Field::kCredit) filtered -= std::abs(sums_.FilteredSum(Field::kDebit, exponent));
    }
    check(name, cell, CheckedAdd(mapped, filtered), exponent);
  };
  if (footer.count_cell != 0) check("the footer's count", footer.count_cell, mapped_rows_ + filtered_rows_, 0);
  if (footer.amount_cell != 0) {
    const Field amount = HasDebitOrCredit(mapping_.row) ? Field::kCredit : Field::kAmount;
    check_sum("the footer's amount", footer.amount_cell, amounts_, amount, Field::kAmountMinor);
  }
  if (footer.fee_cell != 0) check_sum("the footer's fee", footer.fee_cell, fees_, Field::kFee, Field::kFeeMinor);
  ended_ = true;
}

void MappedTable::Finish() {
  ReleaseHeldRows();
  if (mapping_.footer && !ended_) {
    Refuse("the file is cut: no footer opens with {}", Quoted(mapping_.footer->starts_with));
  }
  CheckTotalsRows();
  if (mapped_rows_ == 0 && filter_left_out_ && reading_.result().control_totals != ControlTotals::kMismatch) {
    throw NothingPassed(fmt::format("line {}: the filter leaves out all {} rows: {}", reading_.position().line,
                                    filtered_rows_, filter_.Misses()),
                        filtered_rows_);
  }
}

}  // namespace reckon::statements
