#include "tests/simulation/simulation.h"

#include <fmt/core.h>

#include "domain/errors.h"
#include "domain/fees.h"
#include "domain/lists.h"
#include "engine/repair_pass.h"
#include "tests/simulation/correction_promises.h"
#include "tests/simulation/merchant.h"
#include "tests/simulation/promises.h"
#include "tests/simulation/rule_histories.h"

namespace reckon::simulation {
namespace {

constexpr std::string_view kClerk = "clerk";

MatchRules RulesOf(const History& history) {
  return {.zone = absl::UTCTimeZone(),
          .start_date = kFirstDay,
          .lookback_days = history.lookback_days,
          .payers_choose_references = history.is_of_bank};
}

Span SpanOfDays(const Step& step) {
  return {SpanOf(step.day, absl::UTCTimeZone()).begin, SpanOf(step.last_day, absl::UTCTimeZone()).end};
}

// Equal for equal content, as a digest is.
std::string FingerprintOf(const std::vector<Incoming>& entries) {
  std::string content;
  for (const auto& [record, deleted] : entries)
    content += fmt::format("{} {};", record.payment_id, ContentHash(View(record)));
  return fmt::format("{:064x}", std::hash<std::string>()(content));
}

bool HasSharedIds(const std::vector<Incoming>& entries) {
  return std::ranges::any_of(entries, [](const Incoming& entry) { return IsShared(entry.record.payment_id); });
}

class Simulation {
 public:
  Simulation(const History& history, const OpenDeployment& open)
      : history_(history), deployment_(open(RulesOf(history), crashes_)), merchant_(*deployment_, crashes_) {
    guards_.max_count = history.most_repairs_a_day;
  }

  Simulated Run() && {
    try {
      for (const Step& step : history_.steps) TakeOrCrash(step);
      ComeToRest();
    } catch (const std::exception& fault) {
      result_.fault = fault.what();
    }
    return std::move(result_);
  }

 private:
  struct Draft {
    uint32_t batch_id = 0;
    std::vector<Record> rows;
    KindSet covered_kinds;
  };

  // How things stood just before an import.
  struct Moment {
    std::set<int64_t> differences;
    std::vector<StandingDecision> decisions;
    // Of the steps that no undo takes back.
    int64_t lasting_steps = 0;
  };

  Moment Now() {
    const auto ids = Pluck(deployment_->Differences(), &Difference::id);
    return {{ids.begin(), ids.end()}, decisions_, lasting_steps_};
  }

  void AddInput(Input input, Moment before) {
    before_import_[input.import_id] = std::move(before);
    model_.Add(std::move(input));
  }

  void TakeOrCrash(const Step& step) {
    ++result_.counts.steps;
    crashes_.Arm(step.crash_at);
    try {
      Take(step);
    } catch (const Crash&) {
      ++result_.counts.crashes;
    }
    crashes_.Arm(0);
  }

  void Take(const Step& step) {
    switch (step.act) {
      case Act::kStatement: return AddStatement(step);
      case Act::kRetryShards:
        if (const auto batch_id = deployment_->CurrentBatch(step.day)) deployment_->RunShards(*batch_id);
        return;
      case Act::kSecondLevel: return RunSecondLevel(step.day);
      case Act::kLiveFeed: return Feed(step.entries);
      case Act::kPartialFile:
      case Act::kExport: return ImportFile(step);
      case Act::kDeclareComplete: return DeclareComplete(SpanOfDays(step));
      case Act::kCompleteUntil:
        return DeclareComplete({SpanOf(kFirstDay - 1, absl::UTCTimeZone()).begin,
                                SpanOfDays(step).begin + std::chrono::minutes(step.choice)});
      case Act::kLiveRows: return Tell(step.entries);
      case Act::kChangeFees: return ChangeFees(step.choice);
      case Act::kIgnore: return Ignore(step.choice);
      case Act::kMatchByHand: return MatchByHand(step.choice);
      case Act::kAskForRepair: return AskForRepair(step.choice);
      case Act::kRepairPass: RunRepairPass(&step); return;
      case Act::kRecordsCatchUp: return Feed(merchant_.RepairedRecords());
      case Act::kUndo: return Undo(step);
      case Act::kRebuild: return Rebuild(step);
      case Act::kChangeRules:
        ++lasting_steps_;
        return deployment_->SetPasses(PassesFor(step.choice, history_.is_of_bank));
      case Act::kBreakMatch: return BreakMatch(step.choice);
    }
  }

