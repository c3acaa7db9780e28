#include <fmt/core.h>

#include <set>

#include "activities/activities.h"
#include "activities/day_stages.h"
#include "activities/terminated_runs.h"
#include "config/shards.h"
#include "domain/errors.h"
#include "engine/repair_plan.h"
#include "store/backfill_days.h"
#include "store/failed_runs.h"
#include "store/imported_days.h"
#include "store/rebuilds.h"
#include "store/repair_permission.h"
#include "store/repairs.h"
#include "store/schedules.h"
#include "store/sealed_days.h"
#include "store/stops.h"

namespace reckon::activities {
namespace {

using store::Batch;
using store::Connection;
using store::Stage;

// How far the database's clock may be behind Temporal's at a launch just after midnight.
constexpr auto kClockSkew = std::chrono::minutes(10);

std::optional<Batch> LatestBatch(Connection& db, const Call& call, ReconDate date) {
  auto batches = store::BatchesOfDays(db, call.channel, date, date);
  return batches.empty() ? std::nullopt : std::optional(std::move(batches.back()));
}

// The statement may have been mended at its source since.
bool FailedToParse(Connection& db, const Call& call, ReconDate date) {
  const auto batch = LatestBatch(db, call, date);
  return batch && batch->is_draft() && store::HasFailed(db, {batch->id, Stage::kParse});
}

// Returns the batch to go on with, unless the statement has to be fetched again.
std::optional<Batch> Rewind(Connection& db, const Call& call, const messages::DayRequest& request) {
  const auto batch = LatestBatch(db, call, DateIn(request.date()));
  if (!batch) return std::nullopt;
  if (const auto stage = FindByName<Stage>(request.from_stage())) {
    // The current revision is evidence, so its files and rows stay. The statement is fetched again into a new draft,
    // which replaces it only if it differs.
    const bool needs_new_draft = !batch->is_draft() && *stage < Stage::kSnapshot;
    store::ResetTasksFrom(db, batch->id, needs_new_draft ? Stage::kSnapshot : *stage,
                          request.has_shard() ? std::optional(request.shard()) : std::nullopt);
    if (needs_new_draft) return std::nullopt;
  }
  return store::HasSucceeded(db, {batch->id, Stage::kDownload}) ? batch : std::nullopt;
}

// Keeps what earlier runs made of the same content, and nothing else.
void PrepareDraft(Connection& db, const Call& call, Batch& draft, const std::string& content_key) {
  if (draft.content_key != content_key) {
    store::ResetTasksFrom(db, draft.id, Stage::kParse);
    store::EmptyDraft(db, draft);
    call.files().RemoveWorkFiles(RowsFileOf(draft));
    store::SetContentKey(db, draft.id, content_key);
  } else if (!store::HasSucceeded(db, {draft.id, Stage::kImport}) && !call.files().HasWorkFile(RowsFileOf(draft))) {
    store::ResetTasksFrom(db, draft.id, Stage::kParse);
  }
}

// Then only the repair stage may allow them, also for a new revision, since it takes back what went to people.
bool WasRunWithoutRepairs(Connection& db, const Call& call, ReconDate date) {
  const auto current = store::CurrentBatch(db, call.channel, date);
  return call.config.guards() != nullptr && current && !current->repairs_allowed;
}

// For a run that may repair, and that would go on after the repair stage.
void RewindToWithheldRepairs(Connection& db, const Call& call, const Batch& batch) {
  if (!store::HasSucceeded(db, {batch.id, Stage::kRepair}) || store::HasSucceeded(db, {batch.id, Stage::kSummary}))
    return;
  const auto withheld = engine::WaitingForReview(batch.date, engine::Reconsidered::kWithheld);
  if (WasRunWithoutRepairs(db, call, batch.date) || store::OpenRepairStore(db, call.channel)->AnyDifference(withheld))
    store::ResetTasksFrom(db, batch.id, Stage::kRepair);
}

void ListWhatIsDue(Connection& db, const Batch& batch, messages::DayPlan& plan) {
  std::set<std::pair<Stage, int>> done;
  for (const store::Task& task : store::TasksOf(db, batch.id)) {
    if (task.state == store::TaskState::kSucceeded) done.emplace(task.key.stage, task.key.shard);
  }
  for (int shard = 0; shard < batch.shard_count; ++shard) {
    if (!done.contains({Stage::kMatch, shard})) plan.add_shards(shard);
  }
  for (const auto name : NamesOf(Stage{})) {
    const auto stage = FromName<Stage>(name);
    const bool due = stage == Stage::kMatch ? !plan.shards().empty() : !done.contains({stage, 0});
    if (due && stage >= Stage::kParse) plan.add_stages(std::string(name));
  }
}

}  // namespace

messages::OpenedDay OpenDay(const Call& call, const messages::DayRequest& request) {
  const ReconDate date = DateIn(request.date());
  if (date < call.channel.rules.start_date) {
    throw UsageError(fmt::format("{} is before the start_date of {}", request.date(), request.channel()));
  }
  if (date > DateOf(store::Now(*call.Db()), call.channel.rules.zone)) {
    throw UsageError(fmt::format("{} has not begun yet in the time zone of {}", request.date(), request.channel()));
  }
  HeedTerminatedBackfills(call, date);
  HeedTerminatedRun(call, date);
  messages::OpenedDay opened;
  opened.set_held_by_rebuild(store::HoldOfRebuild(*call.Db(), call.channel).has_value());
  if (opened.held_by_rebuild()) return opened;
  opened.set_bill_wait_ms(request.has_wait_ms() ? request.wait_ms() : call.config.bill_wait.count());
  opened.set_feed_wait_ms(request.has_wait_ms() ? request.wait_ms() : call.config.feed_wait.count());
  const auto db = call.Db();
  store::Transact(*db, [&] {
    store::HoldSealedDays(*db).RequireOpen(date);
    const store::DayRow day(*db, call.channel, date);
    day.TakeOver(call.began());
    store::NoteDayBegun(*db, call.channel, date);
    store::NoteRunGoesOn(*db, call.channel, date);
    opened.set_has_last_copy(request.resume() && FailedToParse(*db, call, date));
    std::optional<Batch> batch =
        request.resume() && !opened.has_last_copy() ? Rewind(*db, call, request) : std::nullopt;
    opened.set_fetch(!batch);
    if (!batch) {
      // One shard, until the snapshot knows the day's size.
      batch = store::OpenDraft(*db, call.channel, date, call.config.shards == kShardsBySize ? 1 : call.config.shards);
      store::ResetTask(*db, batch->id, Stage::kProbe);
      store::ResetTask(*db, batch->id, Stage::kDownload);
      store::AdvanceBatch(*db, batch->id, BatchEvent::kFetch);
    }
    const bool repairs = !request.without_repairs() && day.Read().repairs_allowed;
    if (batch->is_draft()) store::SetRepairsAllowed(*db, batch->id, repairs && !WasRunWithoutRepairs(*db, call, date));
    opened.set_batch_id(batch->id);
  });
  return opened;
}

messages::DayPlan PlanDay(const Call& call, const messages::DayRequest& request) {
  HeedTerminatedRun(call, DateIn(request.date()));
  messages::DayPlan plan;
  const auto db = call.Db();
  store::Transact(*db, [&] {
    plan.Clear();
    const store::DayRow day(*db, call.channel, DateIn(request.date()));
    day.TakeOver(call.began());
    day.DeclareEmpty(false);
    Batch batch = LatestBatch(*db, call, DateIn(request.date())).value();
    if (batch.is_draft()) {
      const std::string content_key = ContentKeyOf(*db, call.config, batch);
      const auto current = store::CurrentBatch(*db, call.channel, batch.date);
      if (current && current->content_key == content_key) {
        store::NoteImportRun(*db, batch, current->import_id.value());
        // A retry shows its own look at the source. A plain run of an unchanged day leaves no trace.
        if (request.resume()) store::PassOnFetchTasks(*db, batch.id, current->id);
        store::DeleteDraft(*db, batch);
        batch = *current;
      } else {
        PrepareDraft(*db, call, batch, content_key);
      }
    }
    RewindIfWorkIsLost(*db, call, batch);
    if (!request.without_repairs() && day.Read().repairs_allowed) RewindToWithheldRepairs(*db, call, batch);
    plan.set_batch_id(batch.id);
    plan.set_batch_no(batch.batch_no);
    ListWhatIsDue(*db, batch, plan);
    plan.set_unchanged(plan.stages().empty());
    if (!plan.unchanged()) store::AdvanceBatch(*db, batch.id, BatchEvent::kReconcile);
  });
  return plan;
}

messages::Nothing FailDay(const Call& call, const messages::FailedDay& failed) {
  if (const auto date = ParseDate(failed.date())) {
    store::FailRun(*call.Db(), call.channel, *date, {call.began(), failed.cause(), failed.cancelled()});
  }
  return {};
}

messages::DayRequest DayBefore(const Call& call, const messages::DateRequest& request) {
  const MatchRules& rules = call.channel.rules;
  const ReconDate date = DateOf(FromUnixMillis(request.at_unix_ms()), rules.zone) - 1;
  messages::DayRequest day;
  day.set_channel(request.channel());
  if (date < rules.start_date) return day;
  day.set_date(FormatDate(date));
  // Anybody who can reach Temporal can ask for this, so it allows repairs only as the schedule itself would.
  const auto db = call.Db();
  store::Transact(*db, [&] {
    if (date < DateOf(store::Now(*db) + kClockSkew, rules.zone) && store::TakeLaunch(*db, call.channel, date)) {
      store::AllowRepairsUnlessWithheld(*db, call.channel, date);
    }
  });
  return day;
}

}  // namespace reckon::activities
