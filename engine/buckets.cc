#include "engine/buckets.h"

#include <utility>

#include "domain/first_level.h"
#include "domain/invariant.h"
#include "domain/lists.h"
#include "domain/row_digest.h"

namespace reckon::engine {

MatchedBucket MatchBucket(GroupSource& source, const MatchRules& rules, const Statement& statement, int bucket,
                          int64_t position) {
  RecordSet records;
  source.ReadBucket(DaySide::RowsOf(statement), bucket, records);
  source.ReadBucket(DaySide::RecordsOf(statement.date, position), bucket, records);
  if (records.size() == 0) return {bucket, position};

  MatchedBucket matched{bucket, position};
  std::optional<RefHash> last_hash;
  FirstLevelResult result = MatchFirstLevel(records.records(), rules, [&](Members slice, Outcome outcome) {
    const MatchKey key = KeyOf(*slice.front(), rules.keys);
    const RefHash hash = HashReference(key.reference);
    const bool is_single = outcome == Outcome::kLeftOver && slice.size() == 1 && slice.front()->settled();
    // A lone record may get no stored group, so it takes its print to find a repeat of its key.
    if (outcome == Outcome::kMatched || is_single) matched.matched_keys.Add(PrintOf(key), hash);
    matched.order_prints.Add(slice, outcome, hash);
    if (std::exchange(last_hash, hash) == hash) {
      if (!matched.lone.empty() && matched.lone.back() == hash) matched.lone.pop_back();
    } else if (is_single) {
      matched.lone.push_back(hash);
    }
  });
  matched.totals = std::move(result.totals);
  ReadTotals read;
  for (const RecordView& record : records.records()) {
    read[{record.side, record.currency}] += TallyOf(record);
    if (record.side == Side::kChannel) matched.rows_digest += DigestOfRow(record);
  }
  Invariant(SumOverOutcomes(matched.totals) == read, "every record and minor unit that was read has one outcome");
  matched.left_over = Distinct(Pluck(result.left_over, [&](const RecordView* record) {
    return std::pair(HashOf(*record, rules.keys), HashReference(OtherReference(*record, rules.keys)));
  }));
  return matched;
}

}  // namespace reckon::engine
