#include "operations/runs.h"

#include <fmt/core.h>

#include "config/settlement_config.h"
#include "domain/errors.h"
#include "engine/repair_plan.h"
#include "operations/access.h"
#include "operations/backfill_id.h"
#include "operations/writable.h"
#include "proto/workflow.pb.h"
#include "resources/shared_banks.h"
#include "store/backfill_days.h"
#include "store/batches.h"
#include "store/failed_runs.h"
#include "store/repair_permission.h"
#include "store/repairs.h"
#include "store/sealed_days.h"
#include "store/unfinished_work.h"
#include "temporal/termination.h"
#include "workflows/bulk_decisions.h"
#include "workflows/settlement.h"

namespace reckon::operations {
namespace {

constexpr int kMostBackfillDays = 3660;

void RequireStarted(const store::Channel& channel, ReconDate date) {
  if (date >= channel.rules.start_date) return;
  throw UsageError(fmt::format("{} is before the start_date of {}, {}", FormatDate(date), channel.name,
                               FormatDate(channel.rules.start_date)));
}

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

// It stands in place of the choice of any backfill that has yet to begin the day.
void StoreChoiceAboutRepairs(store::Connection& db, const store::Channel& channel, ReconDate date, bool allowed) {
  store::Transact(db, [&] {
    store::DayRow(db, channel, date).AllowRepairs(allowed);
    store::NoteDayBegun(db, channel, date);
    if (!allowed) store::WithholdRepairsOfBatches(db, channel, date);
  });
}

bool IsUnderWay(store::Connection& db, const store::Channel& channel, ReconDate date) {
  return std::ranges::count(store::BatchesUnderWay(db, channel), date, &store::Batch::date) > 0;
}

}  // namespace

temporal::StartedWorkflow Runs::Start(const Day& day, const RunOptions& options) const {
  if (options.empty_because) RequireText("a reason", *options.empty_because);
  const store::Channel& channel = resources_.Channel(day.channel);
  RequireStarted(channel, day.date);
  RequireWritable(resources_);
  RequireNotHeld(resources_, channel);
  messages::DayRequest request = RequestFor(day, options.wait);
  request.set_without_repairs(options.without_repairs);
  const std::string id = WorkflowOf(day).id;
  const auto refuse_to_join = [&] {
    if (!options.empty_because && !options.without_repairs) return;
    throw UsageError(fmt::format("{} is under way with the options that it was started with; cancel it first", id));
  };
  if (options.empty_because && SpanOf(day.date, channel.rules.zone).end > store::Now(*resources_.pool().Get())) {
    throw UsageError("a day that has not ended cannot be declared empty");
  }
  if (IsRunning(id)) {
    refuse_to_join();
  } else {
    const auto db = resources_.pool().Get();
    store::Transact(*db, [&] {
      StoreChoiceAboutRepairs(*db, channel, day.date, !options.without_repairs);
      store::DayRow(*db, channel, day.date).DeclareEmpty(options.empty_because.has_value());
      if (!options.empty_because) return;
      store::Audit(*db, channel.id, actor_, "declare_empty",
                   fmt::format("{}: {}", request.date(), *options.empty_because));
    });
  }
  const auto started = StartDay(resources_, temporal_, day, request);
  if (started.joined) refuse_to_join();
  if (started.joined) Wake(temporal_, started.workflow);
  return started;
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
  RequireWritable(resources_);
  RequireNotHeld(resources_, resources_.Channel(day.channel));
  const auto batches =
      store::BatchesOfDays(*resources_.pool().Get(), resources_.Channel(day.channel), day.date, day.date);
  if (batches.empty()) throw UsageError(fmt::format("{} has never been run for {}", day.channel, FormatDate(day.date)));
  const store::Batch& batch = batches.back();
  const auto stage = options.shard ? options.stage.value_or(store::Stage::kMatch) : options.stage;
  if (options.shard && (stage != store::Stage::kMatch || *options.shard >= batch.shard_count)) {
    throw UsageError(
        fmt::format("only the match stage has shards, and {} has 0 to {}", batch.batch_no, batch.shard_count - 1));
  }
  messages::DayRequest request = RequestFor(day, options.wait);
  request.set_resume(true);
  request.set_without_repairs(!batch.repairs_allowed && !options.repair);
  if (stage) request.set_from_stage(std::string(Name(*stage)));
  if (options.shard) request.set_shard(*options.shard);
  if (!IsRunning(WorkflowOf(day).id)) {
    const store::Channel& channel = resources_.Channel(day.channel);
    const auto db = resources_.pool().Get();
    if (options.repair || !batch.repairs_allowed) {
      StoreChoiceAboutRepairs(*db, channel, day.date, options.repair);
    } else {
      store::AllowRepairsUnlessWithheld(*db, channel, day.date);
    }
  }

  const auto started = StartDay(resources_, temporal_, day, request);
  if (started.joined && stage)
    throw UsageError(fmt::format("{} is under way; wait for it or cancel it", started.workflow.id));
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
    if (backfills.empty()) throw UsageError(id + " is not running");
    throw UsageError(fmt::format("{} has not begun, but {} will run it; cancel that, with --from and --to", id,
                                 backfills.back().workflow_id));
  }
  store::Transact(*db, [&] {
    store::WithholdRepairsOfDay(*db, channel, day.date);
    // Temporal has lost the run, and a worker would bring it back.
    if (!running) store::CancelLatestRun(*db, channel, day.date);
    store::Audit(*db, channel.id, actor_, "cancel", id);
  });
  auto workflow = CancelRunning(id);
  store::WithholdRepairsOfBatches(*db, channel, day.date);
  return workflow;
}

