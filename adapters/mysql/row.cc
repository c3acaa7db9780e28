#include "adapters/mysql/row.h"

#include <charconv>
#include <stdexcept>

namespace reckon::mysql {
namespace {

[[noreturn]] void Unreadable(std::string_view text, const char* expected) {
  throw std::runtime_error("the database gave \"" + std::string(text) + "\" where " + expected + " belongs");
}

template <class T>
uint64_t ParseWhole(std::string_view text) {
  T number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) Unreadable(text, "a 64-bit number");
  return static_cast<uint64_t>(number);
}

}  // namespace

uint64_t Row::Bits(std::string_view number) {
  return number.starts_with('-') ? ParseWhole<int64_t>(number) : ParseWhole<uint64_t>(number);
}

void Row::Convert(std::string_view text, Currency& target) { target = Currency::Of(text); }

void Row::Convert(std::string_view text, ReconDate& target) {
  if (text.size() != 10) Unreadable(text, "a date");
  const auto part = [&](size_t at, size_t size) { return static_cast<int64_t>(Bits(text.substr(at, size))); };
  target = ReconDate(part(0, 4), part(5, 2), part(8, 2));
}

void Row::Convert(std::string_view text, Instant& target) {
  absl::Time time;
  if (!absl::ParseTime("%Y-%m-%d %H:%M:%E*S", std::string(text), &time, nullptr)) Unreadable(text, "a time");
  target = FromUnixMillis(absl::ToUnixMillis(time));
}

}  // namespace reckon::mysql
