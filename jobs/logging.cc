#include "jobs/logging.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

namespace reckon::jobs {

void LogForPeople(bool verbose) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("reckon"));
  spdlog::set_pattern("%H:%M:%S %l: %v");
  spdlog::set_level(verbose ? spdlog::level::debug : spdlog::level::err);
}

void LogForService(bool verbose) { spdlog::set_level(verbose ? spdlog::level::debug : spdlog::level::info); }

}  // namespace reckon::jobs
