#pragma once

#include <google/protobuf/wrappers.pb.h>
#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "adapters/system/process.h"
#include "adapters/system/temp_directory.h"
#include "temporal/worker.h"

namespace reckon::temporal {

using namespace std::chrono_literals;
using Text = google::protobuf::StringValue;

// Only a test that is failing waits this long.
inline constexpr Duration kPatience = 60s;

Text MakeText(const std::string& value);
bool Eventually(const std::function<bool()>& condition);
int CountOf(const std::string& text, const std::string& part);

// The message of the Error that `action` throws.
template <typename Error>
std::string MessageOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

// A real Temporal server on loopback.
class DevServer {
 public:
  explicit DevServer(std::vector<std::string> settings = {});

  void Start();
  void Kill() { process_->Stop(0ms); }
  const ConnectionOptions& options() const { return options_; }
  // Runs Temporal's own command line against this server.
  std::string Cli(std::vector<std::string> arguments) const;

 private:
  TempDirectory folder_;
  int port_ = FreeLoopbackPort();
  ConnectionOptions options_;
  std::vector<std::string> settings_;
  std::unique_ptr<Process> process_;
};

DevServer& SharedServer();

// Gives each test a task queue and a workflow id of its own, and an activity Echo.
class ServerTest : public testing::Test {
 protected:
  using Workflow = Task<Text> (*)(WorkflowContext&, Text);

  ServerTest();

  // Replaces the worker by one that runs `workflow` as Main.
  void Serve(Workflow workflow);
  StartedWorkflow Start(const std::string& input = "") { return client_.Start(start_, MakeText(input)); }
  WorkflowResult Wait() const { return client_.Wait(ref_, kPatience); }
  std::string Result() const { return Wait().Get<Text>().value(); }
  std::string Run(Workflow workflow, const std::string& input = "");
  void Signal(const std::string& name, const std::string& value = "") { client_.Signal(ref_, name, MakeText(value)); }
  // Waits until the history holds `event`, such as "TIMER_STARTED".
  bool Records(const std::string& event) const;
  // The server's own, full account of the history.
  std::string Show() const;

  Client client_;
  StartOptions start_;
  WorkflowRef ref_;
  TaskQueue queue_;
  std::unique_ptr<Worker> worker_;
};

Future<Text> Call(WorkflowContext& context, const std::string& activity, const std::string& input,
                  const ActivityOptions& options);
Future<Text> Echo(WorkflowContext& context, const std::string& input);
// The value of the next signal of that name.
Task<Text> Receive(WorkflowContext& context, std::string signal);
// Returns the value of the signal "finish".
Task<Text> WaitForFinish(WorkflowContext& context, Text input);

}  // namespace reckon::temporal
