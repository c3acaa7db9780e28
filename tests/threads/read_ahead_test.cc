#include "adapters/files/read_ahead.h"

#include <gtest/gtest.h>

#include <random>

namespace reckon {
namespace {

// Comes in pieces of any size, and ends or fails after the last.
class Trickle final : public ByteSource {
 public:
  Trickle(std::string_view bytes, bool fails) : bytes_(bytes), fails_(fails) {}

  size_t Read(std::span<char> buffer) override {
    if (bytes_.empty() && fails_) throw std::runtime_error("altered");
    const size_t size = bytes_.copy(buffer.data(), std::min<size_t>(buffer.size(), 1 + random_() % 700'000));
    bytes_.remove_prefix(size);
    return size;
  }

 private:
  std::string_view bytes_;
  bool fails_;
  std::mt19937 random_{1};
};

std::string ReadAll(ByteSource& source) {
  std::string all;
  std::string piece(100'003, '\0');
  while (const size_t size = source.Read(piece)) all.append(piece, 0, size);
  return all;
}

TEST(ReadAhead, GivesTheSameBytesAndThenTheSameEnd) {
  for (const size_t size : {0, 1, 2 << 20, (4 << 20) + 1}) {
    std::string bytes(size, '\0');
    for (size_t at = 0; at < size; at += 101) bytes[at] = static_cast<char>(at % 251);
    const auto whole = ReadAhead(std::make_unique<Trickle>(bytes, false));
    EXPECT_TRUE(ReadAll(*whole) == bytes) << size;
    EXPECT_EQ(ReadAll(*whole), "");

    const auto failing = ReadAhead(std::make_unique<Trickle>(bytes, true));
    EXPECT_THROW(ReadAll(*failing), std::runtime_error);
    EXPECT_THROW(ReadAll(*failing), std::runtime_error);
  }
}

}  // namespace
}  // namespace reckon
