#include <fmt/core.h>

#include "activities/activities.h"
#include "activities/repair_surroundings.h"
#include "activities/terminated_runs.h"
#include "engine/repair_pass.h"
#include "resources/books.h"
#include "resources/orders.h"
#include "store/backfill_days.h"
#include "store/rebuilds.h"
#include "store/repairs.h"
#include "store/stored_channels.h"

namespace reckon::activities {
namespace {

// Only if the day's own row allows them. `attempt` is null outside the repair stage.
void AllowRepairs(const Call& call, store::Connection& db, const store::Batch& batch, const store::TaskAttempt* attempt,
                  engine::RepairPass& pass) {
  if (batch.repairs_allowed) return pass.Reconsider(batch.date, engine::Reconsidered::kWithheld);
  store::Transact(db, [&] {
    if (!store::DayRow(db, call.channel, batch.date).Read().repairs_allowed) return;
    // It may have been a cancel of this very attempt that forbade them, while the attempt waited for the lock.
    if (attempt != nullptr) attempt->CheckFence(db);
    store::SetRepairsAllowed(db, batch.id, true);
    pass.Reconsider(batch.date, engine::Reconsidered::kAll);
  });
}

// `batch_id` is zero outside a day's run.
StageResult RunRepairPass(const Call& call, bool without_repairs, uint32_t batch_id,
                          const store::TaskAttempt* attempt) {
  JudgeOrders(call.environment.resources, call.KeepGoing());
  const auto db = call.Db();
  // One pass at a time also keeps the rate limit the channel's own.
  const store::NamedLock lock(*db, "repair/" + call.channel.name, call.KeepGoing());
  // It may have been renamed, removed or rebuilt while this waited.
  call.environment.resources.Channel(call.channel.name);
  store::RequireNoRebuild(*db, call.channel);
  const auto repair_store = store::OpenRepairStore(*db, call.channel);
  const std::string first_name = store::ReadStoredChannel(*db, call.channel.id).first_name;
  RepairSurroundings surroundings(call, *db, first_name);
  engine::RepairPass pass(
      *repair_store, surroundings,
      {first_name, call.channel.rules, call.config.guards(), call.config.repair.value_or(RepairConfig()).confirm_within,
       PaidOrderFinderFor(call.environment.resources, call.channel, call.KeepGoing()),
       RefundGuardFor(call.environment.resources, call.channel, call.KeepGoing())});
  if (batch_id != 0 && !without_repairs) AllowRepairs(call, *db, store::GetBatch(*db, batch_id), attempt, pass);
  const engine::RepairPassResult done = pass.Run(without_repairs);
  store::RefreshBatchStates(*db, call.channel);

  StageResult result;
  if (done.follow_up) result.set_follow_up_ms(done.follow_up->count());
  result.set_detail(
      fmt::format("{} repaired, {} not possible, {} sent to people", done.applied, done.failed, done.sent_to_people));
  return result;
}

}  // namespace

StageResult Repair(const StageCall& call) {
  return call.Finish(RunRepairPass(call, call.request.without_repairs(), call.batch.id, &call.attempt).detail());
}

StageResult RepairChannel(const Call& call, const messages::StageRequest& request) {
  const auto date = ParseDate(request.date());
  if (date) HeedTerminatedRun(call, *date);
  StageResult result = RunRepairPass(call, request.without_repairs(), request.batch_id(), nullptr);
  if (!date) return result;
  // This is the last step of a run that found its day unchanged. The settings of its books may have changed.
  CheckBooks(call.environment.resources, call.channel, call.KeepGoing());
  store::NoteDayDone(*call.Db(), call.channel, *date);
  return result;
}

}  // namespace reckon::activities
