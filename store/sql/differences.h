#pragma once

#include "adapters/mysql/connection.h"
#include "store/differences.h"

namespace reckon::store {

// `selection` is what follows WHERE. Rows are streamed, so `visit` may not use `db`.
void ForEachDifference(Connection& db, const mysql::Sql& selection, const std::function<void(Difference&&)>& visit);
std::vector<Difference> FindDifferences(Connection& db, const mysql::Sql& selection);
// For long lists, each by its own index, in order of id. Locking lasts until the transaction ends.
void LockDifferencesOfGroups(Connection& db, std::span<const int64_t> group_ids,
                             const std::function<void(Difference&&)>& visit);
std::vector<Difference> FindDifferencesAmong(Connection& db, std::span<const int64_t> ids, const mysql::Sql& condition);
// The id of a group's latest difference. A void one that had a predecessor leaves that place to it again.
inline mysql::Sql LatestDifferenceOf(const mysql::Sql& group_id) {
  return {"(SELECT MAX(n.id) FROM recon_diff n WHERE n.group_id = ? AND (n.status <> ? OR n.predecessor_id IS NULL))",
          group_id, DiffStatus::kVoid};
}

}  // namespace reckon::store