  void DeclareComplete(Span span) {
    ++lasting_steps_;
    deployment_->DeclareComplete(span);
    model_.DeclareComplete(span);
  }

  // It passes over what a source of live rows would.
  void Tell(const std::vector<Incoming>& entries) {
    const MatchRules& rules = deployment_->rules();
    std::vector<Record> payments;
    std::vector<Record> refunds;
    engine::ReferenceIndex returns;
    for (auto& [row, deleted] : model_.settings().ReadEvents(entries)) {
      row.is_live = true;
      if (const auto returned = ReturnedBy(View(row))) {
        returns.returned.push_back(*returned);
        refunds.push_back(row);
      } else if (row.settled() && row.date >= rules.start_date && !KeyOf(View(row), rules.keys).keyless) {
        payments.push_back(row);
      }
    }
    deployment_->AddLiveRows(payments, returns);
    live_.Add(payments, refunds);
    ++lasting_steps_;
    result_.counts.live_rows += std::ssize(payments);
  }

  void AddStatement(const Step& step) {
    Draft draft{0, Pluck(step.entries, &Incoming::record), kAllKinds};
    if (step.option) {
      std::erase_if(draft.rows, [](const Record& row) { return row.kind != Kind::kPayment; });
      draft.covered_kinds = KindSet().set(static_cast<size_t>(Kind::kPayment));
    }
    uint32_t line = 0;
    for (Record& row : draft.rows) row.line = ++line;
    draft.batch_id = deployment_->AddDraft(step.day, draft.rows, draft.covered_kinds);
    deployment_->RunShards(draft.batch_id);
    drafts_[step.day] = std::move(draft);
  }

  void RunSecondLevel(std::optional<ReconDate> day) {
    const auto draft = day ? drafts_.find(*day) : drafts_.end();
    const bool has_draft = draft != drafts_.end();
    Moment before = has_draft ? Now() : Moment();
    const auto differences = live_.any() ? deployment_->Differences() : std::vector<Difference>();
    deployment_->RunSecondLevel(has_draft ? std::optional(draft->second.batch_id) : std::nullopt, tick_);
    if (has_draft) {
      AddInput(
          {deployment_->ImportOfStatement(*day), StatementInput{*day, draft->second.rows, draft->second.covered_kinds}},
          std::move(before));
      drafts_.erase(draft);
    }
    const Observed seen = deployment_->Observe();
    live_.NoteSecondLevel(model_, deployment_->rules());
    CheckJudged(seen);
    result_.counts.takeovers += CheckTakeovers(differences, seen, model_, deployment_->rules());
    if (const auto id = std::exchange(regretted_, std::nullopt)) TakeMatchBack(*id);
  }

  void CheckJudged(const Observed& seen) {
    CheckResults(seen, model_, live_, deployment_->rules(), deployment_->rule_matches(), decisions_);
    held_.DropChanged(seen);
  }

  void CheckImported(const Observed& seen) {
    model_.TakeSharedRecords(seen.records);
    CheckRecords(seen, model_);
  }

  // A feed sets aside an event that contradicts another.
  void Feed(const std::vector<Incoming>& events) {
    const engine::Delivery delivery{.file = {.name = "feed"},
                                    .on_conflict = [](const RecordView&, const std::string&) {}};
    const auto import_id = deployment_->Import(delivery, model_.settings().ReadEvents(events)).import_id;
    const std::vector<Incoming> news = model_.NewsAmong(events);
    if (import_id) {
      AddInput({*import_id, RecordsInput{delivery, news}}, Now());
      if (HasSharedIds(events)) model_.KeepSharedEventsThatAreStored(deployment_->Versions());
    } else if (std::ranges::any_of(news, [](const Incoming& event) { return !IsShared(event.record.payment_id); })) {
      throw BrokenPromise("new events were not stored");
    }
    CheckImported(deployment_->Observe());
  }

