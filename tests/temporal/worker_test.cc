#include "temporal/internal/connection.h"
#include "tests/temporal/harness.h"

namespace reckon::temporal {
namespace {

using WorkerTest = ServerTest;

// A lost activity task would not come back within the test's patience.
Task<Text> ManySteps(WorkflowContext& context, Text input) {
  const ActivityOptions options{.heartbeat_timeout = 1h};
  for (int i = 0; i < 40; ++i) co_await Call(context, "Echo", "", options);
  co_return input;
}

TEST_F(WorkerTest, WorkersThatComeAndGoLoseNoTask) {
  Start("done");
  int workers = 0;
  ASSERT_TRUE(Eventually([&] {
    Serve(ManySteps);
    ++workers;
    return client_.Wait(ref_, 0ms).status != WorkflowStatus::kRunning;
  }));
  EXPECT_EQ(Result(), "done");
  EXPECT_GT(workers, 1);
  EXPECT_EQ(CountOf(client_.History(ref_), "TIMED_OUT"), 0);
}

Task<Text> EchoElsewhere(WorkflowContext& context, Text input) {
  const ActivityOptions options{.task_queue = context.info().task_queue + "-activities"};
  co_return co_await Call(context, "Echo", input.value(), options);
}

// To the server, this is a worker that was killed right after its poll.
template <typename Request, typename Response>
void TakeTaskAndVanish(const Client& client, const std::string& queue) {
  auto request = client.connection()->New<Request>();
  request.mutable_task_queue()->set_name(queue);
  Response task;
  ASSERT_TRUE(client.connection()->LongPoll(request, task, kPatience).ok());
  ASSERT_FALSE(task.task_token().empty());
}

TEST_F(WorkerTest, TasksOfAKilledWorkerComeBack) {
  const WorkflowRef lost_task = client_.Start({"Main", ref_.id + "-2", queue_.name}, MakeText("workflow")).workflow;
  TakeTaskAndVanish<wire::PollWorkflowTaskQueueRequest, wire::WorkflowTask>(client_, queue_.name);
  Serve(EchoElsewhere);
  Start("activity");
  TaskQueue activities{.name = queue_.name + "-activities", .activities = queue_.activities};
  TakeTaskAndVanish<wire::PollActivityTaskQueueRequest, wire::ActivityTask>(client_, activities.name);
  const Worker worker(client_, {activities});
  EXPECT_EQ(Result(), "activity");
  EXPECT_EQ(client_.Wait(lost_task, kPatience).Get<Text>().value(), "workflow");
}

Task<Text> EchoThenWait(WorkflowContext& context, Text input) {
  const Text first = co_await Echo(context, input.value());
  const Text second = co_await Receive(context, "finish");
  co_return co_await Echo(context, first.value() + second.value());
}

// This server, like one with default settings, does not end polls for a stopping worker.
TEST_F(WorkerTest, SurvivesARestartOfTheServerAndStopsWithoutOne) {
  DevServer server;
  client_ = Client(server.options());
  Serve(EchoThenWait);
  Start("before ");
  ASSERT_TRUE(Records("ACTIVITY_TASK_COMPLETED"));
  server.Kill();
  EXPECT_FALSE(client_.Healthy());
  server.Start();
  Signal("finish", "after");
  EXPECT_EQ(Result(), "before after");
  EXPECT_TRUE(client_.Healthy());

  Serve(EchoThenWait);
  server.Kill();
  worker_->Stop(1h);
  EXPECT_HAS(MessageOf<ServiceError>([&] { client_.WaitUntilReady(0ms); }), server.options().address);
}

TEST_F(WorkerTest, RefusesAQueueThatCouldRunNothing) {
  queue_.max_concurrent_activities = 0;
  EXPECT_THROW(Worker(client_, {queue_}), std::invalid_argument);
}

}  // namespace
}  // namespace reckon::temporal
