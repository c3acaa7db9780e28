#include "statements/delimiters.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace reckon::statements {
namespace {

TEST(Delimiters, AreFoundAlikeWithAndWithoutVectorInstructions) {
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    // Of exactly its size, so that a sanitizer sees any read beyond it.
    std::vector<char> line(random() % 200);
    const unsigned one_in = 1 + random() % 20;
    std::vector<uint32_t> expected;
    for (uint32_t at = 0; at < line.size(); ++at) {
      line[at] = random() % one_in == 0 ? ',' : static_cast<char>(random());
      if (line[at] == ',') expected.push_back(at);
    }
    for (const auto find : DelimiterFinders()) {
      std::vector<uint32_t> places(line.size() + kSparePlaces);
      const auto [count, has_quote] = find({line.data(), line.size()}, ',', places.data());
      places.resize(count);
      ASSERT_EQ(has_quote, std::ranges::count(line, '"') > 0) << round;
      ASSERT_EQ(places, expected) << round;
    }
  }
}

}  // namespace
}  // namespace reckon::statements
