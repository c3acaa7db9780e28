#include "tests/simulation/model.h"

#include "domain/first_level.h"
#include "domain/lists.h"
#include "engine/rule_roles.h"

namespace reckon::simulation {

void Model::Add(Input input) { Take(inputs_.emplace_back(std::move(input))); }

void Model::DeclareComplete(Span span) {
  declared_.Add(span);
  completeness_.feed.Add(span);
}

void Model::Withdraw(uint32_t import_id) {
  const auto withdrawn = std::ranges::find(inputs_, import_id, &Input::import_id);
  records_were_corrected_ |= std::holds_alternative<RecordsInput>(withdrawn->content);
  inputs_.erase(withdrawn);
  StartAgain();
}

void Model::Apply(const Settings& settings) {
  settings_ = settings;
  records_were_corrected_ = true;
  StartAgain();
}

void Model::TakeSharedRecords(const std::vector<Record>& records) {
  shared_ = records;
  std::erase_if(shared_, [](const Record& r) { return !IsShared(r.payment_id); });
}

void Model::StartAgain() {
  Model fresh;
  fresh.settings_ = settings_;
  fresh.records_were_corrected_ = records_were_corrected_;
  for (const Span& span : declared_.spans()) fresh.DeclareComplete(span);
  for (Input& input : inputs_) fresh.Add(std::move(input));
  *this = std::move(fresh);
}

void Model::Take(const Input& input) {
  if (const auto* statement = std::get_if<StatementInput>(&input.content)) {
    statements_[statement->date] = statement->rows;
    completeness_.statements[statement->date] = statement->covered_kinds;
    return;
  }
  const auto& records = std::get<RecordsInput>(input.content);
  std::vector<Incoming> entries = records.entries;
  std::erase_if(entries, [](const Incoming& entry) { return IsShared(entry.record.payment_id); });
  const auto& as_export = records.delivery.as_export;
  if (records.is_file()) {
    AddFile(settings_.ReadFile(entries), as_export ? std::optional(as_export->covers) : std::nullopt);
  } else {
    AddLiveEvents(settings_.ReadEvents(entries));
  }
  if (as_export) completeness_.feed.Add(as_export->covers.In(settings_.zone()));
  std::ranges::copy_if(CurrentRecords(), std::back_inserter(ever_paid_),
                       [](const Record& r) { return r.settled() && !IsShared(r.payment_id); });
}

std::vector<Incoming> Model::NewsAmong(const std::vector<Incoming>& events) const {
  std::vector<Incoming> news;
  std::ranges::copy_if(events, std::back_inserter(news), [&](const Incoming& event) {
    const Record& r = event.record;
    const auto live = live_.find(r.payment_id);
    if (live == live_.end()) return true;
    return event.deleted ? !live->second.deletions.contains(*r.version) : !live->second.by_version.contains(*r.version);
  });
  return news;
}

void Model::KeepSharedEventsThatAreStored(const engine::RecordHistories& histories) {
  for (Input& input : inputs_) {
    auto* batch = std::get_if<RecordsInput>(&input.content);
    if (batch == nullptr || batch->is_file()) continue;
    const std::vector<Incoming> events = batch->entries;
    std::erase_if(batch->entries, [](const Incoming& event) { return IsShared(event.record.payment_id); });
    for (const auto& [id, history] : histories) {
      for (size_t i = 0; i < history.versions.size(); ++i) {
        const engine::VersionPlace& place = history.places[i];
        if (!IsShared(id) || place.file_id != input.import_id || place.restored_by != 0) continue;
        batch->entries.push_back(*std::ranges::find_if(events, [&](const Incoming& event) {
          return event.record.payment_id == id &&
                 VersionOf(View(event.record), event.deleted).SaysTheSameAs(history.versions[i]);
        }));
      }
    }
  }
}

// The highest version counts, as it first came, unless it was deleted.
void Model::AddLiveEvents(const std::vector<Incoming>& events) {
  for (const auto& [record, deleted] : events) {
    LiveRecord& live = live_[record.payment_id];
    if (deleted) {
      live.deletions.insert(*record.version);
    } else {
      live.by_version.emplace(*record.version, record);
    }
  }
}

// The last word counts, and an export takes back what exports said of its days.
void Model::AddFile(const std::vector<Incoming>& records, std::optional<CoveredDays> covers) {
  std::erase_if(from_files_,
                [&](const FileRecord& r) { return covers && r.held_for && covers->Contains(*r.held_for); });
  for (const auto& [record, deleted] : records) {
    // It does not take over a record of another day that it only repeats.
    const auto last = std::ranges::find(from_files_.rbegin(), from_files_.rend(), record.payment_id,
                                        [](const FileRecord& r) { return r.record.payment_id; });
    const bool repeats = last != from_files_.rend() && ContentHash(View(last->record)) == ContentHash(View(record));
    if (repeats && covers && !covers->Contains(record.date)) continue;
    from_files_.push_back({record, covers ? std::optional(covers->DayThatHolds(record.date)) : std::nullopt});
  }
}

std::vector<Record> Model::CurrentRecords() const {
  std::map<std::string_view, const Record*> current;
  for (const FileRecord& r : from_files_) current[r.record.payment_id] = &r.record;
  for (const auto& [id, live] : live_) {
    const auto highest = live.by_version.rbegin();
    if (highest != live.by_version.rend() && live.deletions.lower_bound(highest->first) == live.deletions.end())
      current[id] = &highest->second;
  }
  for (const Record& r : shared_) current[r.payment_id] = &r;
  return Pluck(current, [](const auto& entry) { return *entry.second; });
}

namespace {

void ApplyRules(std::vector<Group>& groups, const MatchRules& rules, const engine::HeldRecords& held,
                Expected& expected) {
  RecordPool pool;
  std::vector<Group*> group_of;
  for (Group& group : groups) {
    const RecordView* loose = engine::RecordForRules(group, rules);
    if (loose == nullptr || held.Holds(*loose)) continue;
    pool.Add(*loose);
    group_of.push_back(&group);
  }
  for (const RuleMatch& match : FindRuleMatches(pool, rules)) {
    RuleVerdict verdict = JudgeRuleMatch(pool, match, rules);
    expected.rule_matches.insert(engine::IdentityOf(pool, match));
    for (const RecordPool::Index member : match.members) {
      engine::TakeRole(*group_of[member], {engine::RuleMatchState::kApplied, std::string(match.rule), verdict.outcome,
                                           std::exchange(verdict.finding, std::nullopt)});
    }
  }
}

}  // namespace

Expected Model::OnePass(const MatchRules& rules, const engine::HeldRecords* held) const {
  const std::vector<Record> records = CurrentRecords();
  std::vector<RecordView> all = Pluck(records, View);
  for (const auto& [date, rows] : statements_) std::ranges::transform(rows, std::back_inserter(all), View);

  Expected expected;
  std::vector<Group> groups = JudgeGroups(all, rules, completeness_);
  if (held != nullptr && ReachOf(rules).any) ApplyRules(groups, rules, *held, expected);
  for (const Group& group : groups) {
    if (ShowsDifference(group)) expected.findings.push_back(FindingOf(group));
    if (group.Is(Outcome::kSuspended)) ++expected.suspensions;
  }
  for (const auto& statement : statements_) {
    const ReconDate date = statement.first;
    std::vector<RecordView> of_day;
    std::ranges::copy_if(all, std::back_inserter(of_day), [&](const RecordView& r) { return r.date == date; });
    Totals& totals = expected.outcomes[date] = MatchFirstLevel(of_day, rules).totals;
    for (const Group& group : groups) ApplyMoves(group.moves, date, totals);
    std::erase_if(totals, [](const auto& entry) { return entry.second == Tally{}; });
  }
  return expected;
}

}  // namespace reckon::simulation
