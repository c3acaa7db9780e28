#include "engine/rule_pass.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>
#include <xxhash.h>

#include "domain/lists.h"
#include "engine/rule_plan.h"

namespace reckon::engine {
namespace {

// How a plan differs from what is stored.
struct PlanChanges {
  struct Addition {
    size_t index = 0;
    // That of the stored match of the same records, if there is one.
    int64_t id = 0;
  };

  std::vector<int64_t> removed;
  std::vector<Addition> added;
  DateRange dates;
};

// Of the matches that overlap these days.
PlanChanges Compare(const RulePlan& plan, const RuleInputs& in, DateRange dates) {
  absl::flat_hash_map<uint64_t, StoredRuleMatch> stored;
  for (const StoredRuleMatch& match : in.store.MatchesWithin(dates)) {
    if (!IsFrozen(match, in.view.sealed)) stored[match.identity] = match;
  }
  PlanChanges changes;
  for (size_t index = 0; index < plan.size(); ++index) {
    const StoredRuleMatch outline = plan.Outline(index);
    if (!outline.dates.Overlaps(dates)) continue;
    const auto same = stored.find(outline.identity);
    if (same != stored.end() && same->second.digest == plan.Judge(index).digest) {
      stored.erase(same);
      continue;
    }
    changes.added.push_back({index, same != stored.end() ? same->second.id : 0});
    changes.dates.Include(outline.dates);
  }
  for (const auto& [identity, match] : stored) {
    changes.removed.push_back(match.id);
    changes.dates.Include(match.dates);
  }
  std::ranges::sort(changes.removed);
  return changes;
}

std::vector<GroupPlace> Store(const RulePlan& plan, PlanChanges changes, const RuleInputs& in, IdSource& ids) {
  std::vector<GroupPlace> places = Pluck(in.store.RecordsOf(changes.removed), &RuleMatchedRecord::place);
  in.store.Remove(changes.removed);
  ids.NumberNewOnes(IdSource::Sequence::kRuleMatch, changes.added, [](auto& added) -> int64_t& { return added.id; });
  constexpr size_t kMatchesPerStore = 20'000;
  std::vector<NewRuleMatch> some;
  for (const PlanChanges::Addition& added : changes.added) {
    NewRuleMatch& match = some.emplace_back(plan.Judge(added.index));
    match.id = added.id;
    for (const RecordView& record : match.records) places.push_back({HashOf(record, in.rules.keys), record.date});
    if (some.size() < kMatchesPerStore && &added != &changes.added.back()) continue;
    in.keep_going();
    in.store.Add(some);
    some.clear();
  }
  return places;
}

uint64_t HashText(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace

// A change can pass from one match to the next, but never skips more than `step` days. So it has stopped if a belt of
// that width around it comes out as it is stored. The days beyond the belt are read only as its partners and rivals.
std::vector<GroupPlace> RunRulePass(const RuleInputs& in, DateRange changed, IdSource& ids) {
  const int step = DaysOfInfluence(in.rules);
  for (int days = step;; days *= 2) {
    const DateRange read = changed.Widened(days + 2 * step);
    const bool reads_all = read.Contains(DaysWithData(in.view));
    const RulePlan plan(in, read);
    PlanChanges changes = Compare(plan, in, reads_all ? read : changed.Widened(days + step));
    if (reads_all || changed.Widened(days).Contains(changes.dates)) return Store(plan, std::move(changes), in, ids);
  }
}

std::map<ReconDate, std::string> RuleStampsOf(RuleStore& store, const MatchRules& rules, const ChannelView& view) {
  std::map<ReconDate, uint64_t> sums;
  const uint64_t of_rules = HashText(DescribePasses(rules));
  for (const auto& day : view.statements) sums[day.first] = of_rules;
  if (rules.payers_choose_references) {
    for (const ConfirmedPayout& p : store.ConfirmedPayouts()) {
      // A statement may list the entries of the days before it.
      const auto day = sums.lower_bound(p.booked_on);
      if (day == sums.end()) continue;
      day->second +=
          HashText(fmt::format("{} {} {} {}", p.signed_minor, p.customer_ref, p.bank_ref, p.paid_by_channel));
    }
  }
  std::map<ReconDate, std::string> stamps;
  for (const auto& [date, sum] : sums) stamps[date] = fmt::format("rules={:016x}", sum);
  return stamps;
}

std::vector<ReconDate> DaysWithOtherStamp(const ChannelView& view, const std::map<ReconDate, std::string>& stamps) {
  std::vector<ReconDate> days;
  for (const auto& [date, statement] : view.statements) {
    const std::string& judged_by = statement.rule_settings;
    if (!judged_by.empty() && !view.sealed.Contains(date) && judged_by.find(stamps.at(date)) == std::string::npos)
      days.push_back(date);
  }
  return days;
}

}  // namespace reckon::engine
