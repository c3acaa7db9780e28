#include "jobs/preview_views.h"

namespace reckon::jobs {

Fields WithRowSums(Fields key, const operations::RowSums& sums, Currency currency) {
  key.insert(key.end(), {{"currency", currency},
                         {"settled", sums.settled.count},
                         {"settled_amount_minor", Amount{sums.settled.amount_minor, currency}},
                         {"other", sums.other.count},
                         {"other_amount_minor", Amount{sums.other.amount_minor, currency}}});
  return key;
}

Part RowsPart(const operations::RowsByDay& rows) {
  Part part{"rows"};
  for (const auto& [key, sums] : rows)
    part.rows.push_back(WithRowSums({{"date", key.date}, {"kind", key.kind}}, sums, key.currency));
  return part;
}

void PrintPreview(OutputFormat format, Fields counts, std::vector<Part> parts, const engine::JudgementCounts& judged,
                  const operations::DifferencesByDay& differences) {
  counts.insert(counts.end(), {{"differences_opened", judged.opened},
                               {"differences_closed", judged.closed},
                               {"differences_changed", judged.changed},
                               {"+dry_run", true}});
  Part& part = parts.emplace_back(Part{"differences"});
  for (const auto& [key, open] : differences) {
    part.rows.push_back({{"date", key.date},
                         {"type", key.type},
                         {"currency", key.currency},
                         {"open_now", open.now.count},
                         {"open_after", open.after.count},
                         {"at_risk_now_minor", Amount{open.now.amount_minor, key.currency}},
                         {"at_risk_after_minor", Amount{open.after.amount_minor, key.currency}}});
  }
  PrintDocument(format, counts, parts);
}

}  // namespace reckon::jobs
