#pragma once

#include "engine/date_range.h"
#include "engine/record_history.h"
#include "store/channels.h"

namespace reckon::store {

// As engine::VersionStore describes it.
engine::RecordHistories ReadHistories(Connection& db, const Channel& channel,
                                      std::span<const std::string_view> sorted_ids);
// The same, with each version compared with the delivery.
engine::RecordHistories ReadHistories(Connection& db, const Channel& channel,
                                      std::span<const std::string_view> sorted_ids, const engine::Delivery& arriving);

// In order: the records of which the import has stored or ended a version, or all. Each comes with the days of its
// versions. `visit` may not use `db`.
void ForEachRecordTouchedBy(Connection& db, const Channel& channel, std::optional<uint32_t> import_id,
                            const std::function<void(std::string_view payment_id, engine::DateRange)>& visit);

}  // namespace reckon::store
