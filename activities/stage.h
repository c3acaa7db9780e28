#pragma once

#include <optional>
#include <string>

#include "activities/environment.h"
#include "proto/workflow.pb.h"
#include "store/batches.h"
#include "store/tasks.h"
#include "temporal/activity.h"

namespace reckon::activities {

using messages::StageResult;

// One attempt of any activity.
struct Call {
  Call(Environment& environment, temporal::ActivityContext& activity, const std::string& channel_name);
  Call(Environment& environment, temporal::ActivityContext& activity, const store::Channel& channel,
       const ChannelConfig& config)
      : environment(environment), activity(activity), channel(channel), config(config) {}

  Environment& environment;
  temporal::ActivityContext& activity;
  const store::Channel& channel;
  const ChannelConfig& config;

  // Idle connections are dropped by the server, so a long step takes one only when it needs it.
  store::Pool::Lease Db() const { return environment.resources.pool().Get(); }
  store::AttemptTime began() const { return std::chrono::floor<std::chrono::microseconds>(activity.info().started_at); }
  FileStore& files() const { return environment.resources.files(); }
  std::function<void()> KeepGoing() const {
    return [this] { activity.ThrowIfStopped(); };
  }
};

// One attempt of a stage, with its row in recon_task.
struct StageCall : Call {
  const messages::StageRequest& request;
  store::Batch batch;
  store::TaskAttempt attempt;

  // Commits the stage's results and its success together, unless a later attempt has begun.
  StageResult Finish(const std::function<std::string(store::Connection&)>& store_results) const;
  StageResult Finish(std::string detail) const;
  // The workflow will ask again, or give up.
  StageResult Wait(const std::string& reason) const;
};

using StageFunction = StageResult (*)(const StageCall&);
StageResult RunStage(const Call& call, store::Stage stage, StageFunction function,
                     const messages::StageRequest& request);
// The same outside a day's workflow.
StageResult RunTask(const Call& call, store::Stage stage, StageFunction function,
                    const messages::StageRequest& request);

void LogLostWorkFile(const WorkFileLost& lost);

// What `use` gives. If it meets a work file that is lost, `make_again` is called, and `use` starts over.
template <class Use, class MakeAgain>
auto WithWorkFile(Use use, MakeAgain make_again) {
  try {
    return use();
  } catch (const WorkFileLost& lost) {
    LogLostWorkFile(lost);
  }
  make_again();
  return use();
}

ReconDate DateIn(const std::string& text);
// A hash of the batch's files, and of how they would be read now.
std::string ContentKeyOf(store::Connection& db, const ChannelConfig& config, const store::Batch& batch);
// The parsed and sorted rows, on their way from parse to import.
std::string RowsFileOf(const store::Batch& batch);

}  // namespace reckon::activities
