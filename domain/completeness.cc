#include "domain/completeness.h"

#include <algorithm>

namespace reckon {

bool Completeness::CounterpartIsOverdue(const RecordFigures& record, const MatchRules& rules) const {
  Span window = rules.WindowAround(record.occurred_at);
  window.begin = std::max(window.begin, SpanOf(rules.start_date, rules.zone).begin);
  if (record.side == Side::kChannel) return feed.Covers(window);

  const ReconDate last = DateOf(window.end - Duration(1), rules.zone);
  for (ReconDate day = DateOf(window.begin, rules.zone); day <= last; ++day) {
    const auto statement = statements.find(day);
    if (statement == statements.end() || !statement->second[static_cast<size_t>(record.kind)]) return false;
  }
  return true;
}

}  // namespace reckon
