#pragma once

#include <string>
#include <string_view>

namespace reckon {

// Argon2id. The result holds its salt and cost.
std::string HashPassword(std::string_view password);
// An empty `hash` matches nothing, and takes as long to say so.
bool PasswordMatches(const std::string& hash, std::string_view password);

// In a time that does not depend on where they differ.
bool SameSecret(std::string_view a, std::string_view b);

}  // namespace reckon
