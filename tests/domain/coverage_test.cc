#include "domain/coverage.h"

#include <gtest/gtest.h>

#include <array>
#include <string>

namespace reckon {
namespace {

// One character for each hour, with # where it is covered.
Coverage Drawn(std::string_view hours) {
  Coverage coverage;
  for (size_t hour = 0; hour < hours.size(); ++hour) {
    const Instant begin = Instant() + std::chrono::hours(hour);
    if (hours[hour] == '#') coverage.Add({begin, begin + std::chrono::hours(1)});
  }
  return coverage;
}

TEST(Coverage, WithoutLeavesWhatTheOtherLacks) {
  const std::vector<std::array<std::string_view, 3>> cases = {
      {"######", "......", "######"}, {"######", "######", "......"}, {"######", "..##..", "##..##"},
      {".####.", "##..##", "..##.."}, {"##..##", ".####.", "#....#"}, {"..##..", "##..##", "..##.."},
      {"......", "######", "......"}, {"#.#.#.", "######", "......"}};
  for (const auto& [all, taken, left] : cases) {
    const Coverage found = Drawn(all).Without(Drawn(taken));
    const auto ends = [](const Span& span) { return std::pair(span.begin, span.end); };
    EXPECT_TRUE(std::ranges::equal(found.spans(), Drawn(left).spans(), {}, ends, ends)) << all << " without " << taken;
  }
}

}  // namespace
}  // namespace reckon