  void ImportFile(const Step& step) {
    const auto covers = step.act == Act::kExport ? std::optional(CoveredDays{step.day, step.last_day}) : std::nullopt;
    engine::Delivery delivery{.file = {.sha256 = FingerprintOf(step.entries), .name = "records.csv"},
                              .replace = step.option,
                              .actor = std::string(kClerk),
                              .on_conflict = [](const RecordView& record, const std::string& cause) {
                                if (IsShared(record.payment_id)) throw InputRefused(cause);
                                throw BrokenPromise(cause);
                              }};
    if (covers) delivery.as_export = {"", *covers};
    try {
      const engine::ImportResult result = deployment_->Import(delivery, model_.settings().ReadFile(step.entries));
      if (!result.repeated) AddInput({result.import_id.value(), RecordsInput{delivery, step.entries}}, Now());
    } catch (const InputRefused&) {
      if ((!covers || step.option) && !HasSharedIds(step.entries)) throw;
      ++result_.counts.refused_exports;
    }
    CheckImported(deployment_->Observe());
  }

  ReadAgain ReadWith(const Settings& settings) const {
    return [this, settings](uint32_t import_id) {
      const auto& records =
          std::get<RecordsInput>(std::ranges::find(model_.inputs(), import_id, &Input::import_id)->content);
      return records.is_file() ? std::optional(settings.ReadFile(records.entries)) : std::nullopt;
    };
  }

  // After a crash it is done again. Returns false if it is refused.
  bool Correct(const std::function<void()>& correction) {
    try {
      correction();
      crashes_.Arm(0);
      return true;
    } catch (const Crash&) {
      ++result_.counts.crashes;
      return Correct(correction);
    } catch (const InputRefused&) {
      const auto shares_ids = [](const Step& step) { return HasSharedIds(step.entries); };
      if (std::ranges::none_of(history_.steps, shares_ids)) throw;
      ++result_.counts.refused_corrections;
      return false;
    }
  }

  // So that all that changes from here on is the correction's doing.
  Observed JudgeBefore(const Step& step) {
    crashes_.Arm(0);
    // A match that is taken back after this one frees its records for the rules of the next.
    if (regretted_) RunSecondLevel(std::nullopt);
    RunSecondLevel(std::nullopt);
    crashes_.Arm(step.crash_at);
    return deployment_->Observe();
  }

  void CheckStoredVersions() {
    const engine::RecordHistories stored = deployment_->Versions();
    if (CheckVersions(stored, model_, deployment_->rules())) ++result_.counts.version_checks;
    // An event may have become a mere repeat.
    model_.KeepSharedEventsThatAreStored(stored);
  }

  Observed CheckCorrected() {
    Observed seen = deployment_->Observe();
    CheckImported(seen);
    CheckStoredVersions();
    live_.NoteCorrection(model_, deployment_->rules());
    CheckJudged(seen);
    return seen;
  }

  void Undo(const Step& step) {
    const std::vector<Input>& inputs = model_.inputs();
    if (inputs.empty()) return;
    const size_t later_inputs = step.choice % inputs.size();
    const Input& input = inputs[inputs.size() - 1 - later_inputs];
    const uint32_t import_id = input.import_id;
    const bool of_records = std::holds_alternative<RecordsInput>(input.content);
    const auto before = step.option ? std::nullopt : std::optional(JudgeBefore(step));
    const ReadAgain read_again = ReadWith(model_.settings());
    if (!Correct([&] { deployment_->Undo(import_id, read_again, tick_); })) return;
    // The undo began with a second level.
    live_.NoteSecondLevel(model_, deployment_->rules());
    model_.Withdraw(import_id);
    const bool is_first_correction = result_.counts.undos++ + result_.counts.rebuilds == 0;

    const Moment& then = before_import_.at(import_id);
    if (later_inputs > 0) ++lasting_steps_;
    if (then.lasting_steps == lasting_steps_) {
      decisions_ = then.decisions;
    } else if (!before) {
      // The undo has first judged what had come, which may have ended any of them unseen.
      decisions_.clear();
    }
    if (!before) held_ = {};
    const Observed after = CheckCorrected();
    if (is_first_correction) CheckOlderAreNotVoid(after, then.differences);
    if (!before) return;
    CheckMistakesAreVoid(*before, after, {import_id, of_records, then.differences});
    held_.Add(*before, after);
  }

