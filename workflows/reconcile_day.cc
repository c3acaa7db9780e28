#include <fmt/core.h>

#include <algorithm>

#include "workflows/workflows.h"

namespace reckon::workflows {
namespace {

using messages::StageRequest;
using messages::StageResult;
using temporal::Duration;

// Pauses that double up to five minutes, and end at a deadline.
class Patience {
 public:
  Patience(WorkflowContext& context, int64_t wait_ms)
      : context_(context), deadline_(context.Now() + Duration(wait_ms)) {}

  // Tells a stage when it will be asked again, if it will.
  void Announce(StageRequest& request) {
    const auto left = std::chrono::ceil<Duration>(deadline_ - context_.Now());
    next_ = std::min({next_ * 2, Duration(std::chrono::minutes(5)), left});
    request.set_waits_until_unix_ms(std::chrono::floor<Duration>(deadline_.time_since_epoch()).count());
    request.clear_next_try_ms();
    if (left > Duration::zero()) request.set_next_try_ms(next_.count());
  }

  int64_t left_ms() const {
    return std::max(std::chrono::ceil<Duration>(deadline_ - context_.Now()), Duration::zero()).count();
  }

  Task<> Pause() {
    co_await context_.Await([&] { return context_.HasSignal(kWakeSignal); }, next_);
    if (context_.ClearSignals(kWakeSignal)) next_ = kFirst;
  }

 private:
  static constexpr Duration kFirst{500};

  WorkflowContext& context_;
  temporal::Time deadline_;
  Duration next_ = kFirst;
};

class Day {
 public:
  Day(WorkflowContext& context, messages::DayRequest request) : context_(context), request_(std::move(request)) {
    stage_.set_channel(request_.channel());
    stage_.set_date(request_.date());
    stage_.set_without_repairs(request_.without_repairs());
  }

  Task<messages::DayResult> Run() {
    const messages::OpenedDay opened = co_await Open();
    stage_.set_batch_id(opened.batch_id());
    stage_.set_has_last_copy(opened.has_last_copy());
    const int64_t bill_wait_ms =
        request_.has_bill_wait_left_ms() ? request_.bill_wait_left_ms() : opened.bill_wait_ms();
    const int64_t feed_wait_ms =
        request_.has_feed_wait_left_ms() ? request_.feed_wait_left_ms() : opened.feed_wait_ms();
    if (opened.fetch()) co_await ProbeAndDownload(bill_wait_ms);

    const auto ingest = OnQueue(kIngestQueue);
    plan_ = co_await context_.Activity<messages::DayPlan>(kPlanDay, request_, ingest);
    stage_.set_batch_id(plan_.batch_id());
    if (Due("parse")) co_await Stage("parse", kIngestQueue);
    if (Due("import")) co_await Stage("import", kIngestQueue);
    if (Due("snapshot")) co_await SnapshotFeed(feed_wait_ms);
    co_await MatchShards();
    if (Due("second_level")) co_await Stage("second_level", kMatchQueue);
    if (Due("repair")) co_await Stage("repair", kRepairQueue);
    if (Due("summary")) co_await Stage("summary", kMatchQueue);
    if (plan_.stages().empty()) co_await CatchUp();

    messages::DayResult result;
    result.set_batch_no(plan_.batch_no());
    result.set_unchanged(plan_.unchanged());
    co_return result;
  }

 private:
  bool Due(const char* stage) const { return std::ranges::find(plan_.stages(), stage) != plan_.stages().end(); }

  temporal::Future<StageResult> Stage(const char* name, const char* queue) {
    return context_.Activity<StageResult>(name, stage_, OnQueue(queue, name));
  }

  Task<messages::OpenedDay> Open() {
    const auto bookkeeping = OnQueue(kWorkflowQueue);
    for (;;) {
      const auto opened = co_await context_.Activity<messages::OpenedDay>(kOpenDay, request_, bookkeeping);
      if (!opened.held_by_rebuild()) co_return opened;
      co_await context_.Sleep(std::chrono::seconds(15));
      if (context_.HistoryIsLong()) context_.ContinueAsNew(request_);
    }
  }

