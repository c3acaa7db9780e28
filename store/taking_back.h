#pragma once

#include <optional>
#include <span>
#include <vector>

#include "domain/difference.h"
#include "store/channels.h"

// Opening again the differences that a person has closed.
namespace reckon::store {

bool WasClosedByRefund(Connection& db, int64_t diff_id);
int64_t LatestDifferenceOfGroup(Connection& db, int64_t group_id);
// As it was last judged.
bool GroupDiffers(Connection& db, int64_t group_id);

// Those of the groups whose journals were last booked for a decision that has ended: for the remainder of a match
// that no longer stands, or for an ignored difference that was reopened.
std::vector<int64_t> GroupsOfEndedDecisions(Connection& db, std::span<const int64_t> group_ids);

// Inside a transaction that holds the sealed days, and the locks of the channel and of the differences. It voids or
// reverses the journals of `booked_id`. Throws InputRefused if a difference lies on a closed or sealed day.
void OpenAgain(Connection& db, const Channel& channel, std::span<const Difference> differences,
               std::optional<int64_t> booked_id, std::string_view cause, const std::string& reason,
               std::string_view actor);

}  // namespace reckon::store
