#pragma once

#include <string_view>

namespace reckon::statements {

// Whether a member of an archive is an image, a PDF, a readme or the like. `head` is its first few kilobytes.
bool CannotBeStatement(std::string_view name, std::string_view head);

}  // namespace reckon::statements
