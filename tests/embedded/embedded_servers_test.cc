#include "adapters/embedded/embedded_servers.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <optional>
#include <thread>

#include "adapters/system/process.h"
#include "adapters/system/temp_directory.h"
#include "domain/errors.h"

namespace reckon {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr EmbeddedServers::Needs kBoth = {.mysql = true, .temporal = true};
constexpr int kKilled = 128 + SIGKILL;

fs::path Tools() { return ExecutableDirectory().parent_path() / ".tools"; }
std::string Holder() { return ExecutableDirectory() / "lease_holder"; }

testing::AssertionResult Has(const std::string& text, const std::string& part) {
  if (absl::StrContains(text, part)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no \"" << part << "\" in: " << text;
}

Arguments Join(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Arguments SqlCommand(const std::string& socket, const std::string& sql) {
  return {"/usr/bin/mariadb", "--no-defaults", "--skip-ssl", "-uroot", "-NB", "--socket", socket, "-e", sql};
}

std::string Output(const Arguments& argv) {
  ProcessResult result = RunAndCapture({.argv = argv});
  EXPECT_EQ(result.status, 0) << result.output;
  absl::StripTrailingAsciiWhitespace(&result.output);
  return result.output;
}

std::string Sql(const EmbeddedServers& servers, const std::string& sql) {
  return Output(SqlCommand(servers.mysql_socket(), sql));
}

std::string Temporal(const EmbeddedServers& servers, const Arguments& arguments) {
  const std::string program = FindProgram("temporal", {Tools() / "temporal/bin"}).value();
  return Output(Join({program, "--address", servers.temporal_address()}, arguments));
}

void WriteState(const EmbeddedServers& servers) {
  Sql(servers, "CREATE DATABASE kept; CREATE TABLE kept.t (n INT); INSERT INTO kept.t VALUES (42)");
  Temporal(servers, {"workflow", "start", "--type", "Kept", "--task-queue", "q", "--workflow-id", "kept"});
}

void ExpectState(const EmbeddedServers& servers) {
  EXPECT_EQ(Sql(servers, "SELECT n FROM kept.t"), "42");
  EXPECT_TRUE(Has(Temporal(servers, {"workflow", "describe", "--workflow-id", "kept"}), "Kept"));
}

template <typename Condition>
void WaitUntil(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

class Embedded : public testing::Test {
 protected:
  void TearDown() override {
    for (const pid_t pid : Running()) {
      ADD_FAILURE() << "process " << pid << " was left running";
      ::kill(pid, SIGKILL);
    }
  }

  // Found by working folder, which is not how the code under test finds them.
  std::vector<pid_t> Running(const std::string& server = "") const {
    std::vector<pid_t> pids;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
      std::error_code not_ours;
      const std::string folder = fs::read_symlink(entry.path() / "cwd", not_ours);
      if (folder.starts_with(root_.string()) && absl::StrContains(folder, "/servers/" + server)) {
        pids.push_back(std::stoi(entry.path().filename()));
      }
    }
    return pids;
  }

  void KillServers() const {
    for (const pid_t pid : Running()) ::kill(pid, SIGKILL);
    WaitUntil([&] { return Running().empty(); });
  }

  ProcessResult Hold(const std::string& wanted, const Arguments& command, const std::string& path = "") const {
    ProcessOptions options = {.argv = Join({Holder(), data_, wanted}, command)};
    if (!path.empty()) options.environment["PATH"] = path;
    return RunAndCapture(options);
  }

  TempDirectory temp_;
  fs::path root_ = fs::canonical(temp_.path());
  fs::path data_ = root_ / "data";
};

TEST_F(Embedded, ServersArePrivateDurableAndKeepTheirState) {
  {
    const EmbeddedServers servers(data_, kBoth);
    EXPECT_EQ(Sql(servers,
                  "SELECT @@skip_networking, @@local_infile, @@log_bin, @@innodb_flush_log_at_trx_commit, "
                  "@@character_set_server"),
              "1\t1\t0\t1\tutf8mb4");
    EXPECT_EQ(fs::status(fs::path(servers.mysql_socket()).parent_path()).permissions(), fs::perms::owner_all);
    EXPECT_TRUE(Has(Temporal(servers, {"operator", "namespace", "describe", "-n", "default"}), "720h"));
    const std::string ui = servers.temporal_ui_address();
    WaitUntil([&] { return LoopbackPortAccepts(std::stoi(ui.substr(ui.rfind(':') + 1))); });
    for (const pid_t pid : Running()) EXPECT_EQ(::getsid(pid), pid) << "Ctrl-C would reach it";
    WriteState(servers);
  }
  EXPECT_TRUE(Running().empty());
  ExpectState(EmbeddedServers(data_, kBoth));
}

TEST_F(Embedded, EachServerStopsWhenItsLastHolderLeaves) {
  std::optional<EmbeddedServers> first(std::in_place, data_, EmbeddedServers::Needs{.mysql = true});
  const std::vector<pid_t> database = Running();
  EXPECT_EQ(database.size(), 1);
  EXPECT_FALSE(fs::exists(data_ / "servers/temporal"));

  EXPECT_EQ(Hold("both", {}).status, 0);
  EXPECT_EQ(Running(), database);

  const EmbeddedServers second(data_, kBoth);
  first.reset();
  EXPECT_EQ(Running("mysql"), database);
  EXPECT_EQ(Sql(second, "SELECT 1"), "1");
}

TEST_F(Embedded, CommandsThatRaceFromAnEmptyFolderAllSucceed) {
  std::vector<std::jthread> commands(4);
  for (std::jthread& command : commands) {
    command = std::jthread([&] {
      for (int round = 0; round < 3; ++round) {
        EXPECT_EQ(Hold("both", SqlCommand("{socket}", "SELECT 1")).output, "1\n");
      }
    });
  }
}

TEST_F(Embedded, OrphansAreTakenOver) {
  // Capturing the output would never end if a server had inherited the pipe.
  ASSERT_EQ(Hold("both", {"abandon"}).status, kKilled);
  const std::vector<pid_t> orphans = Running();
  EXPECT_EQ(orphans.size(), 2);

  const EmbeddedServers servers(data_, kBoth);
  EXPECT_EQ(Running(), orphans);
  WriteState(servers);
}

TEST_F(Embedded, ACopyOfTheFolderDoesNotReachTheOriginalsServer) {
  const EmbeddedServers original(data_, {.temporal = true});
  const std::vector<pid_t> running = Running();
  fs::create_directories(root_ / "copy/servers/temporal");
  for (const fs::directory_entry& entry : fs::directory_iterator(data_ / "servers/temporal")) {
    if (entry.is_regular_file()) fs::copy(entry, root_ / "copy/servers/temporal");
  }
  EXPECT_NE(EmbeddedServers(root_ / "copy", {.temporal = true}).temporal_address(), original.temporal_address());
  EXPECT_EQ(Running(), running);
}

TEST_F(Embedded, DeletingTheFolderStartsAfreshAndLeavesNoServerBehind) {
  ASSERT_EQ(Hold("temporal", {"abandon"}).status, kKilled);
  const std::vector<pid_t> orphans = Running();
  fs::remove_all(data_);

  const EmbeddedServers servers(data_, {.temporal = true});
  EXPECT_EQ(Running().size(), 1);
  EXPECT_NE(Running(), orphans);
  fs::remove_all(data_);
}

TEST_F(Embedded, DeadServersComeBackAtTheSameAddressesWithTheirState) {
  EmbeddedServers servers(data_, kBoth);
  WriteState(servers);
  const std::string address = servers.temporal_address();
  const std::vector<pid_t> running = Running();
  servers.Revive();
  EXPECT_EQ(Running(), running);

  KillServers();
  servers.Revive();
  ExpectState(servers);

  KillServers();
  EXPECT_EQ(Hold("both", {}).status, 0);
  ExpectState(servers);
  EXPECT_EQ(servers.temporal_address(), address);
}

TEST_F(Embedded, AnInterruptedInitialisationIsRedone) {
  for (const bool children_die_too : {true, false}) {
    data_ = root_ / (children_die_too ? "all killed" : "command killed");
    Process command({.argv = {Holder(), data_, "both"}});
    WaitUntil([&] { return fs::exists(data_ / "servers/mysql/data.unfinished/ibdata1"); });
    ::kill(command.pid(), SIGKILL);
    command.Wait();
    if (children_die_too) KillServers();

    const EmbeddedServers servers(data_, kBoth);
    EXPECT_EQ(Running().size(), 2);
    EXPECT_TRUE(Has(Temporal(servers, {"operator", "namespace", "describe", "-n", "default"}), "720h"));
    WriteState(servers);
  }
}

TEST_F(Embedded, ACommandKilledWhileItsServersStartLosesNothing) {
  WriteState(EmbeddedServers(data_, kBoth));
  Process command({.argv = {Holder(), data_, "both", "abandon"}});
  WaitUntil([&] { return !Running("mysql").empty(); });
  ::kill(command.pid(), SIGKILL);
  command.Wait();
  ExpectState(EmbeddedServers(data_, kBoth));
}

TEST_F(Embedded, AnOrdinaryUserCanUseALongRelativePathWithSpaces) {
  Arguments argv = {"./holder", "my data: 账单/" + std::string(120, 'x'), "both"};
  // Root's own folders may be closed to that user, so the programs go beside the data.
  fs::copy(Holder(), root_ / "holder");
  const fs::path temporal = fs::canonical(FindProgram("temporal", {Tools() / "temporal/bin"}).value());
  Output({"sh", "-c", R"(ln "$0" "$1" || cp "$0" "$1")", temporal, root_ / "temporal"});
  if (::geteuid() == 0) {
    fs::permissions(root_, fs::perms::all);
    argv = Join({"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"}, argv);
  }
  const ProcessResult result = RunAndCapture({.argv = Join(argv, SqlCommand("{socket}", "SELECT 1")),
                                              .environment = {{"PATH", root_.string() + ":/usr/bin:/bin"}},
                                              .working_directory = root_});
  EXPECT_EQ(result.output, "1\n");
  if (::geteuid() == 0) {
    // Files that root wrote there would lock their owner out.
    EXPECT_THROW(EmbeddedServers(root_ / "my data: 账单" / std::string(120, 'x'), kBoth), UsageError);
  }
}

TEST_F(Embedded, AFolderMadeByMySqlIsOpenedOnlyByMySql) {
  const std::string mysql = Tools() / "mysql/bin";
  const Arguments version = SqlCommand("{socket}", "SELECT LEFT(VERSION(), 3), @@local_infile, @@log_bin");
  data_ = root_ / ("my data " + std::string(120, 'x'));
  ASSERT_EQ(Hold("mysql", {"abandon"}, mysql).status, kKilled);
  KillServers();

  const ProcessResult refused = Hold("mysql", version, "/usr/sbin");
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(Has(refused.output, "only MySQL can open"));

  // As if the killed server's pid had been given to this process.
  std::ofstream(data_ / "servers/mysql/mysql.sock.lock") << ::getpid() << '\n';
  EXPECT_EQ(Hold("mysql", version, "/usr/sbin:" + mysql).output, "8.4\t1\t0\n");
}

TEST_F(Embedded, AMissingProgramIsNamedAndTheOtherServerStopped) {
  fs::create_directory(root_ / "bin");
  fs::copy(Holder(), root_ / "bin/holder");
  const ProcessResult result =
      RunAndCapture({.argv = {root_ / "bin/holder", data_, "both"}, .environment = {{"PATH", "/usr/bin:/bin"}}});
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(Has(result.output, "install the Temporal CLI"));
}

TEST_F(Embedded, AFailedStartQuotesTheLogAndKeepsTheData) {
  const fs::path database = data_ / "servers/temporal/data/temporal.db";
  fs::create_directories(database.parent_path());
  std::ofstream(database) << std::string(8192, 'x');
  const ProcessResult result = Hold("temporal", {});
  EXPECT_EQ(result.status, 4);
  EXPECT_TRUE(Has(result.output, "server.log"));
  EXPECT_TRUE(Has(result.output, "not a database"));
  EXPECT_EQ(fs::file_size(database), 8192);
}

TEST_F(Embedded, AFileInPlaceOfTheFolderIsAUsageError) {
  std::ofstream(data_) << "text";
  EXPECT_THROW(EmbeddedServers(data_, kBoth), UsageError);
}

}  // namespace
}  // namespace reckon
