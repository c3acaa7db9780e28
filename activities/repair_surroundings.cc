#include "activities/repair_surroundings.h"

#include <absl/strings/ascii.h>

#include <atomic>

#include "adapters/files/digest.h"
#include "adapters/system/parallel.h"
#include "channels/trade_query.h"
#include "merchant/calls.h"
#include "messages/messages.h"
#include "metrics/metrics.h"
#include "store/repairs.h"
#include "workflows/catalog.h"

namespace reckon::activities {

std::unique_ptr<engine::RepairStore> RepairSurroundings::OpenStore() {
  // The function keeps the lease, so the connection goes back when the store ends.
  const std::shared_ptr<store::Connection> lease = call_.Db();
  return store::OpenRepairStore(
      *lease, call_.channel,
      [&call = call_, lease](store::Connection& db, const Event& event, const auto& work) {
        call.environment.publisher->Commit(db, call.channel, event, work);
      },
      announcements_);
}

ChannelAnswer RepairSurroundings::AskChannel(const Finding& finding) {
  const metrics::Timer timer(metrics::Latency::kChannelQuery, call_.channel.name);
  return Config().query.url.empty() ? AskChannelApi(*call_.config.api, finding)
                                    : reckon::AskChannel(Config().query, finding);
}

engine::ServiceAnswer RepairSurroundings::CallService(const engine::Repair& repair) {
  using enum engine::RepairState;
  const PostResult answer = PostSigned(Config().service, repair.repair_no, repair.request);
  return {answer.accepted() ? kApplied : answer.refused() ? kRefused : kPending, answer.summary};
}

std::string RepairSurroundings::NumberFor(std::string_view text) {
  return "R" + absl::AsciiStrToUpper(HexDigest(DigestKind::kSha256, text).substr(0, 31));
}

std::string RepairSurroundings::RequestFor(const std::string& repair_no, RepairAction action,
                                           const Difference& difference) {
  return json::RepairRequest(repair_no, action, first_name_, call_.channel.rules.zone, difference);
}

bool RepairSurroundings::AskTheSame(const std::string& request, const std::string& other) {
  return json::AskTheSame(request, other);
}

void RepairSurroundings::AwaitTurn() {
  using Clock = std::chrono::steady_clock;
  Clock::time_point turn;
  {
    const std::scoped_lock lock(turn_mutex_);
    turn = std::max(next_turn_, Clock::now());
    next_turn_ = turn + Clock::duration(std::chrono::seconds(1)) / Config().rate_per_second;
  }
  Sleep(std::chrono::ceil<Duration>(turn - Clock::now()));
}

void RepairSurroundings::RepairInParallel(size_t count, const std::function<void(size_t)>& work) {
  if (count == 0) return;
  StartPursuit();
  std::atomic<size_t> next = 0;
  const auto step = [&] {
    ThrowIfStopped();
    const size_t i = next++;
    if (i < count) work(i);
    return i < count;
  };
  // Any query keeps the lock, and throws if it is lost.
  RepeatInParallel(std::min(Config().concurrency, static_cast<int>(count)), step, [&] { store::Now(lock_holder_); });
}

void RepairSurroundings::Measure(const std::function<void()>& sending) {
  const metrics::Timer timer(metrics::Latency::kRepair, call_.channel.name);
  sending();
}

void RepairSurroundings::WriteInBackground(std::function<void(engine::RepairStore&)> write) {
  AwaitWritesBut(1);
  writes_.push_back(std::async(std::launch::async, [this, write = std::move(write)] { write(*OpenStore()); }));
}

void RepairSurroundings::AwaitWritesBut(size_t most_left) {
  for (; writes_.size() > most_left; writes_.pop_front()) writes_.front().get();
}

// Before the first call, so that an unknown outcome is pursued even if this run is cancelled or fails.
void RepairSurroundings::StartPursuit() {
  const temporal::StartOptions pursuit = workflows::PursuitWorkflow(call_.channel.name);
  if (std::exchange(pursuit_started_, true) || call_.activity.info().workflow_id == pursuit.id) return;
  messages::ChannelRequest request;
  request.set_channel(call_.channel.name);
  call_.environment.temporal.SignalWithStart(pursuit, request, workflows::kWakeSignal, messages::Nothing());
}

}  // namespace reckon::activities
