#include "engine/second_level.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <utility>

#include "domain/fees.h"
#include "domain/invariant.h"
#include "domain/lists.h"
#include "engine/delivery.h"
#include "engine/due_live_rows.h"
#include "engine/lone_records.h"
#include "engine/mass_opening.h"
#include "engine/repaired_rows.h"
#include "engine/repeated_keys.h"
#include "engine/rule_pass.h"
#include "engine/rule_roles.h"

namespace reckon::engine {
namespace {

std::string Describe(const MatchRules& rules, ReconDate date, std::string_view rule_stamp) {
  return fmt::format("match_on={} match_account={} timezone={} start_date={} cutoff_window={} lookback={}d {} {}",
                     Name(rules.keys.match_on), rules.keys.by_account, rules.zone.name(), FormatDate(rules.start_date),
                     FormatDuration(rules.cutoff_window), rules.lookback_days, rule_stamp,
                     DescribeFeeRules(rules, date));
}

// Finds every group that may have changed since the channel was last judged, and judges it again.
class SecondLevel {
 public:
  SecondLevel(const SecondLevelStores& stores, const MatchRules& rules, const std::function<void()>& keep_going)
      : groups_(stores.groups),
        changes_(stores.changes),
        results_(stores.results),
        rule_matches_(stores.rule_matches),
        live_(stores.live),
        read_ahead_(stores.read_ahead),
        rules_(rules),
        keep_going_(keep_going),
        judged_position_(results_.LockChannel()) {}

  JudgementCounts Run(std::optional<uint32_t> batch_id) {
    const std::optional<Statement> draft = batch_id ? results_.FindDraft(*batch_id) : std::nullopt;
    const std::optional<KindSet> replaced = draft ? results_.MakeCurrentRevision(*draft) : std::nullopt;
    view_ = results_.ReadView();
    Invariant(view_.position >= judged_position_, "results are never ahead of the feed");

    if (replaced) TouchByReplacement(draft->date, *replaced);
    if (draft) TouchByStatement(*draft);
    const bool rules_changed = NoteChangesForRules();
    const std::string cause = !draft && rules_changed ? "a change in what the rules match"
                              : !draft                ? "a change in the merchant's records"
                              : draft->revision > 1   ? "the re-issued statement " + draft->batch_no
                                                      : "statement " + draft->batch_no;
    const bool fees_changed = RematchUnderNewFees();
    return CatchUp(fees_changed && !draft ? "a change in the fee settings" : cause, batch_id);
  }

  JudgementCounts JudgeBroken(const std::vector<GroupPlace>& places) {
    view_ = results_.ReadView();
    NoteChangesForRules();
    RematchUnderNewFees();
    TouchAll(places);
    return CatchUp("a person broke its rule match", std::nullopt);
  }

  CorrectionEffects Correct(const Correction& correction) {
    correction_ = &correction;
    view_ = results_.ReadView();
    if (correction.regroups) Regroup();
    TouchAll(results_.ReviveMatches(correction.since));
    NoteChangesForRules();
    for (const ReconDate date : correction.days) {
      TouchGroupsAround(date);
      days_for_rules_.Include(date);
    }
    for (const ReconDate date : correction.unmatched_days) RematchDay(view_.statements.at(date));
    for (const ReconDate date : correction.restated_days) {
      if (view_.statements.contains(date)) TouchByStatement(view_.statements.at(date));
    }
    RematchUnderNewFees();
    return CatchUp(correction.cause, std::nullopt).effects;
  }

 private:
  void Regroup() {
    const auto repaired = FindRepairedRows({groups_, changes_, results_, rule_matches_, live_}, keep_going_);
    for (const auto& day : view_.statements) days_for_rules_.Include(day.first);
    TouchAll(results_.Regroup([&](const Difference& latest) {
      const auto found = repaired.find(latest.group_id);
      return KeyOf(View(found != repaired.end() ? found->second : latest.finding.lead()), rules_.keys);
    }));
  }

  JudgementCounts CatchUp(const std::string& cause, std::optional<uint32_t> just_matched) {
    TouchByRecords();
    RematchStaleBuckets(just_matched);
    std::ranges::copy(TouchLeftOver(), std::inserter(days_to_conclude_, days_to_conclude_.end()));
    lone_.CatchUp(days_to_conclude_, CorrectedDays(), judged_position_);
    TouchKeyless();
    TouchOverdueSuspensions();
    // The row may have gone while the outcome was unknown. A refused repair needs no evidence.
    TouchAll(changes_.LostEvidenceOfRefusedRepairs());

    JudgementCounts counts;
    ApplyRulesAndJudge(cause, counts);
    // What a correction opens waits for a person, and these have nothing to do with it.
    if (live_ != nullptr && correction_ == nullptr) JudgeDueLiveRows(counts);
    for (const ReconDate date : days_to_conclude_) Conclude(view_.statements.at(date));
    results_.SetJudgedPosition(view_.position);
    return counts;
  }

