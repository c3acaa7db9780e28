#include "store/difference_list.h"

#include <map>

#include "adapters/mysql/connection.h"
#include "store/sql/bulk_decisions.h"
#include "store/sql/differences.h"
#include "store/sql/visibility.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

// Costs for one row, where scanning one entry of an index costs 1.
constexpr int64_t kCostOfSorting = 2;
constexpr int64_t kCostOfFetching = 80;
// No other index is chosen if it costs more than this. So many rows then pass that a walk along by_day, which is in
// the order of the list, most likely fills a page early.
constexpr int64_t kAffordableCost = 400'000;
constexpr int kMostDistinctValues = 500;

Sql ThroughIndex(std::string_view index, const Sql& condition) {
  return {"recon_diff FORCE INDEX (?) WHERE ?", Sql::Identifier(index), condition};
}

int64_t EstimateRows(Connection& db, std::string_view index, const Sql& condition) {
  const Sql query("EXPLAIN SELECT id FROM ?", ThroughIndex(index, condition));
  static const size_t column = [&] {
    const auto names = db.ColumnNames(query);
    return std::ranges::find(names, "rows") - names.begin();
  }();
  std::optional<int64_t> rows;
  db.Query(query, [&](Row& row) { Row(row.rest().subspan(column)).Read(rows); });
  return rows.value_or(0);
}

// Left to itself, the server often walks the whole table in the order of the list, even if very few rows pass.
std::string_view ChooseIndex(Connection& db, const Visibility& visible, const DifferenceFilter& filter,
                             const Sql& condition) {
  std::string_view best = "by_day";
  int64_t least = std::min(kAffordableCost, EstimateRows(db, best, condition));
  const auto consider = [&](bool narrows, std::string_view index, int64_t cost_per_row) {
    const int64_t cost = narrows ? EstimateRows(db, index, condition) * cost_per_row : least;
    if (cost < least) std::tie(best, least) = std::pair(index, cost);
  };
  const bool by_state = !filter.statuses.empty() || filter.risk || filter.type;
  consider(by_state, "by_state", kCostOfSorting);
  // The indexes below do not hold the status, so that a change of status need not rewrite them. A filter on what an
  // index does not hold has to fetch each row.
  const int64_t label_cost = by_state || filter.owner ? kCostOfFetching : kCostOfSorting;
  consider(filter.tenant || !visible.tenants.empty(), "by_tenant", label_cost);
  consider(filter.biz_type.has_value(), "by_biz_type", label_cost);
  consider(filter.owner.has_value(), "by_owner", by_state ? kCostOfFetching : kCostOfSorting);
  return best;
}

std::vector<std::string> DistinctValues(Connection& db, const Sql& column,
                                        const std::optional<std::vector<int64_t>>& ids) {
  const Sql condition = ids ? Sql("id IN (?)", *ids) : Sql("TRUE");
  auto values = db.Column<std::string>(
      {"SELECT ? FROM recon_diff WHERE ? GROUP BY 1 ORDER BY 1 LIMIT ?", column, condition, kMostDistinctValues});
  std::erase(values, "");
  return values;
}

Sql ConditionOf(const Visibility& visible, const DifferenceFilter& filter) {
  Channels channels = visible.channels;
  std::erase_if(channels, [&](const Channel* channel) { return filter.channel && channel->name != filter.channel; });
  Sql condition = Within(Visibility{channels, visible.tenants});
  if (filter.from) condition.Add(" AND recon_date >= ?", filter.from);
  if (filter.to) condition.Add(" AND recon_date <= ?", filter.to);
  if (filter.tenant) condition.Add(" AND tenant = ?", filter.tenant);
  if (filter.biz_type) condition.Add(" AND biz_type = ?", filter.biz_type);
  if (filter.owner) condition.Add(" AND owner = ?", filter.owner);
  if (filter.reference) condition.Add(" AND (merchant_ref = ? OR channel_ref = ?)", filter.reference, filter.reference);
  // The index by_state can narrow by a column only if the condition also names the columns before it.
  if (filter.type) condition.Add(" AND type = ? AND risk = ?", filter.type, RiskOf(*filter.type));
  if (filter.risk) condition.Add(" AND risk = ?", filter.risk);
  if (!filter.statuses.empty()) return condition.Add(" AND status IN (?)", filter.statuses);
  return filter.type || filter.risk ? condition.Add(" AND status IN (?)", NamesOf(DiffStatus{})) : condition;
}

}  // namespace