  void Rebuild(const Step& step) {
    const Observed before = JudgeBefore(step);
    const auto stage = [&](const Settings& settings) {
      return Correct(
          [&] { deployment_->StageRebuild(settings.AppliedTo(deployment_->rules()), ReadWith(settings), tick_); });
    };
    const bool holds_channel = step.option && stage(SettingsFor(step.choice + 1));
    Settings settings = SettingsFor(step.choice);
    crashes_.Arm(step.crash_at);
    if (!stage(settings)) {
      if (!holds_channel) return;
      settings = model_.settings();
      stage(settings);
    }
    crashes_.Arm(step.crash_at);
    Correct([&] { deployment_->CommitRebuild(settings.AppliedTo(deployment_->rules()), tick_); });
    model_.Apply(settings);
    // Their runs start again from the file.
    drafts_.clear();
    ++result_.counts.rebuilds;
    ++lasting_steps_;
    const Observed after = CheckCorrected();
    CheckMistakesAreVoid(before, after, {});
    held_.Add(before, after);
  }

  void ChangeFees(uint32_t percent) {
    ++lasting_steps_;
    const FeeRate rate{.percent = percent * PowerOfTen(kSettingExponent)};
    deployment_->SetFees(percent == 0 ? nullptr : std::make_shared<FeeSchedule>(std::vector{rate}, 0));
  }

  std::vector<engine::StoredRuleMatch> RuleMatches() {
    auto matches = deployment_->rule_matches().MatchesWithin(engine::DateRange::Around(kFirstDay, 100));
    std::ranges::sort(matches, {}, &engine::StoredRuleMatch::identity);
    return matches;
  }

  void BreakMatch(uint32_t choice) {
    const auto matches = RuleMatches();
    if (matches.empty()) return;
    deployment_->BreakRuleMatch(matches[choice % matches.size()].id);
    ++lasting_steps_;
    ++result_.counts.broken_matches;
    live_.NoteSecondLevel(model_, deployment_->rules());
    CheckJudged(deployment_->Observe());
  }

  // Of those that the console would let a person do this to.
  std::optional<Difference> Pick(uint32_t choice, DiffEvent event, const std::function<bool(const Finding&)>& suits) {
    std::vector<Difference> differences = deployment_->Differences();
    const std::vector<engine::Repair> pending = deployment_->OpenRepairStore()->PendingRepairs();
    std::erase_if(differences, [&](const Difference& d) {
      return !NextStatus(d.status, event) || !suits(d.finding) ||
             std::ranges::count(pending, d.group_id, &engine::Repair::group_id) > 0;
    });
    return differences.empty() ? std::nullopt : std::optional(differences[choice % differences.size()]);
  }

  void Decide(const DiffChange& change) {
    if (!engine::TryChange(*deployment_->OpenRepairStore(), change)) throw BrokenPromise("a decision was not stored");
    ++lasting_steps_;
    ++result_.counts.decisions;
  }

  void Ignore(uint32_t choice) {
    const auto difference = Pick(choice, DiffEvent::kIgnore, [](const Finding&) { return true; });
    if (!difference) return;
    Decide(Advance(*difference, DiffEvent::kIgnore, "a test order", kClerk));
    decisions_.push_back({*difference});
  }

  void MatchByHand(uint32_t choice) {
    std::map<int64_t, Difference> members;
    for (const DiffType type : {DiffType::kChannelOnly, DiffType::kInternalOnly}) {
      for (const uint32_t pick : {choice, choice / 3}) {
        const auto member = Pick(pick, DiffEvent::kSettleByHand, [&](const Finding& f) { return f.type == type; });
        if (!member) return;
        members.emplace(member->id, *member);
      }
    }
    deployment_->MatchByHand(Pluck(members, [](const auto& member) {
      return Advance(member.second, DiffEvent::kSettleByHand, "mistyped", kClerk);
    }));
    const auto ids = Pluck(members, [](const auto& member) { return member.first; });
    for (const auto& [id, member] : members) decisions_.push_back({member, ids});
    if (choice % 3 == 1) regretted_ = ids.back();
    ++lasting_steps_;
    ++result_.counts.decisions;
  }

