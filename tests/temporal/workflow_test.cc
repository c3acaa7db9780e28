#include <google/protobuf/source_context.pb.h>

#include "tests/temporal/harness.h"

namespace reckon::temporal {
namespace {

using WorkflowTest = ServerTest;

Task<int> EchoedLength(WorkflowContext& context, std::string text) {
  const Text echoed = co_await Echo(context, text);
  co_return static_cast<int>(echoed.value().size());
}

Task<int> One() { co_return 1; }

Task<Text> Nested(WorkflowContext& context, Text input) {
  int sum = co_await EchoedLength(context, input.value());
  for (int i = 0; i < 200'000; ++i) sum += co_await One();
  sum += co_await EchoedLength(context, context.info().task_queue.substr(0, 2));
  co_return MakeText(std::to_string(sum) + " " + context.info().workflow_id + " " + context.info().run_id);
}

TEST_F(WorkflowTest, AwaitsOtherTasksAndKnowsItsIds) {
  Serve(Nested);
  const WorkflowRef run = Start("abc").workflow;
  EXPECT_EQ(Result(), "200005 " + run.id + " " + run.run_id);
}

Task<Text> FanOut(WorkflowContext& context, Text input) {
  std::vector<Future<Text>> futures;
  futures.reserve(100);
  for (int i = 0; i < 100; ++i) futures.push_back(Echo(context, std::to_string(i) + input.value()));
  if (futures.front().ready()) throw ApplicationFailure("Early", "ready before it ran");
  int sum = 0;
  for (const auto& future : futures) {
    const Text echoed = co_await future;
    sum += std::stoi(echoed.value());
  }
  co_await Echo(context, "");
  co_return MakeText(std::to_string(sum));
}

// A page of history holds 256 events.
TEST_F(WorkflowTest, FansOutOverAHistoryOfSeveralPages) {
  EXPECT_EQ(Run(FanOut), "4950");
  const std::string history = client_.History(ref_);
  EXPECT_GT(CountOf(history, "eventId"), 300);
  EXPECT_EQ(CountOf(history, "WORKFLOW_TASK_FAILED"), 0);
  EXPECT_NO_THROW(Replay(queue_, history));
}

Task<Text> SendLarge(WorkflowContext& context, Text input) {
  const std::string large(input.value() == "too large" ? 2'100'000 : 1'500'000, 'x');
  for (int i = 0; i < 2; ++i) co_await Echo(context, large);
  co_return input;
}

TEST_F(WorkflowTest, ReadsAHistoryOverFourMebibytes) { EXPECT_EQ(Run(SendLarge, "done"), "done"); }

TEST_F(WorkflowTest, FailsWithTheCauseOnAnOversizedPayload) {
  Serve(SendLarge);
  Start("too large");
  const WorkflowResult result = Wait();
  EXPECT_EQ(result.status, WorkflowStatus::kFailed);
  EXPECT_EQ(result.failure.type, kBadPayloadType);
  EXPECT_HAS(result.failure.message, "over the limit");
}

Task<Text> SendLargeAtOnce(WorkflowContext& context, Text input) {
  for (int i = 0; i < 3; ++i) Echo(context, std::string(1'500'000, 'x'));
  co_return input;
}

TEST_F(WorkflowTest, AnOversizedBatchOfCommandsLeavesATrace) {
  Serve(SendLargeAtOnce);
  Start();
  ASSERT_TRUE(Records("WORKFLOW_TASK_FAILED"));
  EXPECT_HAS(Show(), "the commands of one workflow task take");
}

Task<Text> SleepTwice(WorkflowContext& context, Text /*input*/) {
  const Time before = context.Now();
  co_await context.Sleep(-5s);
  co_await context.Sleep(200ms);
  co_return MakeText(context.Now() - before >= 200ms ? "slept" : "woke early");
}

TEST_F(WorkflowTest, SleepsOnDurableTimers) { EXPECT_EQ(Run(SleepTwice), "slept"); }

Task<Text> AwaitTwice(WorkflowContext& context, Text /*input*/) {
  const bool first = co_await context.Await([&] { return context.HasSignal("never"); }, 50ms);
  co_await Echo(context, "");
  const bool second =
      co_await context.Await([&] { return context.ClearSignals("wake") || context.HasSignal("go"); }, 1h);
  co_return MakeText(std::to_string(first) + std::to_string(second) + std::to_string(context.HasSignal("wake")));
}

TEST_F(WorkflowTest, AwaitTimesOutOrCancelsItsTimer) {
  Serve(AwaitTwice);
  Start();
  ASSERT_TRUE(Eventually([&] { return CountOf(client_.History(ref_), "TIMER_STARTED") == 2; }));
  Signal("wake");
  EXPECT_EQ(Result(), "010");
  EXPECT_TRUE(Records("TIMER_CANCELED"));
}

Task<Text> Collect(WorkflowContext& context, Text /*input*/) {
  Text& seen = context.QueryState<Text>("seen");
  while (!seen.value().ends_with('.')) {
    const Text next = co_await Receive(context, "add");
    seen.set_value(seen.value() + next.value());
  }
  co_return seen;
}

TEST_F(WorkflowTest, TakesSignalsInOrderAndDropsMalformedOnes) {
  EXPECT_FALSE(client_.SignalWithStart(start_, Text(), "add", MakeText("a")).joined);
  EXPECT_TRUE(client_.SignalWithStart(start_, Text(), "add", MakeText("b")).joined);
  SharedServer().Cli({"workflow", "signal", "--workflow-id", ref_.id, "--name", "add", "--input", "[1, 2]"});
  Signal("add", ".");
  Serve(Collect);
  EXPECT_EQ(Result(), "ab.");
}

TEST_F(WorkflowTest, AnswersQueriesWhenIdleAndWhenClosed) {
  Serve(Collect);
  Start();
  Signal("add", "a");
  EXPECT_EQ(client_.Query<Text>(ref_, "seen").value(), "a");
  EXPECT_EQ(client_.Query<Text>(ref_, "seen").value(), "a");
  EXPECT_HAS(MessageOf<ServiceError>([&] { client_.Query<Text>(ref_, "other"); }), "no query named other");
  Signal("add", ".");
  EXPECT_EQ(Result(), "a.");
  EXPECT_EQ(client_.Query<Text>(ref_, "seen").value(), "a.");
}

TEST_F(WorkflowTest, AQueryOnABusyWorkflowSeesEverySignalBeforeIt) {
  Serve(Collect);
  Start();
  std::string sent;
  for (int i = 0; i < 20; ++i) {
    Signal("add", "x");
    Signal("add", "y");
    sent += "xy";
    ASSERT_EQ(client_.Query<Text>(ref_, "seen").value(), sent);
  }
}

// Lets a test act in the middle of a workflow task.
std::function<void()> during_task;

Task<Text> CloseAtOnce(WorkflowContext& context, Text /*input*/) {
  if (const auto action = std::exchange(during_task, nullptr)) action();
  co_return context.TakeSignal<Text>("late").value_or(MakeText("missed"));
}

TEST_F(WorkflowTest, ASignalDuringTheClosingTaskIsNotLost) {
  during_task = [&] { Signal("late", "seen"); };
  EXPECT_EQ(Run(CloseAtOnce), "seen");
  EXPECT_TRUE(Records("WORKFLOW_TASK_FAILED"));
}

Task<Text> Grow(WorkflowContext& context, Text input) {
  if (context.HistoryIsLong()) throw ApplicationFailure("Long", "a short history was called long");
  if (input.value().size() < 3) context.ContinueAsNew(MakeText(input.value() + "+"));
  co_return input;
}

TEST_F(WorkflowTest, WaitFollowsContinueAsNew) {
  Serve(Grow);
  const WorkflowRef first = Start().workflow;
  EXPECT_EQ(client_.Wait(first, kPatience).Get<Text>().value(), "+++");
  EXPECT_EQ(client_.Describe(first).status, WorkflowStatus::kContinuedAsNew);
}

TEST_F(WorkflowTest, ContinueAsNewDoesNotLoseACancel) {
  Start();
  client_.Cancel(ref_);
  Serve(Grow);
  EXPECT_EQ(Wait().status, WorkflowStatus::kCancelled);
}

Task<Text> Buggy(WorkflowContext& /*context*/, Text input) {
  if (input.value().empty()) throw std::logic_error("a bug");
  co_return input;
}

Task<Text> Corrected(WorkflowContext& /*context*/, Text /*input*/) { co_return MakeText("corrected"); }

TEST_F(WorkflowTest, ABugFailsOnlyTheTaskAndCorrectedCodeResumes) {
  Serve(Buggy);
  Start();
  ASSERT_TRUE(Records("WORKFLOW_TASK_FAILED"));
  EXPECT_HAS(Show(), "a bug");
  EXPECT_EQ(client_.Describe(ref_).status, WorkflowStatus::kRunning);
  Serve(Corrected);
  EXPECT_EQ(Result(), "corrected");
}

using google::protobuf::SourceContext;

Task<SourceContext> PassOn(WorkflowContext& /*context*/, SourceContext input) { co_return input; }

TEST_F(WorkflowTest, TemporalsOwnToolsReadAndWritePayloads) {
  queue_.AddWorkflow("PassOn", PassOn);
  Serve(WaitForFinish);
  SharedServer().Cli({"workflow", "start", "--workflow-id", ref_.id, "--type", "PassOn", "--task-queue", queue_.name,
                      "--input", R"({"file_name": "账单.csv", "added_later": 1})"});
  EXPECT_EQ(Wait().Get<SourceContext>().file_name(), "账单.csv");
  EXPECT_HAS(Show(), "result[0].file_name: 账单.csv");
}

TEST(PayloadTest, RefusesWhatItWouldGarble) {
  EXPECT_HAS(MessageOf<ApplicationFailure>([] { ToJson(MakeText("a\xff")); }), "not UTF-8");
  EXPECT_THROW(FromJson<SourceContext>("{"), ApplicationFailure);
}

Task<Text> Reject(WorkflowContext& /*context*/, Text input) {
  if (!input.value().empty()) throw ApplicationFailure("Rejected", input.value());
  co_return input;
}

// Runs the child that the input names, under the id "<parent>/child".
Task<Text> Parent(WorkflowContext& context, Text input) {
  const ChildOptions options{.id = context.info().workflow_id + "/child"};
  const Child<Text> child = context.StartChild<Text>(input.value(), MakeText("from parent"), options);
  co_await child.started;
  co_return co_await child.result;
}

class ChildTest : public ServerTest {
 protected:
  ChildTest() {
    queue_.AddWorkflow("Wait", WaitForFinish);
    queue_.AddWorkflow("Reject", Reject);
  }
  const WorkflowRef child_{ref_.id + "/child"};
};

TEST_F(ChildTest, GivesItsResult) {
  Serve(Parent);
  Start("Wait");
  ASSERT_TRUE(Records("CHILD_WORKFLOW_EXECUTION_STARTED"));
  client_.Signal(child_, "finish", MakeText("from child"));
  EXPECT_EQ(Result(), "from child");
}

TEST_F(ChildTest, ItsFailureFailsTheParentWithTheSameCause) {
  Serve(Parent);
  Start("Reject");
  const WorkflowResult result = Wait();
  EXPECT_EQ(result.status, WorkflowStatus::kFailed);
  EXPECT_EQ(result.failure.type, "Rejected");
  EXPECT_EQ(MessageOf<Failure>([&] { result.Get<Text>(); }), "from parent");
}

TEST_F(ChildTest, ARunningIdIsItsOwnError) {
  Serve(Parent);
  client_.Start({"Wait", child_.id, queue_.name}, Text());
  Start("Wait");
  EXPECT_EQ(Wait().failure.type, kAlreadyStartedType);
  EXPECT_EQ(client_.Describe(child_).status, WorkflowStatus::kRunning);
}

TEST_F(ChildTest, StoppedFromOutsideItFailsTheParent) {
  Serve(Parent);
  for (const auto& [verb, type] : {std::pair{"cancel", kCancelledType}, {"terminate", kTerminatedType}}) {
    Start("Wait");
    ASSERT_TRUE(Records("CHILD_WORKFLOW_EXECUTION_STARTED"));
    SharedServer().Cli({"workflow", verb, "--workflow-id", child_.id});
    const WorkflowResult result = Wait();
    EXPECT_EQ(result.status, WorkflowStatus::kFailed);
    EXPECT_EQ(result.failure.type, type);
  }
}

Task<Text> Launcher(WorkflowContext& context, Text input) {
  for (const ParentClose policy : {ParentClose::kAbandon, ParentClose::kRequestCancel, ParentClose::kTerminate}) {
    const ChildOptions options{.id = context.info().workflow_id + std::to_string(static_cast<int>(policy)),
                               .parent_close = policy};
    const Child<Text> child = context.StartChild<Text>("Wait", input, options);
    co_await child.started;
  }
  co_return input;
}

TEST_F(ChildTest, FollowsItsParentClosePolicy) {
  Run(Launcher);
  const auto child = [&](ParentClose policy) {
    return WorkflowRef{ref_.id + std::to_string(static_cast<int>(policy))};
  };
  EXPECT_EQ(client_.Wait(child(ParentClose::kTerminate), kPatience).status, WorkflowStatus::kTerminated);
  EXPECT_EQ(client_.Wait(child(ParentClose::kRequestCancel), kPatience).status, WorkflowStatus::kCancelled);
  client_.Signal(child(ParentClose::kAbandon), "finish", Text());
  EXPECT_EQ(client_.Wait(child(ParentClose::kAbandon), kPatience).status, WorkflowStatus::kCompleted);
}

}  // namespace
}  // namespace reckon::temporal
