#include "tests/temporal/harness.h"

#include <thread>

namespace reckon::temporal {
namespace {

ProcessOptions TemporalCommand(std::vector<std::string> arguments, const std::filesystem::path& home) {
  const auto program = FindProgram("temporal", {std::filesystem::absolute(".tools/temporal/bin")});
  if (!program) throw std::runtime_error("no temporal program on PATH or in .tools/temporal/bin");
  arguments.insert(arguments.begin(), *program);
  return {.argv = std::move(arguments),
          .environment = {{"TEMPORAL_VERSION_CHECK_DISABLED", "1"}, {"HOME", home}},
          .working_directory = home,
          .log_file = home / "server.log"};
}

}  // namespace

Text MakeText(const std::string& value) {
  Text text;
  text.set_value(value);
  return text;
}

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(20ms);
  }
  return true;
}

int CountOf(const std::string& text, const std::string& part) {
  int count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

DevServer::DevServer(std::vector<std::string> settings) : settings_(std::move(settings)) {
  options_.address = "127.0.0.1:" + std::to_string(port_);
  settings_.insert(settings_.end(),
                   {"history.transferProcessorMaxPollRPS=1000", "history.timerProcessorMaxPollRPS=1000",
                    R"(history.timerProcessorMaxTimeShift="20ms")", R"(history.workflowIdReuseMinimalInterval="0s")",
                    "matching.numTaskqueueReadPartitions=1", "matching.numTaskqueueWritePartitions=1"});
  Start();
}

void DevServer::Start() {
  std::vector<std::string> arguments = {"server",
                                        "start-dev",
                                        "--headless",
                                        "--ip=127.0.0.1",
                                        "--port=" + std::to_string(port_),
                                        "--db-filename=temporal.db",
                                        "--sqlite-pragma=journal_mode=WAL",
                                        "--sqlite-pragma=synchronous=OFF"};
  for (const std::string& setting : settings_) arguments.push_back("--dynamic-config-value=" + setting);
  process_ = std::make_unique<Process>(TemporalCommand(arguments, folder_.path()));
  Client(options_).WaitUntilReady(kPatience);
}

std::string DevServer::Cli(std::vector<std::string> arguments) const {
  arguments.push_back("--address=" + options_.address);
  const ProcessResult result = RunAndCapture(TemporalCommand(arguments, folder_.path()));
  EXPECT_EQ(result.status, 0) << result.output;
  return result.output;
}

DevServer& SharedServer() {
  static DevServer server({"frontend.enableCancelWorkerPollsOnShutdown=true"});
  return server;
}

ServerTest::ServerTest() : client_(SharedServer().options()) {
  static int count = 0;
  const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name() + std::to_string(++count);
  start_ = {.workflow = "Main", .id = name, .task_queue = name};
  ref_.id = name;
  queue_.name = name;
  queue_.AddActivity<Text>("Echo", [](ActivityContext&, const Text& input) { return input; });
}

void ServerTest::Serve(Workflow workflow) {
  if (worker_) worker_->Stop(kPatience);
  queue_.AddWorkflow("Main", workflow);
  worker_ = std::make_unique<Worker>(client_, std::vector{queue_});
}

std::string ServerTest::Run(Workflow workflow, const std::string& input) {
  Serve(workflow);
  Start(input);
  return Result();
}

bool ServerTest::Records(const std::string& event) const {
  return Eventually([&] { return CountOf(client_.History(ref_), "EVENT_TYPE_" + event) > 0; });
}

std::string ServerTest::Show() const {
  return SharedServer().Cli({"workflow", "show", "--workflow-id", ref_.id, "--detailed"});
}

Future<Text> Call(WorkflowContext& context, const std::string& activity, const std::string& input,
                  const ActivityOptions& options) {
  return context.Activity<Text>(activity, MakeText(input), options);
}

Future<Text> Echo(WorkflowContext& context, const std::string& input) { return Call(context, "Echo", input, {}); }

Task<Text> Receive(WorkflowContext& context, std::string signal) {
  std::optional<Text> value;
  while (!(value = context.TakeSignal<Text>(signal))) co_await context.Await([&] { return context.HasSignal(signal); });
  co_return *value;
}

Task<Text> WaitForFinish(WorkflowContext& context, Text /*input*/) { co_return co_await Receive(context, "finish"); }

}  // namespace reckon::temporal
