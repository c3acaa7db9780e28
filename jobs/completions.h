#pragma once

#include <string>

#include "jobs/commands/commands.h"

namespace reckon::jobs {

enum class Shell : uint8_t { kBash, kZsh, kFish };
constexpr auto NamesOf(Shell) { return Names("bash", "zsh", "fish"); }

// A script that completes commands and their options, and otherwise file names.
std::string CompletionScript(Shell shell, const Commands& commands);

}  // namespace reckon::jobs
