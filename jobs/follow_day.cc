#include "jobs/follow_day.h"

#include <fmt/core.h>
#include <unistd.h>

#include "domain/errors.h"
#include "jobs/retry_notices.h"
#include "store/batches.h"

namespace reckon::jobs {
namespace {

using store::Stage;
using store::TaskState;

class StageProgress {
 public:
  StageProgress(Resources& resources, const operations::Day& day)
      : pool_(resources.pool()),
        channel_(resources.Channel(day.channel)),
        date_(day.date),
        since_(store::Now(*pool_.Get())) {}

  // Returns what the run is waiting for, if anything.
  std::optional<std::string> Show() {
    const auto run = ReadRun();
    if (!run) return std::nullopt;
    std::optional<std::string> waiting_for;
    for (const store::Task& task : run->tasks) {
      if (task.state == TaskState::kWaiting) waiting_for = task.detail;
      if (task.state == TaskState::kWaiting && task.waits_until) {
        const std::string until =
            FormatInstant(std::chrono::floor<std::chrono::seconds>(*task.waits_until), channel_.rules.zone);
        Say(task.key.stage, "waiting", fmt::format("{} (until {})", task.detail, until));
      } else if (task.state == TaskState::kWaiting || task.state == TaskState::kRetrying) {
        Say(task.key.stage, task.state == TaskState::kWaiting ? "waiting" : "retrying", task.detail);
      } else if (task.key.stage == Stage::kMatch) {
        if (task.key.shard == 0) ShowShards(run->tasks, run->shard_count);
      } else if (task.state == TaskState::kSucceeded && *task.finished_at >= since_) {
        Say(task.key.stage, Seconds(*task.finished_at - task.started_at), task.detail);
      }
    }
    return waiting_for;
  }

  bool has_shown_any() const { return !said_.empty(); }

 private:
  struct Run {
    int shard_count = 0;
    std::vector<store::Task> tasks;
  };

  // Empty if the run has not begun, or the database does not answer.
  std::optional<Run> ReadRun() const {
    try {
      const auto db = pool_.Get();
      const auto batches = store::BatchesOfDays(*db, channel_, date_, date_);
      if (batches.empty()) return std::nullopt;
      return Run{batches.back().shard_count, store::TasksOf(*db, batches.back().id)};
    } catch (const PermanentFailure&) {
      throw;
    } catch (const std::runtime_error&) {
      return std::nullopt;  // The run outlasts an outage of the database, and so should its watcher.
    }
  }

  static std::string Seconds(Duration took) {
    return fmt::format("{:.1f} s", std::chrono::duration<double>(took).count());
  }

  static std::string Shards(int done_now, int count) {
    if (done_now < count) return fmt::format("{} of {} shards; the rest ran earlier", done_now, count);
    return count == 1 ? "1 shard" : fmt::format("{} shards", count);
  }

  void ShowShards(const std::vector<store::Task>& tasks, int shard_count) {
    int done = 0;
    int done_now = 0;
    Span span{Instant::max(), Instant::min()};
    for (const store::Task& task : tasks) {
      if (task.key.stage != Stage::kMatch || task.state != TaskState::kSucceeded) continue;
      ++done;
      if (*task.finished_at < since_) continue;
      ++done_now;
      span = {std::min(span.begin, task.started_at), std::max(span.end, *task.finished_at)};
    }
    if (done_now == 0) return;
    if (done == shard_count) return Say(Stage::kMatch, Seconds(span.end - span.begin), Shards(done_now, shard_count));
    if (isatty(STDERR_FILENO) == 1) fmt::print(stderr, "  {:<13} {}/{}\r", Name(Stage::kMatch), done, shard_count);
  }

  void Say(Stage stage, std::string_view state, std::string_view detail) {
    const std::string line = fmt::format("  {:<13} {:>8}  {}", Name(stage), state, detail);
    if (said_.insert(line).second) PrintProgress(line);
  }

  store::Pool& pool_;
  const store::Channel& channel_;
  ReconDate date_;
  Instant since_;
  std::set<std::string> said_;
};

}  // namespace

void FollowDay(Session& session, const operations::Day& day, const temporal::WorkflowRef& workflow,
               std::optional<Duration> wait) {
  using Clock = std::chrono::steady_clock;
  PrintProgress(workflow.id);
  StageProgress progress(session.resources(), day);
  RetryNotices notices(session, {workflow.id});
  // A run that was woken gets a moment to look again.
  const auto give_up_at = wait ? Clock::now() + *wait + std::chrono::seconds(5) : Clock::time_point::max();
  session.Await(workflow, [&] {
    const auto waiting_for = progress.Show();
    if (!progress.has_shown_any()) notices.Show();
    if (waiting_for && Clock::now() > give_up_at)
      throw std::runtime_error(fmt::format("{} goes on waiting: {}", workflow.id, *waiting_for));
  });
  session.DeliverEvents();
}

}  // namespace reckon::jobs
