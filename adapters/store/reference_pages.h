#pragma once

#include <functional>
#include <vector>

#include "adapters/store/channels.h"

// Statement rows are stored by their matching reference, and an index on another would slow every import.
// These pages stand in for one: eight bytes a row, written once the statement counts.
namespace reckon::store {

// Pages the channel's statements that have none yet, and drops the pages that are no longer needed.
// `keep_going` is called now and then, and may throw.
void UpdateReferencePages(Connection& db, const Channel& channel, const std::function<void()>& keep_going);

// Where the statement rows may lie that have this as their other reference or as their order.
std::vector<RefHash> LookUpReference(Connection& db, const Channel& channel, std::string_view reference);

}  // namespace reckon::store
