#include "operations/rule_trial.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "domain/lists.h"
#include "engine/held_records.h"
#include "engine/rule_plan.h"
#include "store/feed.h"
#include "store/records/group_source.h"
#include "store/rule_store.h"

namespace reckon::operations {
namespace {

using engine::RuleMatchState;
using store::ListedRuleMatch;
using store::StandingDecision;
using enum TriedMatch::Change;

ListedRuleMatch Listed(const engine::NewRuleMatch& match) {
  return {.date = match.records.front().date,
          .rule = std::string(match.rule),
          .outcome = match.verdict.outcome,
          .evidence = std::string(match.evidence),
          .records = Pluck(match.records, [](const RecordView& view) {
            Record r = Own(view);
            return store::ListedRecord{r.date,
                                       r.side,
                                       r.kind,
                                       std::move(r.payment_id),
                                       std::move(r.merchant_ref),
                                       std::move(r.channel_ref),
                                       std::move(r.party),
                                       r.currency,
                                       r.amount_minor};
          })};
}

class Trial {
 public:
  Trial(store::Connection& db, const store::Channel& channel, engine::DateRange dates,
        const std::function<void(TriedMatch)>& visit)
      : db_(db), channel_(channel), dates_(dates), visit_(visit) {}

  std::map<std::string, TriedRule> Run(const std::function<void()>& keep_going) && {
    engine::ChannelView view = store::ReadChannelView(db_, channel_);
    if (view.statements.empty()) return {};
    // A live feed may be ahead of the results.
    view.position = store::JudgedPosition(db_, channel_);
    const int step = engine::DaysOfInfluence(channel_.rules);
    dates_ = {std::max(dates_.first, view.statements.begin()->first - step),
              std::min(dates_.last, view.statements.rbegin()->first + step)};
    if (dates_.empty()) return {};
    const engine::DateRange read = dates_.Widened(2 * step);
    const auto groups = store::OpenGroupSource(db_, channel_);
    const auto stored = store::OpenRuleStore(db_, channel_);
    engine::HostFinder hosts(*groups);
    const engine::RuleInputs inputs{*groups, *stored, channel_.rules, view, hosts, keep_going};
    for (const auto& match : stored->MatchesWithin(dates_)) {
      if (!engine::IsFrozen(match, view.sealed)) unconfirmed_[match.identity] = match.id;
    }
    store::ForEachRuleMatch(db_, channel_, {dates_}, [this](const ListedRuleMatch& match) {
      if (match.state == RuleMatchState::kApplied && unconfirmed_.contains(match.identity))
        ++rules_[match.rule].matches_now;
    });
    const bool any_held = FindChanges(inputs, read);
    VisitThoseThatWouldPart();
    if (any_held) FindContradictions(inputs, read);
    return std::move(rules_);
  }

 private:
  template <class Visit>
  void ForEachMatchOfTheDays(const engine::RulePlan& plan, Visit visit) const {
    for (size_t index = 0; index < plan.size(); ++index) {
      if (plan.Outline(index).dates.Overlaps(dates_)) visit(plan.Judge(index));
    }
  }

  // Returns whether the rules had to leave any record alone.
  bool FindChanges(const engine::RuleInputs& inputs, engine::DateRange read) {
    const engine::RulePlan plan(inputs, read);
    ForEachMatchOfTheDays(plan, [this](const engine::NewRuleMatch& match) {
      TriedRule& rule = rules_[std::string(match.rule)];
      ++rule.matches_after;
      if (unconfirmed_.erase(match.identity) > 0) return;
      ++rule.would_match;
      visit_({kWouldMatch, Listed(match)});
    });
    return plan.held().size() > 0;
  }

  // What the rules would make of the records, had nobody touched them.
  void FindContradictions(const engine::RuleInputs& inputs, engine::DateRange read) {
    for (StandingDecision& decision : store::StandingDecisionsWithin(db_, channel_, read)) {
      if (decision.match_by_hand) ++sizes_by_hand_[*decision.match_by_hand];
      decisions_[decision.fingerprint].push_back(std::move(decision));
    }
    for (const engine::BrokenRecord& record : inputs.store.BrokenRecords()) broken_.emplace(record.claim, record);
    ForEachMatchOfTheDays(engine::RulePlan(inputs, read, engine::RulePlan::Held::kMatchedToo),
                          [this](const engine::NewRuleMatch& match) {
                            const bool agrees = IsAsMatchedByHand(match.records);
                            auto against = agrees ? std::nullopt : DecisionAgainst(match.records);
                            if (!agrees && !against) return;
                            TriedRule& rule = rules_[std::string(match.rule)];
                            ++(agrees ? rule.agrees : rule.contradicts);
                            if (against) visit_({kHeldBack, Listed(match), *std::move(against)});
                          });
  }

