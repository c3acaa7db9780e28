#pragma once

#include <functional>

#include "feeds/delivery.h"
#include "feeds/rows.h"
#include "feeds/source.h"
#include "store/sources/clock_column.h"

namespace reckon::feeds {

// The merchant's server, and what a `mysql` or `postgresql` feed reads of its table.
struct Replica {
  // A copy of a row, kept as evidence: even one that reads well may turn out to contradict a stored record.
  struct KeptRow {
    explicit KeptRow(const store::FeedRow& row)
        : changed(row.changed), key(row.key), values(row.values.begin(), row.values.end()) {}

    std::string changed;
    std::optional<std::string> key;
    std::vector<std::string> values;
  };

  // Gets each row twice: as it was read, and with its columns' names for a RowReader.
  using RowVisitor = std::function<void(const store::FeedRow& read, const TableRow& named)>;

  struct Horizon {
    // The server has all writes up to this time. Empty if nothing shows that.
    std::optional<Instant> at;
    std::string problem;
  };

  Replica(const FeedConfig& config, const KeepGoing& keep_going);

  Horizon FindHorizon() const;
  void ForEachRow(const store::FeedRowFilter& filter, const RowVisitor& visit) const;
  Evidence EvidenceOf(const KeptRow& row) const;
  // A row that last changed before this value cannot belong to any day that the channel reconciles.
  std::string FirstChangeToRead(const MatchRules& rules) const;
  // Null if the field is a constant, or has no column.
  const store::SourceColumn* ColumnOf(statements::Field field) const;

  const TableFeed& from;
  std::unique_ptr<store::SourceServer> server;
  store::SourceTable table;
  store::ClockColumn changes;
  std::optional<store::ClockColumn> heartbeat;

 private:
  absl::TimeZone zone_;
  RowReader mapping_;
  store::FeedColumns selected_;
  // Of `selected_.values`.
  std::vector<std::string> names_;
};

// Delivers the row as its record's present state. One that cannot be read becomes a fault of the delivery.
void DeliverPresentRow(RowReader& reader, const TableRow& row, uint32_t item, Delivery& delivery);

}  // namespace reckon::feeds
