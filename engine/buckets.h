#pragma once

#include "domain/orders.h"
#include "domain/totals.h"
#include "engine/group_source.h"

// The first level on stored rows and records, one bucket at a time.
namespace reckon::engine {

struct MatchedBucket {
  int bucket = 0;
  int64_t position = 0;
  Totals totals;
  // Of the statement's rows.
  uint64_t rows_digest = 0;
  // The hashes of each left-over record's two references: the one that it is stored under, and the other.
  std::vector<std::pair<RefHash, RefHash>> left_over;
  // In order: the hashes of those among them that are lone records, as engine/lone_list.h describes them.
  std::vector<RefHash> lone;
  PrintList matched_keys;
  OrderPrints order_prints;
};

MatchedBucket MatchBucket(GroupSource& source, const MatchRules& rules, const Statement& statement, int bucket,
                          int64_t position);

}  // namespace reckon::engine