  std::optional<int64_t> BrokenMatchAmong(std::span<const RecordView> records) const {
    std::map<int64_t, Side> first_side;
    for (const RecordView& record : records) {
      for (auto [at, end] = broken_.equal_range(ClaimOf(record)); at != end; ++at) {
        const engine::BrokenRecord& broken = at->second;
        if (!engine::IsTheSameRecord(record, broken.date, channel_.rules)) continue;
        const bool both_sides = first_side.try_emplace(broken.match_id, broken.side).first->second != broken.side;
        if (both_sides || (records.size() == 1 && broken.is_first)) return broken.match_id;
      }
    }
    return std::nullopt;
  }

  const StandingDecision* DecisionOn(const RecordView& record) const {
    const auto found = decisions_.find(engine::FingerprintAlone(record));
    if (found == decisions_.end()) return nullptr;
    const auto own = std::ranges::find_if(found->second, [&](const StandingDecision& d) {
      return engine::IsTheSameRecord(record, d.date, channel_.rules);
    });
    return own != found->second.end() ? &*own : nullptr;
  }

  std::optional<int64_t> MatchByHandOf(const RecordView& record) const {
    const StandingDecision* decision = DecisionOn(record);
    return decision != nullptr ? decision->match_by_hand : std::nullopt;
  }

  bool IsAsMatchedByHand(std::span<const RecordView> records) const {
    const auto match = MatchByHandOf(records.front());
    return match && sizes_by_hand_.at(*match) == records.size() &&
           std::ranges::all_of(records, [&](const RecordView& record) { return MatchByHandOf(record) == match; });
  }

  std::optional<std::string> DecisionAgainst(std::span<const RecordView> records) const {
    if (const auto broken = BrokenMatchAmong(records)) return fmt::format("a person broke rule match {}", *broken);
    for (const RecordView& record : records) {
      const StandingDecision* d = DecisionOn(record);
      if (d == nullptr) continue;
      if (d->match_by_hand)
        return fmt::format("{} matched difference {} with other records", d->decided_by, d->diff_id);
      return fmt::format("{} closed difference {} as {}", d->decided_by, d->diff_id, Name(d->status));
    }
    return std::nullopt;
  }

  void VisitThoseThatWouldPart() {
    InSlices(Distinct(Pluck(unconfirmed_, [](const auto& entry) { return entry.second; })), [this](auto some) {
      for (ListedRuleMatch& match : store::RuleMatchesWithIds(db_, channel_, some)) {
        TriedRule& rule = rules_[match.rule];
        ++rule.would_part;
        TriedMatch tried{kWouldPart, std::move(match)};
        if (tried.match.diff_closed_by_person) {
          ++rule.contradicts;
          tried.contradicts = fmt::format("a person closed difference {} of these records", *tried.match.diff_id);
        }
        visit_(std::move(tried));
      }
    });
  }

  store::Connection& db_;
  const store::Channel& channel_;
  engine::DateRange dates_;
  const std::function<void(TriedMatch)>& visit_;
  // By identity: the ids of the stored matches that the rules have not been seen to make.
  absl::flat_hash_map<uint64_t, int64_t> unconfirmed_;
  // By claim.
  std::multimap<uint64_t, engine::BrokenRecord> broken_;
  // By fingerprint.
  absl::flat_hash_map<uint64_t, std::vector<StandingDecision>> decisions_;
  absl::flat_hash_map<int64_t, size_t> sizes_by_hand_;
  std::map<std::string, TriedRule> rules_;
};

}  // namespace

std::map<std::string, TriedRule> TryRules(store::Connection& db, const store::Channel& channel, engine::DateRange dates,
                                          const std::function<void(TriedMatch)>& visit,
                                          const std::function<void()>& keep_going) {
  return Trial(db, channel, dates, visit).Run(keep_going);
}

}  // namespace reckon::operations
