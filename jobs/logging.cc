#include "jobs/logging.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "adapters/system/log_context.h"
#include "jobs/output.h"

namespace reckon::jobs {
namespace {

// The logger is synchronous, so this runs on the thread that logs.
class JsonFormatter : public spdlog::formatter {
 public:
  void format(const spdlog::details::log_msg& message, spdlog::memory_buf_t& out) override {
    const auto level = spdlog::level::to_string_view(message.level);
    Fields fields = {{"time", FormatInstant(std::chrono::floor<Duration>(message.time))},
                     {"level", std::string(level.data(), level.size())}};
    if (!LogContext::BatchNo().empty()) fields.emplace_back("batch_no", LogContext::BatchNo());
    fields.emplace_back("message", std::string(message.payload.data(), message.payload.size()));
    const std::string line = JsonObject(fields) + '\n';
    out.append(line.data(), line.data() + line.size());
  }

  std::unique_ptr<spdlog::formatter> clone() const override { return std::make_unique<JsonFormatter>(); }
};

}  // namespace

void LogForPeople(bool verbose) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("reckon"));
  spdlog::set_pattern("%H:%M:%S %l: %v");
  spdlog::set_level(verbose ? spdlog::level::debug : spdlog::level::err);
}

void LogForService(bool verbose) {
  spdlog::set_formatter(std::make_unique<JsonFormatter>());
  spdlog::set_level(verbose ? spdlog::level::debug : spdlog::level::info);
}

}  // namespace reckon::jobs
