#include "store/open_differences.h"

#include "adapters/mysql/connection.h"
#include "store/sql/differences.h"
#include "store/sql/open_differences.h"

namespace reckon::store {

mysql::Sql IsOpenOnDay(const Channel& channel, ReconDate date) {
  return {"channel_id = ? AND recon_date = ? AND status IN (?)", channel.id, date, OpenStatuses()};
}

void ForEachOpenDifference(Connection& db, const Channel& channel, ReconDate date,
                           const std::function<void(Difference&&)>& visit) {
  ForEachDifference(db, IsOpenOnDay(channel, date), visit);
}

std::vector<Difference> LargestOpenDifferences(Connection& db, const Channel& channel, ReconDate date, int limit) {
  return FindDifferences(db, {"? ORDER BY at_risk_minor DESC, id LIMIT ?", IsOpenOnDay(channel, date), limit});
}

std::vector<int64_t> IdsOfOpenDifferences(Connection& db, const Channel& channel, ReconDate date, Risk risk) {
  return db.Column<int64_t>(
      {"SELECT id FROM recon_diff WHERE ? AND risk = ? ORDER BY id", IsOpenOnDay(channel, date), risk});
}

}  // namespace reckon::store
