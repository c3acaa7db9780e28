#include "feeds/replica.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

namespace reckon::feeds {

using statements::Field;
using store::SourceColumn;

namespace {

std::unique_ptr<store::SourceServer> Connect(const TableFeed& from, const KeepGoing& keep_going) {
  if (const auto* settings = std::get_if<mysql::Settings>(&from.server)) return store::ConnectToSource(*settings);
  return store::ConnectToSource(std::get<postgres::Settings>(from.server), keep_going);
}

}  // namespace

Replica::Replica(const FeedConfig& config, const KeepGoing& keep_going)
    : from(std::get<TableFeed>(config.from)),
      server(Connect(from, keep_going)),
      table(server->Describe(from.changes.table)),
      changes(table, from.changes.column, config.zone),
      zone_(config.zone),
      mapping_(config) {
  if (from.heartbeat) heartbeat.emplace(server->Describe(from.heartbeat->table), from.heartbeat->column, config.zone);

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

  // In MySQL an index on the changed column ends in the primary key, so pages in that order need no sorting.
  const auto& columns = table.columns();
  const bool simple_key = std::ranges::count_if(columns, &SourceColumn::in_primary_key) == 1;
  selected_ = {.changed = changes.column(),
               .key = simple_key ? *std::ranges::find_if(columns, &SourceColumn::in_primary_key) : *id,
               .values = Pluck(names_, [&](const std::string& name) { return table.Column(name); })};
}

// A replica's clock runs on when its replication stops, so only the writes that it holds prove how far it has come.
Replica::Horizon Replica::FindHorizon() const {
  if (changes.HasBlanks(*server)) {
    return {.problem = fmt::format("some rows have no {}, so they cannot be found", from.changes.column)};
  }
  auto latest = changes.Latest(*server);
  if (heartbeat) latest = std::max(latest, heartbeat->Latest(*server));
  const Instant now = server->Now();
  if (latest > now + kClockSkew) {
    return {.problem = fmt::format("a row was written at {}, which is in the future; check the setting timezone",
                                   FormatInstant(*latest, zone_))};
  }
  const auto last_write = std::min(latest, std::optional(now));
  if (!from.primary) return {last_write};
  if (!server->LooksLikeReplica(table)) return {now};
  return {last_write, "primary is set, but the server is a replica, or is read-only like a replica"};
}

void Replica::ForEachRow(const store::FeedRowFilter& filter, const RowVisitor& visit) const {
  TableRow named{.names = {names_.begin(), names_.end()}};
  server->ForEachRow(table, selected_, filter, [&](const store::FeedRow& read) {
    named.cells.assign(read.values.begin(), read.values.end());
    visit(read, named);
  });
}

Evidence Replica::EvidenceOf(const KeptRow& row) const {
  Evidence evidence{fmt::format("{} {} as of {}", selected_.key.name, row.key.value_or(""), row.changed)};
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