  DateRange CorrectedDays() const {
    if (correction_ == nullptr) return {};
    if (correction_->regroups) return {kFirstRecordDay, kLastRecordDay};
    DateRange days;
    for (const ReconDate date : correction_->days) days.Include(date);
    return days;
  }

  void JudgeDueLiveRows(JudgementCounts& counts) {
    const DueLiveRows due = TakeDueLiveRows(*live_, groups_, rules_, view_, keep_going_);
    if (due.count == 0) return;
    TouchAll(due.places);
    while (!touched_.empty()) JudgeTouched("the channel told of a payment", counts);
    const std::vector<RefHash> hashes = Distinct(Pluck(due.places, &GroupPlace::hash));
    const std::vector<RefHash> linked = LinkedAmong(groups_, hashes);
    std::vector<RefHash> unlinked;
    std::ranges::set_difference(hashes, linked, std::back_inserter(unlinked));
    live_->Count(due.count, std::ssize(hashes) - std::ssize(unlinked) + live_->DropUnlessGrouped(unlinked));
  }

  // Returns whether any day was last judged under another stamp.
  bool NoteChangesForRules() {
    TakeDueDays();
    rule_stamps_ = RuleStampsOf(rule_matches_, rules_, view_);
    for (const ReconDate date : DaysWithOtherStamp(view_, rule_stamps_)) {
      days_for_rules_.Include(date);
      days_to_conclude_.insert(date);
      // Which rows stay under their key depends on whether there are rules.
      if (rules_.payers_choose_references) TouchGroupsOn(date);
    }
    return !days_to_conclude_.empty();
  }

  // Returns whether there were any.
  bool TakeDueDays() {
    const std::vector<ReconDate> days = rule_matches_.TakeDueDays();
    for (const ReconDate date : days) days_for_rules_.Include(date);
    return !days.empty();
  }

  // Judging may end a decision or bring one back, and so change which records the rules see.
  void ApplyRulesAndJudge(std::string_view cause, JudgementCounts& counts) {
    do {
      days_for_rules_.Include(touched_dates_);
      if (!days_for_rules_.empty()) TouchAll(RunRulePass(rule_inputs_, days_for_rules_, results_));
      JudgeTouched(cause, counts);
    } while (TakeDueDays() || !touched_.empty());
  }

  // The groups under these hashes near that day will be judged again.
  void Touch(const std::vector<RefHash>& hashes, ReconDate date) {
    touched_.insert(touched_.end(), hashes.begin(), hashes.end());
    if (!hashes.empty()) touched_dates_.Include(date);
  }

  void TouchAll(const std::vector<GroupPlace>& places) {
    for (const auto& [hash, date] : places) Touch({hash}, date);
  }

  DateRange Near(ReconDate date) const { return DateRange::Around(date, rules_.lookback_days); }

  void TouchGroupsOn(ReconDate date) { Touch(changes_.GroupsWithin({date, date}), date); }

  // A row or record may belong to a stored group, or be the host of one's keyless member, even if its own day looks
  // clean.
  void TouchGroupsThatMayGain(const DaySide& side, int64_t after_position) {
    Touch(changes_.GroupsTouchedBy(side, after_position, Near(side.date)), side.date);
    // A keyless member is stored under its group's own hash, or under one that is linked to it.
    std::vector<RefHash> keyless = changes_.GroupsThatMayGainAHost(Near(side.date));
    if (keyless.empty()) return;
    std::ranges::copy(groups_.LinkedTo(keyless), std::back_inserter(keyless));
    Touch(Pluck(groups_.ScanForHosts(side, Distinct(std::move(keyless)), after_position), &Host::hash), side.date);
  }

  // Records near midnight on the days around rely on what is known of this one.
  void TouchGroupsAround(ReconDate date) {
    const DateRange around = DateRange{date, date}.Widened(rules_.cutoff_window);
    for (ReconDate day = around.first; day <= around.last; ++day) TouchGroupsOn(day);
  }

  void TouchByReplacement(ReconDate date, KindSet covered_before) {
    const bool lists_fewer_kinds = (covered_before & ~view_.completeness.statements.at(date)).any();
    lists_fewer_kinds ? TouchGroupsAround(date) : TouchGroupsOn(date);
  }

