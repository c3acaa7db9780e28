#include <fstream>
#include <sstream>

#include "tests/temporal/harness.h"

namespace reckon::temporal {
namespace {

Task<Text> Original(WorkflowContext& context, Text input) {
  co_await Echo(context, "first");
  co_await context.Sleep(1ms);
  co_await Receive(context, "finish");
  co_return input;
}

Task<Text> WithPatch(WorkflowContext& context, Text /*input*/) {
  co_await Echo(context, "first");
  if (context.Patched("second")) co_await Echo(context, "second");
  co_await context.Sleep(1ms);
  co_await Receive(context, "finish");
  co_return MakeText(context.Patched("second") ? "new" : "old");
}

// Also what WithPatch becomes once no run takes the old branch.
Task<Text> WithoutPatch(WorkflowContext& context, Text input) {
  co_await Echo(context, "first");
  co_await Echo(context, "second");
  co_await context.Sleep(1ms);
  co_await Receive(context, "finish");
  co_return input;
}

Task<Text> Renamed(WorkflowContext& context, Text input) {
  const ActivityOptions options;
  co_return co_await Call(context, "Other", input.value(), options);
}

Task<Text> OneMore(WorkflowContext& context, Text input) {
  const Text result = co_await Original(context, input);
  co_return co_await Echo(context, result.value());
}

Task<Text> TwoAtOnce(WorkflowContext& context, Text input) {
  Echo(context, "first");
  co_return co_await Echo(context, input.value());
}

std::string MismatchOf(Task<Text> (*workflow)(WorkflowContext&, Text), const std::string& fixture) {
  std::stringstream history;
  history << std::ifstream("tests/temporal/histories/" + fixture + ".json").rdbuf();
  TaskQueue queue;
  queue.AddWorkflow("Main", workflow);
  try {
    Replay(queue, history.str());
    return "";
  } catch (const std::exception& error) {
    return error.what();
  }
}

TEST(StoredHistoryTest, FitsCompatibleCode) {
  EXPECT_EQ(MismatchOf(Original, "original"), "");
  EXPECT_EQ(MismatchOf(WithPatch, "original"), "");
  EXPECT_EQ(MismatchOf(WithPatch, "patched"), "");
  EXPECT_EQ(MismatchOf(WithoutPatch, "patched"), "");
}

TEST(StoredHistoryTest, NamesWhatNoLongerFits) {
  EXPECT_HAS(MismatchOf(WithoutPatch, "original"), "records COMMAND_TYPE_START_TIMER");
  EXPECT_HAS(MismatchOf(Original, "patched"), "asks for COMMAND_TYPE_START_TIMER");
  EXPECT_HAS(MismatchOf(Renamed, "original"), "Other (id 1)");
  EXPECT_HAS(MismatchOf(OneMore, "original"), "records COMMAND_TYPE_COMPLETE_WORKFLOW_EXECUTION");
  EXPECT_HAS(MismatchOf(TwoAtOnce, "original"), "which the history does not record");
  EXPECT_HAS(MismatchOf(WaitForFinish, "original"), "asks for nothing");
  EXPECT_HAS(MismatchOf(Original, "missing"), "does not begin");
}

using ReplayTest = ServerTest;

TEST_F(ReplayTest, APatchKeepsOldRunsOnTheOldBranch) {
  Serve(Original);
  Start();
  ASSERT_TRUE(Records("TIMER_FIRED"));
  Serve(WithPatch);
  Signal("finish");
  EXPECT_EQ(Result(), "old");

  Start();
  Signal("finish");
  EXPECT_EQ(Result(), "new");
  EXPECT_EQ(CountOf(client_.History(ref_), "MARKER_RECORDED"), 1);
}

TEST_F(ReplayTest, AMismatchFailsOnlyTheTask) {
  Serve(Original);
  Start("kept");
  ASSERT_TRUE(Records("TIMER_FIRED"));
  Serve(WithoutPatch);
  Signal("finish");
  ASSERT_TRUE(Records("WORKFLOW_TASK_FAILED"));
  EXPECT_HAS(Show(), "NON_DETERMINISTIC_ERROR");
  Serve(Original);
  EXPECT_EQ(Result(), "kept");
}

TEST_F(ReplayTest, AResetRunGoesOnFromItsResetPoint) {
  Serve(Original);
  const WorkflowRef first = Start("again").workflow;
  Signal("finish");
  ASSERT_EQ(Result(), "again");
  SharedServer().Cli(
      {"workflow", "reset", "--workflow-id", ref_.id, "--type", "FirstWorkflowTask", "--reason", "test"});
  EXPECT_EQ(Result(), "again");
  EXPECT_NE(client_.Describe(ref_).run_id, first.run_id);
}

}  // namespace
}  // namespace reckon::temporal
