#include "operations/statement_matches.h"

#include "domain/first_level.h"
#include "store/records/day_lookups.h"

namespace reckon::operations {

void CountMatches(const StatementSubject& subject, const StatementPlan& plan, std::vector<StatementDay>& days) {
  const MatchRules& rules = subject.channel.rules;
  BucketedRecords both(subject.files.ScratchFolder());
  const auto add = [&](const RecordView& record) {
    subject.keep_going();
    both.Add(HashOf(record, rules.keys), record);
  };
  const auto [first, last] = plan.days();
  for (ReconDate date = first; date <= last; ++date) plan.rows().ReadDay(date, add);
  // A row's record may lie on a day nearby.
  for (ReconDate date = first - rules.lookback_days; date <= last + rules.lookback_days; ++date)
    store::ForEachRecordOfDay(*subject.resources.pool().Get(), subject.channel, date, add);

  const auto count = [&](Members members) {
    const Verdict verdict = Judge(members, rules);
    for (const RecordView* row : members) {
      if (row->side != Side::kChannel || verdict.OutcomeOf(*row) == Outcome::kNoMatchNeeded) continue;
      StatementDay& day = days.at(row->date - first);
      ++day.to_match;
      if (verdict.OutcomeOf(*row) == Outcome::kMatched) ++day.would_match;
    }
  };
  BucketReader reader({&both});
  for (int bucket = 0; bucket < kBucketCount; ++bucket) {
    subject.keep_going();
    reader.Read(bucket, [&](auto hashes, auto records) { ForEachKeyInOrder(hashes, records, rules.keys, count); });
  }
}

}  // namespace reckon::operations
