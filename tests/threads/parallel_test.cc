#include "adapters/system/parallel.h"

#include <gtest/gtest.h>

#include <atomic>
#include <future>

#include "adapters/system/background_loop.h"

namespace reckon {
namespace {

TEST(RepeatInParallel, DoesEachStepOnceAndShowsItsResultsToTheCaller) {
  std::vector<int> done(10'000);
  std::atomic<size_t> next = 0;
  RepeatInParallel(4, [&] {
    const size_t step = next++;
    if (step < done.size()) ++done[step];
    return step < done.size();
  });
  EXPECT_EQ(done, std::vector<int>(done.size(), 1));
}

TEST(RepeatInParallel, OneFailureEndsAllThreads) {
  std::atomic<int> steps = 0;
  const auto endless = [&] {
    if (++steps == 100) throw std::runtime_error("failed");
    return true;
  };
  EXPECT_THROW(RepeatInParallel(4, endless), std::runtime_error);
}

TEST(BackgroundLoop, RunsAgainWhenWokenAndEndsWithoutWaiting) {
  std::array<std::promise<void>, 2> rounds;
  size_t count = 0;
  {
    BackgroundLoop loop("testing", [&] {
      rounds.at(count++).set_value();
      return std::chrono::hours(1);
    });
    rounds[0].get_future().wait();
    loop.Wake();
    rounds[1].get_future().wait();
  }
  EXPECT_EQ(count, 2);
}

}  // namespace
}  // namespace reckon
