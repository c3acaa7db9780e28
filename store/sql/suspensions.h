#pragma once

#include "adapters/mysql/sql.h"

namespace reckon::store {

// The lists of lone records of current revisions as `l`, with their batches as `b`. Conditions may follow after AND.
inline mysql::Sql CurrentLoneLists() {
  return "recon_batch b STRAIGHT_JOIN recon_lone_list l ON l.batch_id = b.id WHERE b.counts = 1";
}

// A table of all suspensions, singly or by the list: channel_id, recon_date, record_count, and the first occurred_at.
inline mysql::Sql SuspensionCounts() {
  return {
      "(SELECT channel_id, recon_date, 1 AS record_count, occurred_at FROM recon_suspense UNION ALL"
      " SELECT b.channel_id, b.recon_date, l.suspended_count, l.first_suspended_at FROM ? AND l.suspended_count > 0)",
      CurrentLoneLists()};
}

}  // namespace reckon::store
