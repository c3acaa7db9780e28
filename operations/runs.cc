#include "operations/runs.h"

#include <fmt/core.h>

#include "config/settlement_config.h"
#include "domain/errors.h"
#include "engine/repair_plan.h"
#include "operations/access.h"
#include "operations/writable.h"
#include "proto/workflow.pb.h"
#include "resources/shared_banks.h"
#include "store/backfill_days.h"
#include "store/batches.h"
#include "store/failed_runs.h"
#include "store/repair_permission.h"
#include "store/repairs.h"
#include "store/sealed_days.h"
#include "store/stops.h"
#include "store/unfinished_work.h"
#include "temporal/termination.h"
#include "workflows/bulk_decisions.h"
#include "workflows/close_month.h"
#include "workflows/settlement.h"

namespace reckon::operations {
namespace {

messages::DayRequest RequestFor(const Day& day, std::optional<Duration> wait) {
  messages::DayRequest request;
  request.set_channel(day.channel);
  request.set_date(FormatDate(day.date));
  if (wait) request.set_wait_ms(wait->count());
  return request;
}

temporal::StartOptions WorkflowOf(const Day& day) { return workflows::DayWorkflow(day.channel, FormatDate(day.date)); }

void Wake(const temporal::Client& temporal, const temporal::WorkflowRef& workflow) {
  try {
    temporal.Signal(workflow, workflows::kWakeSignal, messages::Nothing());
  } catch (const temporal::NotFound&) {
    return;  // It has ended meanwhile.
  }
}

// The run is noted here as well as by its steps, since it may be terminated before the first of them.
temporal::StartedWorkflow StartDay(Resources& resources, const temporal::Client& client, const Day& day,
                                   const messages::DayRequest& request) {
  auto started = client.Start(WorkflowOf(day), request);
  const store::Channel& channel = resources.Channel(day.channel);
  store::NoteRun(*resources.pool().Get(), channel, day.date, started.workflow.run_id, [&](const std::string& run_id) {
    return temporal::WasTerminated(client, {started.workflow.id, run_id});
  });
  return started;
}

// Returns whether the run may repair. The day no longer waits for any backfill that has yet to begin it.
bool StoreStart(store::Connection& db, const store::Channel& channel, ReconDate date, std::optional<bool> choice,
                std::string_view actor) {
  bool repair = false;
  store::Transact(db, [&] {
    const store::DayRow day(db, channel, date);
    // This write locks the day's row, so that its choice cannot change between the reading and the storing.
    store::ForgetStop(db, channel, date);
    const bool were_on = store::HasRepairsOn(db, channel, date);
    repair = choice.value_or(were_on);
    day.AllowRepairs(repair);
    store::NoteDayBegun(db, channel, date);
    if (choice) store::NoteChoiceAboutRepairs(db, channel, date, *choice);
    if (!repair) store::WithholdRepairsOfBatches(db, channel, date);
    if (choice == true) store::Audit(db, channel.id, actor, "allow_repairs", FormatDate(date));
    if (were_on && !repair) store::Audit(db, channel.id, actor, "forbid_repairs", FormatDate(date));
  });
  return repair;
}

[[noreturn]] void RefuseToJoin(const Day& day) {
  throw UsageError(fmt::format(
      "the run of {} for {} is under way with the options that it was started with; wait for it or cancel it",
      day.channel, FormatDate(day.date)));
}

[[noreturn]] void RefuseAsNotRunning(const Day& day) {
  throw UsageError(fmt::format("{} is not running for {}", day.channel, FormatDate(day.date)));
}

void RequireMayBeEmpty(store::Connection& db, const store::Channel& channel, ReconDate date) {
  if (SpanOf(date, channel.rules.zone).end > store::Now(db))
    throw UsageError("a day that has not ended cannot be declared empty");
  const auto current = store::CurrentBatch(db, channel, date);
  if (current && !store::FilesOfBatch(db, current->id).empty()) {
    throw UsageError(
        fmt::format("{} has a statement for {}, so the day cannot be declared empty; if that statement is wrong, undo "
                    "its import first",
                    channel.name, FormatDate(date)));
  }
}

bool IsUnderWay(store::Connection& db, const store::Channel& channel, ReconDate date) {
  return std::ranges::count(store::BatchesUnderWay(db, channel), date, &store::Batch::date) > 0;
}

}  // namespace

std::optional<bool> ChoiceAboutRepairs(bool with_repairs, bool without_repairs) {
  if (with_repairs && without_repairs) throw UsageError("a run cannot be both with repairs and without them");
  return with_repairs || without_repairs ? std::optional(with_repairs) : std::nullopt;
}

void RequireRunnable(Resources& resources, const store::Channel& channel, ReconDate date) {
  if (date < channel.rules.start_date) {
    throw UsageError(fmt::format("{} is before the start_date of {}, {}", FormatDate(date), channel.name,
                                 FormatDate(channel.rules.start_date)));
  }
  if (date > DateOf(store::Now(*resources.pool().Get()), channel.rules.zone))
    throw UsageError(fmt::format("{} has not begun yet in the time zone of {}", FormatDate(date), channel.name));
}

temporal::StartedWorkflow Runs::Start(const Day& day, const RunOptions& options) const {
  if (options.empty_because) RequireText("a reason", *options.empty_because);
  const store::Channel& channel = resources_.Channel(day.channel);
  RequireRunnable(resources_, channel, day.date);
  RequireWritable(resources_);
  RequireNotHeld(resources_, channel);
  if (options.empty_because) RequireMayBeEmpty(*resources_.pool().Get(), channel, day.date);
  messages::DayRequest request = RequestFor(day, options.wait);
  const bool may_join = !options.empty_because && !options.repair.has_value();
  if (!IsRunning(WorkflowOf(day).id)) {
    const auto db = resources_.pool().Get();
    store::Transact(*db, [&] {
      request.set_without_repairs(!StoreStart(*db, channel, day.date, options.repair, actor_));
      store::DayRow(*db, channel, day.date).DeclareEmpty(options.empty_because.has_value());
      if (!options.empty_because) return;
      store::Audit(*db, channel.id, actor_, "declare_empty",
                   fmt::format("{}: {}", request.date(), *options.empty_because));
    });
  } else if (!may_join) {
    RefuseToJoin(day);
  }
  const auto started = StartDay(resources_, temporal_, day, request);
  if (started.joined && !may_join) RefuseToJoin(day);
  if (started.joined) Wake(temporal_, started.workflow);
  return started;
}

temporal::WorkflowRef Runs::LookNow(const Day& day) const {
  const temporal::WorkflowRef workflow{WorkflowOf(day).id};
  if (!IsRunning(workflow.id)) RefuseAsNotRunning(day);
  Wake(temporal_, workflow);
  return workflow;
}

void Runs::GoOn(const Day& day) const {
  messages::DayRequest request = RequestFor(day, std::nullopt);
  request.set_resume(true);
  StartDay(resources_, temporal_, day, request);
}

void Runs::RunChangedStatement(const Day& day) const {
  if (IsRunning(WorkflowOf(day).id)) return;
  const store::Channel& channel = resources_.Channel(day.channel);
  const store::Batch latest = store::BatchesOfDays(*resources_.pool().Get(), channel, day.date, day.date).back();
  StartDay(resources_, temporal_, day, RequestFor(day, std::nullopt));
  Audit(day.channel, "statement_changed", latest.batch_no);
}

temporal::WorkflowRef Runs::Retry(const Day& day, const RetryOptions& options) const {
  const store::Channel& channel = resources_.Channel(day.channel);
  RequireRunnable(resources_, channel, day.date);
  RequireWritable(resources_);
  RequireNotHeld(resources_, channel);
  const auto batches = store::BatchesOfDays(*resources_.pool().Get(), channel, day.date, day.date);
  if (batches.empty()) throw UsageError(fmt::format("{} has never been run for {}", day.channel, FormatDate(day.date)));
  const store::Batch& batch = batches.back();
  const auto stage = options.shard ? options.stage.value_or(store::Stage::kMatch) : options.stage;
  if (options.shard && stage != store::Stage::kMatch)
    throw UsageError(fmt::format("the stage {} has no shards; only the match stage has", Name(*stage)));
  if (options.shard && *options.shard >= batch.shard_count) {
    if (batch.shard_count <= 1)
      throw UsageError(fmt::format("{} has no shard {}; its only shard is 0", batch.batch_no, *options.shard));
    throw UsageError(fmt::format("{} has no shard {}; its shards are 0 to {}", batch.batch_no, *options.shard,
                                 batch.shard_count - 1));
  }
  messages::DayRequest request = RequestFor(day, options.wait);
  request.set_resume(true);
  if (stage) request.set_from_stage(std::string(Name(*stage)));
  if (options.shard) request.set_shard(*options.shard);
  const bool may_join = !stage && !options.repair.has_value();
  if (!IsRunning(WorkflowOf(day).id)) {
    request.set_without_repairs(!StoreStart(*resources_.pool().Get(), channel, day.date, options.repair, actor_));
  } else if (!may_join) {
    RefuseToJoin(day);
  }

  const auto started = StartDay(resources_, temporal_, day, request);
  if (started.joined && !may_join) RefuseToJoin(day);
  if (started.joined) Wake(temporal_, started.workflow);
  Audit(day.channel, "retry", fmt::format("{} {}", batch.batch_no, request.from_stage()));
  return started.workflow;
}

temporal::WorkflowRef Runs::Cancel(const Day& day) const {
  const store::Channel& channel = resources_.Channel(day.channel);
  RequireWritable(resources_);
  const std::string id = WorkflowOf(day).id;
  const auto db = resources_.pool().Get();
  const bool running = IsRunning(id);
  if (!running && !IsUnderWay(*db, channel, day.date)) {
    const auto backfills = store::BackfillsYetToBegin(*db, channel, day.date);
    if (backfills.empty()) RefuseAsNotRunning(day);
    throw UsageError(fmt::format("the run of {} for {} has not begun, but backfill {} will run it; stop that backfill",
                                 day.channel, FormatDate(day.date), backfills.back().id));
  }
  store::Transact(*db, [&] {
    store::WithholdRepairsOfDay(*db, channel, day.date);
    store::NoteStop(*db, channel, day.date, actor_);
    // Temporal has lost the run, and a worker would bring it back.
    if (!running) store::CancelLatestRun(*db, channel, day.date);
    store::Audit(*db, channel.id, actor_, "cancel", id);
  });
  auto workflow = CancelRunning(id);
  store::WithholdRepairsOfBatches(*db, channel, day.date);
  return workflow;
}

temporal::StartedWorkflow Runs::GoOn(const store::Backfill& backfill) const {
  messages::BackfillRequest request;
  for (const std::string& channel : backfill.channels) request.add_channels(channel);
  request.set_from(FormatDate(backfill.from));
  request.set_to(FormatDate(backfill.to));
  request.set_parallel(backfill.parallel);
  request.set_repair(backfill.repair);
  request.set_wait_ms(backfill.wait.count());
  for (const auto& [date, channel] : backfill.left) {
    const auto among_channels = std::distance(backfill.channels.begin(), backfill.channels.find(channel));
    request.add_only_places(static_cast<int>((date - backfill.from) * std::ssize(backfill.channels) + among_channels));
  }
  auto started = temporal_.Start({workflows::kBackfill, backfill.workflow_id, workflows::kWorkflowQueue}, request);
  if (!started.joined) store::NoteBackfillRun(*resources_.pool().Get(), backfill.workflow_id, started.workflow.run_id);
  return started;
}

std::optional<temporal::WorkflowRef> Runs::Refresh(const std::string& channel) const {
  const bool has_results = store::LastDayRun(*resources_.pool().Get(), resources_.Channel(channel)) ||
                           resources_.config().Channel(channel).live;
  if (!has_results) return std::nullopt;
  messages::ChannelRequest request;
  request.set_channel(channel);
  return temporal_
      .SignalWithStart(workflows::RefreshWorkflow(channel), request, workflows::kWakeSignal, messages::Nothing())
      .workflow;
}

temporal::WorkflowRef Runs::Settle(const std::string& channel, FetchFromBank fetch) const {
  if (fetch == FetchFromBank::kYes) RequireWritable(resources_);
  const BankConfig* bank = SettlementOf(resources_.config().Channel(resources_.Channel(channel).name)).bank.get();
  if (const auto problem = ProblemWithBank(resources_, bank))
    throw UsageError("payouts are not checked, because " + *problem);
  messages::ChannelRequest request;
  request.set_channel(channel);
  const bool fetching = fetch == FetchFromBank::kYes && bank != nullptr && bank->source;
  const auto workflow = fetching ? workflows::FetchBankWorkflow(bank->name) : workflows::SettleWorkflow(channel);
  return temporal_.SignalWithStart(workflow, request, workflows::kWakeSignal, messages::Nothing()).workflow;
}

void Runs::Pursue(const std::string& channel) const {
  messages::ChannelRequest request;
  request.set_channel(channel);
  temporal_.Start(workflows::PursuitWorkflow(channel), request);
}

temporal::WorkflowRef Runs::GoOnRebuilding(const std::string& channel) const {
  messages::ChannelRequest request;
  request.set_channel(channel);
  return temporal_
      .SignalWithStart(workflows::RebuildWorkflow(channel), request, workflows::kWakeSignal, messages::Nothing())
      .workflow;
}

temporal::WorkflowRef Runs::ApplyBulkDecisions(const std::string& channel) const {
  messages::ChannelRequest request;
  request.set_channel(channel);
  return temporal_
      .SignalWithStart(workflows::BulkWorkflow(channel), request, workflows::kWakeSignal, messages::Nothing())
      .workflow;
}

temporal::WorkflowRef Runs::GoOnClosingMonth(int64_t close_id) const {
  messages::MonthRequest request;
  request.set_close_id(close_id);
  return temporal_.Start(workflows::MonthWorkflow(close_id), request).workflow;
}

std::optional<temporal::WorkflowDescription> Runs::Describe(const std::string& workflow_id) const {
  try {
    return temporal_.Describe({workflow_id});
  } catch (const temporal::NotFound&) {
    return std::nullopt;
  }
}

bool Runs::IsRunning(const std::string& workflow_id) const {
  const auto found = Describe(workflow_id);
  return found && found->status == temporal::WorkflowStatus::kRunning;
}

void Runs::WakeWaitingRuns(const std::string& channel) const {
  const store::Channel& registered = resources_.Channel(channel);
  const auto dates = store::DaysWaitingForRecords(*resources_.pool().Get(), registered);
  for (const ReconDate date : dates) Wake(temporal_, {WorkflowOf({channel, date}).id});
}

temporal::WorkflowRef Runs::RepairAgain(const Day& day) const {
  const store::Channel& channel = resources_.Channel(day.channel);
  RequireWritable(resources_);
  const auto db = resources_.pool().Get();
  RequireNotHeld(resources_, channel);
  const auto batch = store::CurrentBatch(*db, channel, day.date);
  if (!batch) throw UsageError(fmt::format("{} has not been reconciled for {}", day.channel, FormatDate(day.date)));
  store::Transact(*db, [&] {
    store::HoldSealedDays(*db).RequireOpen(day.date);
    store::DayRow(*db, channel, day.date).AllowRepairs(true);
    store::NoteChoiceAboutRepairs(*db, channel, day.date, true);
    store::SetRepairsAllowed(*db, batch->id, true);
    engine::OtherBookings bookings(channel.rules);
    engine::ReconsiderDay(*store::OpenRepairStore(*db, channel),
                          {channel.name, channel.rules, resources_.config().Channel(day.channel).guards()}, day.date,
                          bookings);
    store::Audit(*db, channel.id, actor_, "repair", batch->batch_no);
  });
  return Refresh(day.channel).value();
}

void Runs::Audit(const std::string& channel, std::string_view action, const std::string& what) const {
  const int channel_id = resources_.Channel(channel).id;
  store::Audit(*resources_.pool().Get(), channel_id, actor_, action, what);
}

temporal::WorkflowRef Runs::CancelRunning(const std::string& workflow_id) const {
  try {
    const auto found = temporal_.Describe({workflow_id});
    if (found.status != temporal::WorkflowStatus::kRunning) return {workflow_id};
    temporal_.Cancel({workflow_id});
    return {workflow_id, found.run_id};
  } catch (const temporal::NotFound&) {
    return {workflow_id};
  }
}

}  // namespace reckon::operations