  void TouchByStatement(const Statement& statement) {
    if (rules_.payers_choose_references) days_for_rules_.Include(statement.date);
    TouchGroupsThatMayGain(DaySide::RowsOf(statement), 0);
    changed_keyless_.emplace_back(changes_.KeylessRowsOf(statement), DateRange{statement.date, statement.date});
    // Also where it lacks the row, it has the last word.
    if (live_ != nullptr)
      TouchAll(live_->KeptWithin(DateRange{statement.date, statement.date}.Widened(rules_.cutoff_window)));
  }

  void TouchByRecords() {
    DateRange changed_days;
    for (const auto& [date, position] : view_.record_days) {
      if (position <= judged_position_) continue;
      // At a bank, the rules also see records that are in no stored group.
      if (rules_.payers_choose_references) days_for_rules_.Include(date);
      if (!CanAffectResults(date)) continue;
      changed_days.Include(date);
      TouchGroupsThatMayGain(DaySide::RecordsOf(date, view_.position), judged_position_);
    }
    if (changed_days.empty()) return;
    changed_keyless_.emplace_back(changes_.KeylessRecordsChangedAfter(judged_position_), changed_days);
  }

  void TouchKeyless() {
    std::optional<std::vector<RefHash>> awaited;
    for (auto& [hashes, dates] : std::exchange(changed_keyless_, {})) {
      // Loading a few costs less than sorting them out, but would release them from their lists.
      if (hashes.size() > kHashesPerLoad || (lone_.any() && !hashes.empty())) {
        if (!awaited) awaited = HashesAwaitingKeyless();
        std::erase_if(hashes, [&](RefHash hash) { return !std::ranges::binary_search(*awaited, hash); });
      }
      Touch(hashes, dates.first);
      if (!hashes.empty()) touched_dates_.Include(dates.last);
    }
  }

  // In order. Under any other hash, a keyless record can neither join nor leave a group that is or will be stored,
  // unless the first level has just left it over.
  std::vector<RefHash> HashesAwaitingKeyless() {
    const DateRange always{kFirstRecordDay, kLastRecordDay};
    std::vector<RefHash> hashes = Distinct(changes_.GroupsWithin(always));
    std::ranges::copy(groups_.LinkedTo(hashes), std::back_inserter(hashes));
    for (const Host& record : rule_matches_.LeftOverWithin(always)) hashes.push_back(record.other_hash);
    return Distinct(std::move(hashes));
  }

  // Records can affect a result only if a statement or a stored group lies within `lookback` of their day.
  bool CanAffectResults(ReconDate date) const {
    const DateRange near = Near(date);
    const auto next = view_.statements.lower_bound(near.first);
    return (next != view_.statements.end() && next->first <= near.last) || changes_.AnyGroupWithin(near);
  }

  void Rematch(const Statement& statement, int bucket) {
    keep_going_();
    results_.StoreBucket(statement, MatchBucket(groups_, rules_, statement, bucket, view_.position));
  }

  void RematchDay(const Statement& statement) {
    for (int bucket = 0; bucket < kBucketCount; ++bucket) Rematch(statement, bucket);
  }

  // Fees decide which pairs are clean, so the first level's work holds only under the fees that it was done with.
  bool RematchUnderNewFees() {
    bool any = false;
    for (const auto& [date, statement] : view_.statements) {
      if (statement.rule_settings.empty() || view_.sealed.Contains(date) ||
          statement.rule_settings.ends_with(DescribeFeeRules(rules_, date))) {
        continue;
      }
      RematchDay(statement);
      TouchGroupsOn(date);
      any = true;
    }
    return any;
  }

  void RematchStaleBuckets(std::optional<uint32_t> just_matched) {
    for (const auto& [date, statement] : view_.statements) {
      // The shards that have just run may have read an older position than their batch records.
      const int64_t matched_at = just_matched == statement.batch_id ? 0 : statement.feed_position;
      const auto changed = view_.record_days.find(date);
      if (changed == view_.record_days.end() || changed->second <= matched_at) continue;
      for (const int bucket : changes_.StaleBuckets(statement)) Rematch(statement, bucket);
    }
  }

  // Takes over all that the first level has stored since the last time. Returns the days of that.
  std::vector<ReconDate> TouchLeftOver() {
    std::vector<ReconDate> days;
    for (const auto& [date, buckets] : changes_.UnjudgedBuckets()) {
      const Statement& statement = view_.statements.at(date);
      // A shard may have run on a worker with other fee settings.
      for (const int bucket : results_.LockBuckets(statement, buckets)) Rematch(statement, bucket);
      results_.MarkJudged(statement, buckets);
      Touch(changes_.LeftOverIn(statement, buckets), date);
      Touch(FindRepeatedKeys(changes_, view_, rules_.lookback_days, statement, buckets), date);
      days.push_back(date);
    }
    return days;
  }