  // Each look adds events, and Temporal terminates a run that has too many.
  void GoOnAfreshIfLong(void (messages::DayRequest::*set_wait_left)(int64_t), const Patience& patience) {
    if (!context_.HistoryIsLong() || !context_.Patched("long-waits-continue-as-new")) return;
    messages::DayRequest next = request_;
    next.set_resume(true);
    next.clear_from_stage();
    next.clear_shard();
    (next.*set_wait_left)(patience.left_ms());
    context_.ContinueAsNew(next);
  }

  Task<> ProbeAndDownload(int64_t wait_ms) {
    for (Patience patience(context_, wait_ms);;) {
      patience.Announce(stage_);
      StageResult result = co_await Stage("probe", kIngestQueue);
      if (!result.waiting()) result = co_await Stage("download", kIngestQueue);
      if (!result.waiting()) co_return;
      if (!stage_.has_next_try_ms()) {
        throw temporal::ApplicationFailure(kStatementMissingType,
                                           fmt::format("gave up waiting for the statement: {}", result.detail()));
      }
      co_await patience.Pause();
      GoOnAfreshIfLong(&messages::DayRequest::set_bill_wait_left_ms, patience);
    }
  }

  // At the deadline the stage stops waiting: whatever the feed has not vouched for is then suspended.
  Task<> SnapshotFeed(int64_t wait_ms) {
    for (Patience patience(context_, wait_ms);;) {
      patience.Announce(stage_);
      const StageResult result = co_await Stage("snapshot", kMatchQueue);
      if (result.has_shard_count()) PlanAllShards(result.shard_count());
      if (!result.waiting()) co_return;
      co_await patience.Pause();
      GoOnAfreshIfLong(&messages::DayRequest::set_feed_wait_left_ms, patience);
    }
  }

  void PlanAllShards(int count) {
    plan_.clear_shards();
    for (int shard = 0; shard < count; ++shard) plan_.add_shards(shard);
  }

  // Every shard ends before a failure is passed on, so that a retry has only the failed ones to run.
  Task<> MatchShards() {
    std::vector<temporal::Future<StageResult>> shards;
    StageRequest request = stage_;
    for (const int shard : plan_.shards()) {
      request.set_shard(shard);
      shards.push_back(
          context_.Activity<StageResult>("match", request, OnQueue(kMatchQueue, "match-" + std::to_string(shard))));
    }
    co_await context_.Await([&] { return std::ranges::all_of(shards, &temporal::Future<StageResult>::ready); });
    for (const auto& shard : shards) co_await shard;
  }

  // A finished day is touched only if the merchant's records have moved on.
  Task<> CatchUp() {
    co_await Stage(kRejudgeChannel, kMatchQueue);
    co_await Stage(kRepairChannel, kRepairQueue);
  }

  WorkflowContext& context_;
  const messages::DayRequest request_;
  StageRequest stage_;
  messages::DayPlan plan_;
};

}  // namespace

Task<messages::DayResult> ReconcileDay(WorkflowContext& context, messages::DayRequest request) {
  messages::FailedDay failed;
  failed.set_channel(request.channel());
  failed.set_date(request.date());
  Day day(context, std::move(request));
  std::exception_ptr failure;
  try {
    co_return co_await day.Run();
  } catch (const temporal::Failure& error) {
    failed.set_cause(error.what());
    failure = std::current_exception();
  } catch (const temporal::Cancelled&) {
    failed.set_cause("cancelled");
    failed.set_cancelled(true);
    failure = std::current_exception();
  }
  temporal::ActivityOptions until_recorded = OnQueue(kWorkflowQueue);
  until_recorded.retry.max_attempts = 0;
  until_recorded.shielded = true;
  co_await context.Activity<messages::Nothing>(kFailDay, failed, until_recorded);
  std::rethrow_exception(failure);
}

}  // namespace reckon::workflows
