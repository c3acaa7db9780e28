#include "activities/stage.h"

#include <spdlog/spdlog.h>

#include "activities/terminated_runs.h"
#include "adapters/files/digest.h"
#include "adapters/system/log_context.h"
#include "domain/errors.h"
#include "metrics/metrics.h"
#include "store/imported_days.h"
#include "store/stored_channels.h"

namespace reckon::activities {
namespace {

using store::TaskState;

// Another worker may have a newer configuration, or this one may be given one, so a mistake in it is worth a retry.
// Work under a name that its channel has given up can never succeed.
const store::Channel& KnownChannel(Resources& resources, const std::string& name) {
  try {
    return resources.Channel(name);
  } catch (const UsageError& error) {
    if (store::FindChannelOnceNamed(*resources.pool().Get(), name)) throw;
    const Config& config = resources.config();
    const bool configured = config.channels.contains(name) || config.refused_channels.contains(name);
    throw std::runtime_error(configured ? error.what()
                                        : "this worker has no channel " + name +
                                              "; restart it after a change of its configuration");
  }
}

void RecordFailure(const StageCall& call, const std::exception& error, std::optional<Duration> next_try) {
  spdlog::warn("{} {} failed{}: {}", call.batch.batch_no, call.activity.info().name,
               next_try ? ", and will be tried again" : "", error.what());
  try {
    call.attempt.Stop(*call.Db(), next_try ? TaskState::kRetrying : TaskState::kFailed, error.what(), next_try);
  } catch (const std::runtime_error& unrecorded) {
    spdlog::warn("could not record a failure of {}: {}", call.batch.batch_no, unrecorded.what());
  }
}

}  // namespace

Call::Call(Environment& environment, temporal::ActivityContext& activity, const std::string& channel_name)
    : environment(environment),
      activity(activity),
      channel(KnownChannel(environment.resources, channel_name)),
      config(environment.resources.config().Channel(channel_name)) {}

StageResult StageCall::Finish(const std::function<std::string(store::Connection&)>& store_results) const {
  StageResult result;
  const auto db = Db();
  store::Transact(*db, [&] {
    result.set_detail(store_results(*db));
    attempt.Succeed(*db, result.detail());
  });
  return result;
}

StageResult StageCall::Finish(std::string detail) const {
  return Finish([&](store::Connection&) { return detail; });
}

StageResult StageCall::Wait(const std::string& reason) const {
  const auto next_try = request.has_next_try_ms() ? std::optional(Duration(request.next_try_ms())) : std::nullopt;
  const auto until =
      request.has_waits_until_unix_ms() ? std::optional(FromUnixMillis(request.waits_until_unix_ms())) : std::nullopt;
  attempt.Stop(*Db(), TaskState::kWaiting, reason, next_try, until);
  StageResult result;
  result.set_waiting(true);
  result.set_detail(reason);
  return result;
}

StageResult RunStage(const Call& call, store::Stage stage, StageFunction function,
                     const messages::StageRequest& request) {
  HeedTerminatedRun(call, DateIn(request.date()));
  StageResult result = RunTask(call, stage, function, request);
  // From the database, since the attempt that chose the count may be an earlier one whose answer was lost.
  if (stage == store::Stage::kSnapshot && !result.waiting())
    result.set_shard_count(store::GetBatch(*call.Db(), request.batch_id()).shard_count);
  return result;
}

StageResult RunTask(const Call& call, store::Stage stage, StageFunction function,
                    const messages::StageRequest& request) {
  auto db = call.Db();
  const store::TaskKey key{request.batch_id(), stage, request.shard()};
  // A stage that has succeeded is asked for again if its answer to Temporal was lost. Only a probe is then repeated,
  // since it has no results to keep.
  if (stage != store::Stage::kProbe && store::HasSucceeded(*db, key)) return {};
  const store::Batch batch = store::GetBatch(*db, key.batch_id);
  if (key.shard < 0 || key.shard >= batch.shard_count)
    throw PermanentFailure(fmt::format("{} has no shard {}; run the day again", batch.batch_no, key.shard));
  const StageCall stage_call{call, request, batch, store::TaskAttempt(*db, key, call.began())};
  db.reset();
  const LogContext context(stage_call.batch.batch_no);
  const metrics::Timer timer(metrics::Latency::kStage, call.channel.name, Name(stage));
  try {
    // Without this check, anyone who can reach Temporal could skip the download, and have the day parsed as empty.
    if (stage != store::Stage::kProbe && !stage_call.attempt.HasEarlierStageSucceeded(*call.Db(), batch.shard_count)) {
      throw PermanentFailure(fmt::format("the stage before {} has not succeeded; run the day again", Name(stage)));
    }
    StageResult result = function(stage_call);
    if (stage != store::Stage::kMatch)
      spdlog::info("{} {}: {}", stage_call.batch.batch_no, Name(stage), result.detail());
    return result;
  } catch (const PermanentFailure& error) {
    RecordFailure(stage_call, error, std::nullopt);
    throw;
  } catch (const std::exception& error) {
    RecordFailure(stage_call, error, call.activity.info().retry_delay);
    throw;
  }
}

void LogLostWorkFile(const WorkFileLost& lost) { spdlog::warn("{}; making it again from the raw files", lost.what()); }

ReconDate DateIn(const std::string& text) {
  const auto date = ParseDate(text);
  if (!date) throw UsageError("\"" + text + "\" is not a date such as 2026-08-18");
  return *date;
}

std::string ContentKeyOf(store::Connection& db, const ChannelConfig& config, const store::Batch& batch) {
  Digest key(DigestKind::kSha256);
  key.Update(config.statement.fingerprint);
  for (const auto& file : store::FilesOfBatch(db, batch.id)) key.Update(file.sha256);
  if (store::IsCut(db, batch.id)) key.Update("cut");
  return key.FinishHex();
}

std::string RowsFileOf(const store::Batch& batch) {
  return fmt::format("{}-{}-{}", batch.batch_no, batch.id, batch.content_key);
}

}  // namespace reckon::activities
