#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "domain/names.h"

namespace reckon::operations {

enum class Health : uint8_t { kOk, kWarning, kFailed, kSkipped };
constexpr auto NamesOf(Health) { return Names("OK", "WARNING", "FAILED", "SKIPPED"); }

struct Diagnosis {
  std::string check;
  Health health = Health::kOk;
  std::string detail;
  // What to do, unless all is well.
  std::string advice;
};

// Checks the configuration and then everything that it names, whatever fails on the way. Like any command, it makes
// the database, namespace and folders if they are missing. It sends no repair, query or event.
void Diagnose(const std::filesystem::path& config_file, const std::function<void(const Diagnosis&)>& report);

}  // namespace reckon::operations
