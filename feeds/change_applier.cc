#include "feeds/change_applier.h"

#include <algorithm>
#include <functional>

#include "domain/errors.h"

namespace reckon::feeds {
namespace {

using statements::Field;
using statements::Refuse;

bool IsEmptyOrZero(std::string_view text) { return text.find_first_not_of("0.") == text.npos; }

}  // namespace

void ChangeApplier::Apply(ChangeEvent& event, std::string_view key, const Ranker& rank, uint32_t item,
                          Delivery& delivery) {
  if (event.type == ChangeEvent::kTruncate) {
    Refuse("the table was truncated; its records are kept, since dropping them would turn each into a lost order");
  }
  if (event.rows.empty()) Refuse("the message has no rows under data; the database needs binlog_format = ROW");
  for (ChangeEvent::Images& images : event.rows) {
    Delivery::Fault fault{item};
    try {
      decoder_.MakePlain(images.before);
      decoder_.MakePlain(images.after);
      if (event.before_may_be_filled_in && IsFilledIn(images.before)) KeepOnlyKey(images.before, key);
      ApplyRow(event, images, key, rank, fault, delivery);
    } catch (const InputRefused& error) {
      fault.cause = error.what();
      delivery.Refuse(std::move(fault));
    }
  }
}

void ChangeApplier::WithdrawByKey(std::string_view key, Delivery& delivery) {
  Json columns = decoder_.DecodeKey(key);
  decoder_.MakePlain(columns);
  const TableRow row = RowOf(columns);
  old_row_.Look(row);
  delivery.Withdraw(old_row_.PaymentId());
}

// The event does not say so. But a real payment has an amount, and is not of the first day of 1970.
bool ChangeApplier::IsFilledIn(const Json& image) {
  if (image.type != Json::kObject) return false;
  const TableRow row = RowOf(image);
  old_row_.Look(row);
  const auto any_cell = [&](Field field, auto test) {
    return std::ranges::any_of(old_row_.ColumnsOf(field),
                               [&](const auto& column) { return test(column.In(row.cells)); });
  };
  const auto has_amount = [&](Field field) { return any_cell(field, std::not_fn(IsEmptyOrZero)); };
  // Of several columns, one may well hold 1970 for a time that has not come.
  const auto is_of_1970 = [&](Field field) {
    return any_cell(field, [](std::string_view cell) { return cell.starts_with("1970-01-01"); }) &&
           !any_cell(field, std::not_fn(statements::IsNoTime));
  };
  constexpr std::array kAmounts = {Field::kAmount, Field::kAmountMinor, Field::kDebit, Field::kCredit};
  return std::ranges::none_of(kAmounts, has_amount) || is_of_1970(Field::kTime) || is_of_1970(Field::kDate);
}

void ChangeApplier::KeepOnlyKey(Json& image, std::string_view key) {
  const auto key_columns = decoder_.KeyColumns(key);
  const statements::Column id = old_row_.ColumnOf(Field::kPaymentId);
  for (size_t i = 0; i < image.items.size(); ++i) {
    Json& column = image.items[i];
    if (std::ranges::count(key_columns, column.key) != 0) continue;
    if (i == id.index) {
      if (!IsEmptyOrZero(column.text)) continue;
      Refuse("the deletion does not show {}, which is not in the primary key; the table needs REPLICA IDENTITY FULL",
             id.name);
    }
    if (key_columns.empty() && config_.mapping.filter.contains(column.key) && !IsEmptyOrZero(column.text)) {
      Refuse("without the message's key, {} may be only the column's default; rewind the feed", column.key);
    }
    column.text.clear();
  }
}

bool ChangeApplier::FilterIsInKey(std::string_view key) const {
  const auto columns = decoder_.KeyColumns(key);
  const std::vector<std::string_view> names(columns.begin(), columns.end());
  const statements::Header header(names);
  return std::ranges::all_of(config_.mapping.filter, [&](const auto& test) { return header.Has(test.first); });
}

std::optional<RecordView> ChangeApplier::OldRecord() {
  try {
    return old_row_.Record();
  } catch (const InputRefused&) {
    return std::nullopt;  // It only helps to order the change.
  }
}

void ChangeApplier::ApplyRow(const ChangeEvent& event, const ChangeEvent::Images& images, std::string_view key,
                             const Ranker& rank, Delivery::Fault& fault, Delivery& delivery) {
  const bool deletion = event.type == ChangeEvent::kDelete;
  const bool has_old = deletion || images.before.type != Json::kNull;
  const TableRow before = has_old ? RowOf(images.before) : TableRow();
  const TableRow after = deletion ? TableRow() : RowOf(images.after);
  if (has_old) old_row_.Look(before);
  if (!deletion) new_row_.Look(after);
  const bool knows_old_owner = has_old && old_row_.CanTellOwner();
  const bool was_ours = knows_old_owner && old_row_.IsOurs();
  const bool may_have_been_ours = was_ours || (!knows_old_owner && (has_old || event.type != ChangeEvent::kInsert));
  const bool is_ours = !deletion && new_row_.IsOurs();
  if (!is_ours && !may_have_been_ours) return;
  // A change of the key comes as a deletion and an insert, so this row was never ours, though one of ours may share its
  // id.
  if (!is_ours && !has_old && FilterIsInKey(key)) return;

  const bool numbered = (deletion ? old_row_ : new_row_).HasVersionColumn();
  RowChange change{.rank = numbered ? ChangeRank() : rank()};
  std::optional<RecordView> old_record;
  // PostgreSQL's events tell a replay by their sequence.
  if (!numbered && !event.before_may_be_filled_in) {
    const bool hidden = was_ours && old_row_.HasDeletedColumn() && old_row_.IsSoftDeleted();
    change.was_absent = !may_have_been_ours || hidden;
    if (was_ours && !hidden) old_record = OldRecord();
    if (old_record) change.before = &*old_record;
  }

  // A deletion is stored even for a record that has not come yet, but only where the record is surely ours.
  const auto remove = [&](std::string_view id, std::optional<int64_t> version, bool surely_ours) {
    if (!numbered) return delivery.Delete(id, change, surely_ours);
    if (surely_ours && version) return delivery.Delete(id, version);
    // With nothing to order it by, a replayed deletion would remove a row that was made again since.
    if (version || !event.replayed) delivery.Withdraw(id, version);
  };
  if (has_old && may_have_been_ours && (deletion || old_row_.PaymentId() != new_row_.PaymentId())) {
    remove(old_row_.PaymentId(), old_row_.Version(), was_ours);
    change = {.rank = change.rank, .was_absent = true};
  }
  if (deletion) return;

  const std::string_view id = new_row_.PaymentId();
  fault.subject = id;
  fault.version = numbered ? new_row_.Version().value_or(0) : change.rank.latest;
  if (!is_ours || new_row_.IsSoftDeleted()) return remove(id, fault.version, is_ours || was_ours);
  RecordView record = new_row_.Record();
  if (!numbered) return delivery.Put(fault.item, record, new_row_.UsedPart(), change);
  record.version = fault.version;
  delivery.Put(fault.item, record, new_row_.UsedPart());
}

}  // namespace reckon::feeds
