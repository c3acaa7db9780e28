#pragma once

#include "feeds/source.h"

// A feed that reads a table sees neither a DELETE nor a change that leaves its changed_column alone. This finds both.
namespace reckon::feeds {

struct DayTotals {
  int64_t count = 0;
  // Of the settled records, with money in positive.
  std::map<Currency, int64_t> sum_minor;

  // Such as "3 records, 300.00 CNY settled".
  std::string Text() const;
};

struct DayCheck {
  // A record that one side lacks, or that is not the same on both.
  struct Mismatch {
    std::optional<Record> in_table;
    std::optional<Record> in_reckon;
    std::string payment_id;
    // The table has a row with its id, which cannot be read for this cause.
    std::string unreadable;

    // Its reference, or else its id.
    std::string_view Label() const;
  };

  DayTotals in_table;
  DayTotals in_reckon;
  // In order of payment_id.
  std::vector<Mismatch> mismatches;
};

// Whether it is a feed whose table should still hold the whole day.
bool CanCheckDay(const Feed& feed, ReconDate day);
DayCheck CheckDay(const Feed& feed, ReconDate day, const KeepGoing& keep_going);

struct MendRequest {
  std::string actor;
  std::string reason;
  // Even if that takes away more than half of the day's records.
  bool replace = false;
};

// Reads the mismatches from the table again, and deletes those that it no longer has. A row that cannot be
// taken becomes an unreadable event.
void MendDay(const Feed& feed, ReconDate day, const DayCheck& check, const MendRequest& request,
             const KeepGoing& keep_going);

}  // namespace reckon::feeds
