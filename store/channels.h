#pragma once

#include <string>
#include <vector>

#include "domain/completeness.h"
#include "store/connection.h"

namespace reckon::store {

// A configured channel, as the store needs to know it.
struct Channel {
  std::string name;
  MatchRules rules;
  // For records that name none.
  std::string tenant;
  // The feed is complete only where all of these say so.
  std::vector<std::string> feed_sources;
  int id = 0;
  // The records are complete only where these say so too.
  std::vector<std::string> further_exports;
};

// Fills in the id. The channel may have data that was stored under other keys or in another zone.
Channel Register(Connection& db, Channel channel);

// The first of `count` consecutive new ids. `db` must be outside any transaction, so that nobody waits for it.
int64_t AllocateIds(Connection& db, std::string_view sequence, int64_t count);

// For what a person did that is not a step of a difference.
void Audit(Connection& db, std::optional<int> channel_id, std::string_view actor, std::string_view action,
           std::string_view reason);

}  // namespace reckon::store
