#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace reckon {

// An enumeration gets its public spelling from an overload of NamesOf, in the order of its values from zero.
template <class Enum>
concept Named = requires(Enum value) { NamesOf(value); };

template <class... Text>
constexpr auto Names(Text... names) {
  return std::array<std::string_view, sizeof...(names)>{names...};
}

// Made once, since a call of NamesOf at run time would measure every name again.
template <Named Enum>
inline constexpr auto kNamesOf = NamesOf(Enum{});

template <Named Enum>
constexpr std::string_view Name(Enum value) {
  return kNamesOf<Enum>.at(static_cast<size_t>(value));
}

template <Named Enum>
constexpr std::optional<Enum> FindByName(std::string_view name) {
  for (size_t i = 0; i < kNamesOf<Enum>.size(); ++i) {
    if (kNamesOf<Enum>[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

// For names that Reckon stored itself.
template <Named Enum>
Enum FromName(std::string_view name) {
  if (const auto value = FindByName<Enum>(name)) return *value;
  throw std::logic_error("unknown stored name " + std::string(name));
}

template <Named Enum>
std::string ListNames() {
  std::string list;
  for (const auto name : NamesOf(Enum{})) list.append(list.empty() ? "" : ", ").append(name);
  return list;
}

}  // namespace reckon
