#include "feeds/mysql_replica.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

namespace reckon::feeds {

using statements::Field;
using store::SourceColumn;

Replica::Replica(const FeedConfig& config)
    : from(std::get<MysqlFeed>(config.from)),
      db(store::Connect(from.server)),
      table(*db, from.changes.table),
      changes(table, from.changes.column, config.zone),
      mapping_(config) {
  store::ForbidWrites(*db);
  if (from.heartbeat) {
    heartbeat.emplace(store::SourceTable(*db, from.heartbeat->table), from.heartbeat->column, config.zone);
  }

  // Each of these throws if the table lacks a column that the settings name.
  for (const std::string& name : statements::RowMapper::NamedColumns(config.mapping)) table.Column(name);
  if (!config.deleted_column.empty()) table.Column(config.deleted_column);
  TableRow header;
  for (const SourceColumn& column : table.columns()) header.names.emplace_back(column.name);
  mapping_.Look(header);
  names_ = mapping_.UsedColumns();
  const SourceColumn* id = ColumnOf(Field::kPaymentId);
  if (id == nullptr) {
    throw UsageError(
        fmt::format("the table {} has no column {}", from.changes.table, mapping_.ColumnOf(Field::kPaymentId).name));
  }

  // An index on the changed column ends in the primary key, so pages in that order need no sorting.
  const auto& columns = table.columns();
  const bool simple_key = std::ranges::count_if(columns, &SourceColumn::in_primary_key) == 1;
  selected_ = {.changed = changes.column(),
               .key = simple_key ? *std::ranges::find_if(columns, &SourceColumn::in_primary_key) : *id,
               .values = Pluck(names_, [&](const std::string& name) { return table.Column(name); })};
}

void Replica::ForEachRow(const store::FeedRowFilter& filter, const RowVisitor& visit) const {
  TableRow named{.names = {names_.begin(), names_.end()}};
  store::ForEachFeedRow(*db, table, selected_, filter, [&](const store::FeedRow& read) {
    named.cells.assign(read.values.begin(), read.values.end());
    visit(read, named);
  });
}

Evidence Replica::EvidenceOf(const KeptRow& row) const {
  Evidence evidence{fmt::format("{} {} as of {}", selected_.key.name, row.key, row.changed)};
  for (size_t i = 0; i < names_.size(); ++i) {
    evidence.content += fmt::format("{}\t{}\n", absl::Utf8SafeCEscape(names_[i]), absl::Utf8SafeCEscape(row.values[i]));
  }
  return evidence;
}

std::string Replica::FirstChangeToRead(const MatchRules& rules) const {
  return changes.LowestFrom(SpanOf(rules.start_date - rules.lookback_days, rules.zone).begin);
}

const SourceColumn* Replica::ColumnOf(Field field) const {
  const statements::Column column = mapping_.ColumnOf(field);
  return column ? &table.columns()[column.index] : nullptr;
}

void DeliverPresentRow(RowReader& reader, const TableRow& row, uint32_t item, Delivery& delivery) {
  std::string_view id;
  try {
    reader.Look(row);
    const bool ours = reader.IsOurs() && !reader.IsSoftDeleted();
    if (!ours && !reader.HasPaymentId()) return;
    id = reader.PaymentId();
    if (ours) {
      delivery.PutPresent(item, reader.Record(), reader.UsedPart());
    } else {
      delivery.Withdraw(id);
    }
  } catch (const InputRefused& error) {
    delivery.Refuse({item, error.what(), std::string(id)});
  }
}

}  // namespace reckon::feeds
