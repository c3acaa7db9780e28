#include "domain/first_level.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace reckon {

void ForEachKey(std::span<const RecordView> records, const KeyRules& rules, const std::function<void(Members)>& visit,
                RefHash (*hash)(std::string_view)) {
  // Sorting plain integers first leaves text to be compared only among equal hashes.
  std::vector<uint64_t> order(records.size());
  for (size_t i = 0; i < records.size(); ++i) order[i] = uint64_t{hash(KeyOf(records[i], rules).reference)} << 32 | i;
  std::ranges::sort(order);

  const auto key_of = [&](const RecordView* record) { return KeyOf(*record, rules); };
  std::vector<const RecordView*> run;
  for (size_t next = 0; next < order.size();) {
    run.clear();
    const uint64_t run_hash = order[next] >> 32;
    for (; next < order.size() && order[next] >> 32 == run_hash; ++next) {
      run.push_back(&records[static_cast<uint32_t>(order[next])]);
    }
    if (run.size() > 2 && !std::ranges::is_sorted(run, {}, key_of)) std::ranges::sort(run, {}, key_of);
    for (auto first = run.begin(); first != run.end();) {
      const auto key = key_of(*first);
      const auto last = std::find_if(first + 1, run.end(), [&](const RecordView* r) { return key_of(r) != key; });
      visit(Members(first, last));
      first = last;
    }
  }
}

FirstLevelResult MatchFirstLevel(std::span<const RecordView> records, const MatchRules& rules) {
  FirstLevelResult result;
  ForEachKey(records, rules.keys, [&](Members slice) {
    const Verdict verdict = JudgeAtFirstLevel(slice, rules);
    const bool left_over = verdict.outcome == Outcome::kLeftOver;
    for (const RecordView* record : slice) {
      const Outcome outcome = left_over ? Outcome::kLeftOver : verdict.OutcomeOf(*record);
      result.totals[{record->side, record->currency, outcome}] += TallyOf(*record);
      if (left_over) result.left_over.push_back(record);
    }
  });
  return result;
}

void CountChanges(std::span<const RecordView> records, size_t earlier_count, const KeyRules& rules,
                  RevisionChanges& changes) {
  const auto content = [](const RecordView& r) {
    return std::tuple(r.status, r.amount_minor, r.currency, r.fee_minor, r.tax_minor, r.net_minor, r.occurred_at,
                      r.merchant_ref, r.channel_ref, r.order_ref, r.account, r.payout_batch);
  };
  ForEachKey(records, rules, [&](Members slice) {
    std::map<decltype(content(*slice.front())), int64_t> growth;
    for (const RecordView* record : slice) {
      growth[content(*record)] += static_cast<size_t>(record - records.data()) < earlier_count ? -1 : 1;
    }
    int64_t gone = 0;
    int64_t come = 0;
    for (const auto& [row, count] : growth) (count < 0 ? gone : come) += std::abs(count);
    const int64_t changed = std::min(gone, come);
    changes.changed += changed;
    changes.removed += gone - changed;
    changes.added += come - changed;
  });
}

}  // namespace reckon
