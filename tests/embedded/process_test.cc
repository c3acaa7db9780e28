#include "adapters/system/process.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "adapters/system/file_lock.h"
#include "adapters/system/temp_directory.h"

namespace reckon {
namespace {

namespace fs = std::filesystem;

TEST(Process, PassesArgumentsAndEnvironmentAsTheyAre) {
  const ProcessResult result =
      RunAndCapture({.argv = {"sh", "-c", R"(printf '%s|%s|' "$0" "$HOME"; pwd >&2; exit 7)", "a b;$x"},
                     .environment = {{"HOME", "over ridden"}},
                     .working_directory = "/usr"});
  EXPECT_EQ(result.output, "a b;$x|over ridden|/usr\n");
  EXPECT_EQ(result.status, 7);
}

TEST(Process, CleanEnvironmentDropsOurVariables) {
  ::setenv("RECKON_TEST_SECRET", "x", 1);
  EXPECT_EQ(RunAndCapture({.argv = {"printenv", "RECKON_TEST_SECRET"}}).output, "x\n");
  EXPECT_EQ(RunAndCapture({.argv = {"printenv", "RECKON_TEST_SECRET"}, .clean_environment = true}).output, "");
}

TEST(Process, InheritsNoDescriptor) {
  const FileDescriptor inheritable(::open("/dev/null", O_RDONLY));
  EXPECT_EQ(RunAndCapture({.argv = {"test", "-e", "/proc/self/fd/" + std::to_string(inheritable.get())}}).status, 1);
}

TEST(Process, MissingProgramThrows) {
  EXPECT_THROW(Process({.argv = {"reckon-no-such-program"}}), std::system_error);
  EXPECT_FALSE(FindProgram("reckon-no-such-program"));
}

TEST(Process, StopsWithTermThenKill) {
  Process willing({.argv = {"sleep", "600"}});
  EXPECT_TRUE(willing.Running());
  EXPECT_EQ(willing.Stop(), 128 + SIGTERM);
  EXPECT_FALSE(willing.Running());

  const TempDirectory folder;
  const fs::path log = folder.path() / "log";
  Process stubborn({.argv = {"sh", "-c", "trap '' TERM; echo ready; exec sleep 600"}, .log_file = log});
  while (fs::is_empty(log)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_EQ(stubborn.Stop(std::chrono::milliseconds(20)), 128 + SIGKILL);
}

TEST(FileLock, SharedLocksExcludeOnlyExclusiveOnes) {
  const TempDirectory folder;
  const fs::path file = folder.path() / "lock";
  {
    const FileLock reader(file, FileLock::Mode::kShared);
    EXPECT_TRUE(FileLock::TryAcquire(file, FileLock::Mode::kShared));
    EXPECT_FALSE(FileLock::TryAcquire(file));
  }
  const auto writer = FileLock::TryAcquire(file);
  EXPECT_TRUE(writer);
  EXPECT_FALSE(FileLock::TryAcquire(file, FileLock::Mode::kShared));
}

}  // namespace
}  // namespace reckon