std::vector<int64_t> SelectDifferences(Connection& db, const Visibility& visible, const DifferenceFilter& filter,
                                       std::optional<ListPlace> after, int64_t limit) {
  Sql condition = ConditionOf(visible, filter);
  const Sql beyond = filter.oldest_first ? Sql(">") : Sql("<");
  const Sql direction = filter.oldest_first ? Sql("ASC") : Sql("DESC");
  if (after) {
    condition.Add(" AND (recon_date ? ? OR recon_date = ? AND id ? ?)", beyond, after->date, after->date, beyond,
                  after->id);
  }
  const Sql order("ORDER BY recon_date ?, id ? LIMIT ?", direction, direction, limit);
  if (filter.reference) {
    return db.Column<int64_t>(
        {"(SELECT id, recon_date FROM ? AND merchant_ref = ?) UNION"
         " (SELECT id, recon_date FROM ? AND channel_ref = ?) ?",
         ThroughIndex("by_merchant_ref", condition), filter.reference, ThroughIndex("by_channel_ref", condition),
         filter.reference, order});
  }
  return db.Column<int64_t>(
      {"SELECT id FROM ? ?", ThroughIndex(ChooseIndex(db, visible, filter, condition), condition), order});
}

std::vector<ListedDifference> LoadDifferences(Connection& db, const Visibility& visible, std::span<const int64_t> ids) {
  std::map<int64_t, ListedDifference> by_id;
  ReadSnapshot(db, [&] {
    InSlices(ids, [&](auto slice) {
      db.Query({"SELECT id, channel_id, owner, EXISTS(SELECT 1 FROM recon_approval a WHERE a.diff_id = d.id AND"
                " a.state = 'PENDING') OR EXISTS(SELECT 1 FROM recon_approval_other o JOIN recon_approval a"
                " ON a.id = o.approval_id WHERE o.diff_id = d.id AND"
                " a.state = 'PENDING') OR ? FROM recon_diff d FORCE INDEX (PRIMARY) WHERE id IN (?) AND ?",
                AwaitsBulkApproval(), slice, Within(visible)},
               [&](Row& row) {
                 ListedDifference& listed = by_id[row.Next<int64_t>()];
                 listed.channel = &ChannelWithId(visible.channels, row.Next<int>());
                 row.Read(listed.owner, listed.awaits_approval);
               });
      ForEachDifference(db, {"id IN (?)", slice}, [&](Difference&& difference) {
        const auto found = by_id.find(difference.id);
        if (found == by_id.end()) return;
        found->second.awaits_approval &= IsOpen(difference.status);
        found->second.difference = std::move(difference);
      });
    });
  });
  std::vector<ListedDifference> listed;
  for (const int64_t id : ids) {
    if (auto entry = by_id.extract(id)) listed.push_back(std::move(entry.mapped()));
  }
  return listed;
}

void ForEachDifferenceByDayAndRisk(Connection& db, const Channel& channel, const DifferenceFilter& filter,
                                   const std::function<void(Difference&&)>& visit) {
  const Sql condition = ConditionOf({.channels = {&channel}}, filter);
  const Sql order("ORDER BY recon_date, risk, type, id");
  ReadSnapshot(db, [&] {
    // Sorting ids alone spares the server sorting every difference's evidence.
    InSlices(db.Column<int64_t>({"SELECT id FROM recon_diff WHERE ? ?", condition, order}),
             [&](auto ids) { ForEachDifference(db, {"id IN (?) ?", ids, order}, visit); });
  });
}

std::vector<int64_t> SelectWithSameMoney(Connection& db, const Visibility& visible, const DifferenceFilter& filter,
                                         std::span<const DiffType> types, const Finding& like, int limit) {
  return db.Column<int64_t>(
      {"SELECT id FROM ? AND type IN (?) AND currency = ? AND at_risk_minor = ?"
       " ORDER BY ABS(DATEDIFF(recon_date, ?)), id LIMIT ?",
       ThroughIndex("by_state", ConditionOf(visible, filter)), types, like.lead().currency, like.AmountAtRiskMinor(),
       like.date, limit});
}

std::vector<std::string> TenantsOfDifferences(Connection& db, const std::optional<std::vector<int64_t>>& ids) {
  return DistinctValues(db, "tenant", ids);
}

std::vector<std::string> BizTypesOfDifferences(Connection& db, const std::optional<std::vector<int64_t>>& ids) {
  return DistinctValues(db, "biz_type", ids);
}

}  // namespace reckon::store
