#pragma once

#include "store/sources/server.h"

namespace reckon::store {

// A column that is set to the present time whenever its row is written.
class ClockColumn {
 public:
  // `zone` is the one in which local times are read. Throws UsageError unless the column holds times.
  ClockColumn(SourceTable table, const std::string& name, absl::TimeZone zone);

  const SourceColumn& column() const { return column_; }
  // The lowest value that a write at or after `instant` can have, given that clocks go back when summer time ends.
  std::string LowestFrom(Instant instant) const;
  // Empty for an empty table. A local time that occurs twice is taken as the earlier one.
  std::optional<Instant> Earliest(SourceServer& server) const { return Read(server, Extreme::kLowest); }
  std::optional<Instant> Latest(SourceServer& server) const { return Read(server, Extreme::kHighest); }
  // Whether any row has no time in it. Such a row could change without being noticed.
  bool HasBlanks(SourceServer& server) const { return server.HasBlankTimes(table_, column_); }

 private:
  std::optional<Instant> Read(SourceServer& server, Extreme extreme) const;

  SourceTable table_;
  SourceColumn column_;
  absl::TimeZone zone_;
};

}  // namespace reckon::store
