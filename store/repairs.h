#pragma once

#include <functional>
#include <memory>

#include "domain/event.h"
#include "engine/repair_store.h"
#include "store/channels.h"

namespace reckon::store {

// Oldest first.
std::vector<engine::Repair> RepairsOfGroups(Connection& db, std::span<const int64_t> group_ids);

// Commits `work` in one transaction with, if it returns true, the event.
using CommitWithEvent = std::function<void(Connection& db, const Event& event, const std::function<bool()>& work)>;

class SharedAnnouncements;

// It works through `db`. Without `commit`, it cannot record that a repair was applied. The stores of one pass are given
// the same `announcements`.
std::unique_ptr<engine::RepairStore> OpenRepairStore(Connection& db, const Channel& channel,
                                                     CommitWithEvent commit = {},
                                                     std::shared_ptr<SharedAnnouncements> announcements = {});

}  // namespace reckon::store
