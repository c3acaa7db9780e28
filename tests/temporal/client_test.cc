#include <absl/time/time.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "temporal/schedules.h"
#include "tests/temporal/harness.h"

namespace reckon::temporal {
namespace {

using ClientTest = ServerTest;

TEST_F(ClientTest, JoinsARunningIdAndRunsAClosedOneAgain) {
  Serve(WaitForFinish);
  const StartedWorkflow first = Start();
  const StartedWorkflow second = Start();
  EXPECT_FALSE(first.joined);
  EXPECT_TRUE(second.joined);
  EXPECT_EQ(second.workflow.run_id, first.workflow.run_id);
  EXPECT_EQ(client_.Wait(ref_, 0ms).status, WorkflowStatus::kRunning);
  EXPECT_EQ(client_.Wait(ref_, 50ms).status, WorkflowStatus::kRunning);
  EXPECT_FALSE(client_.Describe(ref_).close_time);

  Signal("finish", "one");
  EXPECT_EQ(client_.Wait(ref_, Duration::max()).Get<Text>().value(), "one");
  const WorkflowDescription closed = client_.Describe(ref_);
  EXPECT_EQ(closed.status, WorkflowStatus::kCompleted);
  EXPECT_GE(closed.close_time.value(), closed.start_time);
  EXPECT_THROW(Signal("finish"), NotFound);

  EXPECT_FALSE(Start().joined);
  EXPECT_EQ(client_.Wait(first.workflow, 0ms).Get<Text>().value(), "one");
}

TEST_F(ClientTest, TellsTerminatedFromTimedOut) {
  Start();
  SharedServer().Cli({"workflow", "terminate", "--workflow-id", ref_.id, "--reason", "by hand"});
  const WorkflowResult terminated = Wait();
  EXPECT_EQ(terminated.status, WorkflowStatus::kTerminated);
  EXPECT_HAS(terminated.failure.message, "by hand");

  start_.timeout = 100ms;
  Start();
  EXPECT_EQ(Wait().status, WorkflowStatus::kTimedOut);
  EXPECT_EQ(client_.Describe(ref_).status, WorkflowStatus::kTimedOut);
}

TEST_F(ClientTest, AnUnknownWorkflowIsNotFound) {
  EXPECT_THROW(client_.Describe(ref_), NotFound);
  EXPECT_THROW(client_.Cancel(ref_), NotFound);
  EXPECT_THROW(client_.Query<Text>(ref_, "state"), NotFound);
  EXPECT_THROW(Wait(), NotFound);
}

TEST_F(ClientTest, CreatesANamespaceAndLeavesAnExistingOneAlone) {
  ConnectionOptions options = SharedServer().options();
  options.name_space = ref_.id;
  client_ = Client(options);
  const auto described = [&] { return SharedServer().Cli({"operator", "namespace", "describe", "-n", ref_.id}); };
  client_.EnsureNamespace(48h);
  EXPECT_FALSE(Start().joined);
  EXPECT_HAS(described(), " 48h");
  client_.EnsureNamespace(96h);
  EXPECT_HAS(described(), " 48h");
}

std::string Utc(Time time) { return absl::FormatTime("%m-%d %H:%M", absl::FromChrono(time), absl::UTCTimeZone()); }

Time At(int month, int day, int hour) {
  return absl::ToChronoTime(absl::FromCivil(absl::CivilHour(2025, month, day, hour), absl::UTCTimeZone()));
}

Task<Text> NoteTime(WorkflowContext& context, Text input) {
  const ActivityOptions options;
  co_return co_await Call(context, "Note", input.value() + Utc(context.info().scheduled_time.value()), options);
}

class ScheduleTest : public ServerTest {
 protected:
  ScheduleTest() {
    queue_.AddActivity<Text>("Note", [this](ActivityContext&, const Text& input) {
      const std::lock_guard lock(mutex_);
      notes_.push_back(input.value());
      return input;
    });
    Serve(NoteTime);
  }
  ~ScheduleTest() override { worker_.reset(); }