  void TouchOverdueSuspensions() {
    changes_.ForEachSuspension([&](RefHash hash, const RecordFigures& record) {
      if (view_.completeness.CounterpartIsOverdue(record, rules_)) Touch({hash}, record.date);
    });
  }

  void JudgeTouched(std::string_view cause, JudgementCounts& counts) {
    const std::vector<RefHash> hashes = Distinct(std::exchange(touched_, {}));
    for (size_t at = 0; at < hashes.size();) {
      keep_going_();
      const Hashes some = Hashes(hashes).subspan(at, std::min(kHashesPerLoad, hashes.size() - at));
      LoadedGroups loaded(groups_, rules_, view_, hosts_, some, touched_dates_, live_);
      // Those that are released can now be found by their other reference, so the load is made again.
      if (lone_.ReleaseMembersOf(loaded.groups())) continue;
      at += some.size();
      loaded.Unseal(lone_.released_on_sealed_days());
      if (const Hashes rest(some.end(), Hashes(hashes).end()); read_ahead_ && !rest.empty())
        read_ahead_(rest.first(std::min(kHashesPerLoad, rest.size())));
      TakeStoredRoles(loaded.groups(), rule_matches_, rules_);
      GroupChanges changes =
          DecideGroupChanges(loaded, results_.LockPasts(loaded.stored()), rules_, cause, correction_, results_);
      OpenForPeopleIfMany(changes.judgements.steps,
                          static_cast<double>(some.size()) / static_cast<double>(hashes.size()));
      TouchAll(results_.Apply(changes));
      counts.groups += changes.groups_judged;
      counts.Add(changes.judgements);
    }
  }

  void Conclude(const Statement& statement) {
    const Totals outcomes = results_.ReadOutcomes(statement);
    RequireConservation(statement.batch_no, SumOverOutcomes(outcomes), outcomes);
    results_.RecordJudgement(statement, view_.position,
                             Describe(rules_, statement.date, rule_stamps_.at(statement.date)));
  }

  GroupSource& groups_;
  ChangeSource& changes_;
  ResultStore& results_;
  RuleStore& rule_matches_;
  LiveStore* live_;
  const std::function<void(Hashes)> read_ahead_;
  const MatchRules& rules_;
  const std::function<void()>& keep_going_;
  const int64_t judged_position_;

  const Correction* correction_ = nullptr;
  ChannelView view_;
  HostFinder hosts_{groups_};
  std::vector<RefHash> touched_;
  DateRange touched_dates_;
  // The hashes of keyless rows and records that came or went, and the days on which they did.
  std::vector<std::pair<std::vector<RefHash>, DateRange>> changed_keyless_;
  LoneRecords lone_{{results_.lone_lists(), groups_, rules_, view_, keep_going_},
                    changes_,
                    rule_matches_,
                    [this](const std::vector<RefHash>& released, ReconDate date) { Touch(released, date); }};
  const RuleInputs rule_inputs_{groups_, rule_matches_, rules_, view_, hosts_, keep_going_};
  std::map<ReconDate, std::string> rule_stamps_;
  std::set<ReconDate> days_to_conclude_;
  // Besides those that are touched.
  DateRange days_for_rules_;
};

}  // namespace

JudgementCounts RunSecondLevel(const SecondLevelStores& stores, const MatchRules& rules,
                               std::optional<uint32_t> batch_id, const std::function<void()>& keep_going) {
  return SecondLevel(stores, rules, keep_going).Run(batch_id);
}

void JudgeBrokenMatch(const SecondLevelStores& stores, const MatchRules& rules, int64_t match_id) {
  const std::function<void()> keep_going = [] {};
  SecondLevel(stores, rules, keep_going)
      .JudgeBroken(Pluck(stores.rule_matches.RecordsOf(std::span(&match_id, 1)), &RuleMatchedRecord::place));
}

CorrectionEffects CorrectResults(const SecondLevelStores& stores, const MatchRules& rules, const Correction& correction,
                                 const std::function<void()>& keep_going) {
  return SecondLevel(stores, rules, keep_going).Correct(correction);
}

void RequireConservation(std::string_view batch_no, const ReadTotals& read, const Totals& outcomes) {
  const auto faults = FindConservationFaults(read, outcomes);
  if (faults.empty()) return;
  throw PermanentFailure(
      fmt::format("batch {} fails the conservation check: {}", batch_no, absl::StrJoin(faults, "; ")));
}

}  // namespace reckon::engine