temporal::StartedWorkflow Runs::StartBackfill(const BackfillOptions& options) const {
  if (options.to < options.from || options.to - options.from >= kMostBackfillDays) {
    throw UsageError(fmt::format("--to must be on or after --from, and within {} days of it", kMostBackfillDays));
  }
  const store::Backfill backfill{.workflow_id = BackfillId(options),
                                 .channels = {options.channels.begin(), options.channels.end()},
                                 .from = options.from,
                                 .to = options.to,
                                 .parallel = options.parallel,
                                 .repair = options.repair,
                                 .wait = options.wait};
  for (const std::string& channel : backfill.channels) {
    RequireStarted(resources_.Channel(channel), options.from);
    RequireNotHeld(resources_, resources_.Channel(channel));
  }
  RequireWritable(resources_);
  if (!IsRunning(backfill.workflow_id)) {
    const auto db = resources_.pool().Get();
    store::Transact(*db, [&] {
      store::EndBackfill(*db, backfill.workflow_id, store::Now(*db));
      store::AddBackfill(*db, backfill);
    });
  }
  const auto started = GoOn(backfill);
  for (const std::string& channel : backfill.channels) {
    if (!started.joined) Audit(channel, "backfill", started.workflow.id + (options.repair ? " with repairs" : ""));
  }
  return started;
}

temporal::StartedWorkflow Runs::GoOn(const store::Backfill& backfill) const {
  messages::BackfillRequest request;
  for (const std::string& channel : backfill.channels) request.add_channels(channel);
  request.set_from(FormatDate(backfill.from));
  request.set_to(FormatDate(backfill.to));
  request.set_parallel(backfill.parallel);
  request.set_repair(backfill.repair);
  request.set_wait_ms(backfill.wait.count());
  auto started = temporal_.Start({workflows::kBackfill, backfill.workflow_id, workflows::kWorkflowQueue}, request);
  if (!started.joined) store::NoteBackfillRun(*resources_.pool().Get(), backfill.workflow_id, started.workflow.run_id);
  return started;
}

temporal::WorkflowRef Runs::CancelBackfill(const BackfillOptions& options) const {
  RequireWritable(resources_);
  const std::string id = BackfillId(options);
  const auto channels = Pluck(options.channels, [&](const std::string& name) { return &resources_.Channel(name); });
  const auto db = resources_.pool().Get();
  std::vector<Day> under_way;
  for (const store::Channel* channel : channels) {
    for (const ReconDate date : store::BackfillDaysUnderWay(*db, id, *channel))
      under_way.push_back({channel->name, date});
  }
  const bool has_days_left = std::ranges::count(store::UnfinishedBackfills(*db), id, &store::Backfill::workflow_id) > 0;
  if (!IsRunning(id) && !has_days_left && under_way.empty()) throw UsageError(id + " is not running");
  store::Transact(*db, [&] {
    for (const Day& day : under_way) store::WithholdRepairsOfDay(*db, resources_.Channel(day.channel), day.date);
    store::EndBackfill(*db, id, store::Now(*db));
    for (const store::Channel* channel : channels) store::Audit(*db, channel->id, actor_, "cancel", id);
  });
  auto workflow = CancelRunning(id);
  // After a loss, these are no children of that workflow, or have no workflow at all.
  for (const Day& day : under_way) {
    CancelRunning(WorkflowOf(day).id);
    store::CancelLatestRun(*db, resources_.Channel(day.channel), day.date);
  }
  return workflow;
}

BackfillProgress Runs::ProgressOf(const temporal::WorkflowRef& backfill) const {
  const auto answer = temporal_.Query<messages::BackfillProgress>({backfill.id}, workflows::kProgressQuery);
  BackfillProgress progress{answer.total(), answer.succeeded(), answer.failed()};
  for (const auto& failure : answer.failures())
    progress.failures.push_back({failure.channel(), failure.date(), failure.cause()});
  return progress;
}

std::optional<temporal::WorkflowRef> Runs::Refresh(const std::string& channel) const {
  if (!store::LastDayRun(*resources_.pool().Get(), resources_.Channel(channel))) return std::nullopt;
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

// The result has no run id if Temporal had nothing to cancel.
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
