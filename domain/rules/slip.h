#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace reckon::rules {

// One slip of the finger.
struct Slip {
  enum class Sort : uint8_t { kSwapped, kAddedOrLost, kChanged };
  Sort sort;
  // The first character that differs.
  size_t at;
};

// Empty if the two are equal, or further apart.
inline std::optional<Slip> SlipBetween(std::string_view written, std::string_view meant) {
  const auto at = static_cast<size_t>(std::ranges::mismatch(written, meant).in1 - written.begin());
  const std::string_view a = written.substr(at);
  const std::string_view b = meant.substr(at);
  if ((!a.empty() && a.substr(1) == b) || (!b.empty() && b.substr(1) == a)) return Slip{Slip::Sort::kAddedOrLost, at};
  if (a.size() != b.size() || a.empty()) return std::nullopt;
  if (a.substr(1) == b.substr(1)) return Slip{Slip::Sort::kChanged, at};
  if (a[0] == b[1] && a[1] == b[0] && a.substr(2) == b.substr(2)) return Slip{Slip::Sort::kSwapped, at};
  return std::nullopt;
}

}  // namespace reckon::rules
