#pragma once

#include "adapters/mysql/sql.h"
#include "engine/date_range.h"
#include "store/channels.h"

namespace reckon::store {

// For recon_rule_match as `m`.
inline mysql::Sql RuleMatchOverlaps(const Channel& channel, engine::DateRange dates) {
  return {"m.channel_id = ? AND m.last_date >= ? AND m.first_date <= ?", channel.id, dates.first, dates.last};
}

}  // namespace reckon::store