  std::vector<std::string> Notes(size_t at_least) {
    std::vector<std::string> notes;
    EXPECT_TRUE(Eventually([&] {
      const std::lock_guard lock(mutex_);
      notes = notes_;
      return notes.size() >= at_least;
    }));
    return notes;
  }
  bool Listed() const { return std::ranges::count(schedules_.List(), id_) == 1; }

  const Schedules schedules_{client_};
  const std::string id_ = ref_.id;
  std::mutex mutex_;
  std::vector<std::string> notes_;
};

TEST_F(ScheduleTest, AnIntervalFires) {
  schedules_.Put(id_, {.when = Duration(1s), .start = start_}, MakeText("tick "));
  EXPECT_HAS(Notes(1).at(0), "tick ");
  EXPECT_TRUE(Eventually([&] { return Listed(); }));
  schedules_.Delete(id_);
  EXPECT_TRUE(Eventually([&] { return !Listed(); }));
  EXPECT_THROW(schedules_.Describe(id_), NotFound);
}

// Berlin had no 02:30 on 30 March 2025.
TEST_F(ScheduleTest, ABackfillRunsEveryDayInItsZoneAcrossDaylightSaving) {
  schedules_.Put(id_, {.when = DailyAt{2, 30, "Europe/Berlin"}, .start = start_}, Text());
  schedules_.Pause(id_, "");
  schedules_.Backfill(id_, At(3, 29, 1) + 30min, At(3, 31, 0) + 30min);
  const std::vector<std::string> expected = {"03-29 01:30", "03-30 01:00", "03-31 00:30"};
  EXPECT_EQ(Notes(3), expected);
}

TEST_F(ScheduleTest, AnUpdateKeepsThePause) {
  schedules_.Put(id_, {.when = DailyAt{2, 30, "Asia/Shanghai"}, .start = start_}, MakeText("old "));
  EXPECT_HAS(Utc(schedules_.Describe(id_).next_runs.at(0)), "18:30");
  schedules_.Pause(id_, "audit");
  schedules_.Put(id_, {.when = DailyAt{9, 15, "Asia/Shanghai"}, .start = start_}, MakeText("new "));
  const ScheduleDescription updated = schedules_.Describe(id_);
  EXPECT_TRUE(updated.paused);
  EXPECT_EQ(updated.note, "audit");
  EXPECT_HAS(Utc(updated.next_runs.at(0)), "01:15");

  schedules_.Trigger(id_);
  EXPECT_HAS(Notes(1).at(0), "new ");
  schedules_.Resume(id_);
  EXPECT_FALSE(schedules_.Describe(id_).paused);
}

TEST_F(ScheduleTest, RunsMissedInAnOutageAreCaughtUp) {
  DevServer server;
  const Client client(server.options());
  const Schedules schedules(client);
  schedules.Put(id_, {.when = Duration(1s), .start = start_}, Text());
  const Time first = schedules.Describe(id_).next_runs.at(0);
  server.Kill();
  std::this_thread::sleep_until(first + 3s);
  server.Start();
  const Worker worker(client, {queue_});
  for (const Time missed : {first + 1s, first + 2s}) {
    const WorkflowRef run{start_.id + absl::FormatTime("-%FT%TZ", absl::FromChrono(missed), absl::UTCTimeZone())};
    ASSERT_TRUE(Eventually([&] {
      try {
        return client.Describe(run).status == WorkflowStatus::kCompleted;
      } catch (const NotFound&) {
        return false;
      }
    }));
  }
}

TEST_F(ScheduleTest, RefusesAnUnknownZone) {
  const ScheduleOptions options{.when = DailyAt{9, 0, "Mars/Olympus"}, .start = start_};
  EXPECT_HAS(MessageOf<std::invalid_argument>([&] { schedules_.Put(id_, options, Text()); }), "Mars/Olympus");
}

}  // namespace
}  // namespace reckon::temporal
