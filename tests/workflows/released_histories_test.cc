#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "workflows/workflows.h"

namespace reckon::workflows {
namespace {

// A workflow that is under way during an upgrade must find the commands that its history holds.
TEST(ReleasedHistories, ReplayOnTodaysWorkflows) {
  int replayed = 0;
  for (const auto& release : std::filesystem::directory_iterator("tests/releases")) {
    for (const auto& file : std::filesystem::directory_iterator(release.path() / "histories")) {
      std::stringstream history;
      history << std::ifstream(file.path()).rdbuf();
      EXPECT_NO_THROW(temporal::Replay(WorkflowQueue(), history.str())) << file.path();
      ++replayed;
    }
  }
  EXPECT_GE(replayed, 5);
}

}  // namespace
}  // namespace reckon::workflows