  void TakeMatchBack(int64_t diff_id) {
    const auto members = deployment_->TakeMatchBack(diff_id, kClerk);
    std::erase_if(decisions_,
                  [&](const StandingDecision& d) { return std::ranges::count(members, d.difference.id) > 0; });
    if (!members.empty()) ++lasting_steps_;
  }

  void AskForRepair(uint32_t choice) {
    const auto action_for = [&](const Finding& f) {
      return choice % 3 == 0 ? RepairAction::kRefund : AutomaticActionFor(f).value_or(RepairAction::kRefund);
    };
    const auto difference =
        Pick(choice, DiffEvent::kRequestRepair, [&](const Finding& f) { return Suits(action_for(f), f); });
    if (!difference) return;
    DiffChange change = Advance(*difference, DiffEvent::kRequestRepair, "the customer called", kClerk);
    change.after.requested_action = action_for(difference->finding);
    Decide(change);
  }

  // Without a step, nothing fails.
  engine::RepairPassResult RunRepairPass(const Step* step) {
    Merchant::Hooks hooks{.before_request = [this](const Difference& d, RepairAction action) {
      CheckRequest(d, action, model_, deployment_->rules());
      held_.CheckRequest(d);
      live_.CheckRequest(d, model_, deployment_->rules());
      if (IsLive(d.finding)) ++result_.counts.live_repairs;
      ++lasting_steps_;
    }};
    if (step != nullptr && !step->entries.empty()) {
      hooks.while_channel_is_asked = [&] {
        Feed(step->entries);
        if (step->choice % 2 == 0) RunSecondLevel(std::nullopt);
      };
    }
    merchant_.BeginPass(step != nullptr ? std::optional(step->choice) : std::nullopt, std::move(hooks));
    const Duration confirm_within = step != nullptr && step->option ? Duration::zero() : std::chrono::hours(48);
    const auto store = deployment_->OpenRepairStore();
    return engine::RepairPass(*store, merchant_, {deployment_->name(), deployment_->rules(), &guards_, confirm_within})
        .Run(/*without_repairs=*/false);
  }

  void ComeToRest() {
    constexpr int kMostPasses = 5;
    RunSecondLevel(std::nullopt);
    for (int pass = 0; pass < kMostPasses; ++pass) {
      if (RunRepairPass(nullptr).follow_up != Duration::zero()) break;
    }
    Feed(merchant_.RepairedRecords());
    RunSecondLevel(std::nullopt);
    CheckStoredVersions();
    result_.seen = deployment_->Observe();
    result_.counts.void_differences =
        std::ranges::count(result_.seen.differences, DiffStatus::kVoid, &Difference::status);
    CheckRepairs(result_.seen, merchant_.Applied(), history_.most_repairs_a_day);
    result_.counts.differences = std::ssize(result_.seen.differences);
    result_.counts.rule_matches = std::ssize(RuleMatches());
    result_.counts.repairs = std::ssize(result_.seen.repairs);
  }

  const History& history_;
  Crashes crashes_;
  const std::function<void()> tick_ = [this] { crashes_.Tick(); };
  const std::unique_ptr<Deployment> deployment_;
  Merchant merchant_;
  RepairGuards guards_;
  Model model_;
  LiveRows live_;
  std::map<ReconDate, Draft> drafts_;
  std::map<uint32_t, Moment> before_import_;
  int64_t lasting_steps_ = 0;
  HeldDifferences held_;
  std::vector<StandingDecision> decisions_;
  // A member of the match by hand that is taken back after the next second level.
  std::optional<int64_t> regretted_;
  Simulated result_;
};

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
  for (const auto count :
       {&Counts::steps, &Counts::crashes, &Counts::refused_exports, &Counts::differences, &Counts::decisions,
        &Counts::repairs, &Counts::undos, &Counts::rebuilds, &Counts::refused_corrections, &Counts::void_differences,
        &Counts::version_checks, &Counts::rule_matches, &Counts::broken_matches, &Counts::live_rows,
        &Counts::live_repairs, &Counts::takeovers}) {
    this->*count += other.*count;
  }
  return *this;
}

Simulated Simulate(const History& history, const OpenDeployment& open) { return Simulation(history, open).Run(); }

}  // namespace reckon::simulation
