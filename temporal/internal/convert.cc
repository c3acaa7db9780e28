#include "temporal/internal/convert.h"

#include <google/protobuf/util/time_util.h>
#include <nlohmann/json.hpp>

namespace reckon::temporal {
namespace {

using google::protobuf::util::TimeUtil;

// The server replaces the failure of an attempt when it is over 4 KiB.
constexpr size_t kMaxFailureBytes = 2000;

// A message may quote a broken file, and the server refuses a whole call for one string that is not UTF-8.
std::string FitForFailure(const std::string& text) {
  const nlohmann::json cut = text.substr(0, kMaxFailureBytes);
  return nlohmann::json::parse(cut.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace

google::protobuf::Duration ToWire(Duration duration) { return TimeUtil::MillisecondsToDuration(duration.count()); }

google::protobuf::Timestamp ToWire(Time time) {
  return TimeUtil::NanosecondsToTimestamp(std::chrono::nanoseconds(time.time_since_epoch()).count());
}

Duration FromWire(const google::protobuf::Duration& duration) {
  return Duration(TimeUtil::DurationToMilliseconds(duration));
}

Time FromWire(const google::protobuf::Timestamp& time) {
  return Time(std::chrono::nanoseconds(TimeUtil::TimestampToNanoseconds(time)));
}

wire::Run ToWire(const WorkflowRef& workflow) {
  wire::Run run;
  run.set_workflow_id(workflow.id);
  run.set_run_id(workflow.run_id);
  return run;
}

wire::Failure ToWire(const std::exception& error) {
  wire::Failure failure;
  failure.set_message(FitForFailure(error.what()));
  auto& info = *failure.mutable_application_failure_info();
  const auto* typed = dynamic_cast<const Failure*>(&error);
  info.set_type(typed ? FitForFailure(typed->type()) : kErrorType);
  if (const auto* application = dynamic_cast<const ApplicationFailure*>(&error)) {
    info.set_non_retryable(application->non_retryable());
    if (const auto delay = application->next_retry_delay()) *info.mutable_next_retry_delay() = ToWire(*delay);
  }
  return failure;
}

wire::Payloads ToPayloads(const std::string& json) {
  wire::Payloads payloads;
  if (json.empty()) return payloads;
  wire::Payload& payload = *payloads.add_payloads();
  (*payload.mutable_metadata())["encoding"] = "json/plain";
  payload.set_data(json);
  return payloads;
}

std::string JsonOf(const wire::Payloads& payloads) {
  return payloads.payloads().empty() ? std::string() : payloads.payloads(0).data();
}

FailureInfo RootCause(const wire::Failure& failure) {
  // An attempt that timed out by itself is its own cause: what lies under it is an earlier attempt's failure.
  const bool timed_out = failure.has_timeout_failure_info();
  const bool attempt_timed_out =
      timed_out && failure.timeout_failure_info().timeout_type() != wire::TIMEOUT_TYPE_SCHEDULE_TO_CLOSE;
  if (failure.has_cause() && !attempt_timed_out) return RootCause(failure.cause());
  if (timed_out) return {kTimedOutType, failure.message()};
  return {failure.has_application_failure_info() ? failure.application_failure_info().type() : kErrorType,
          failure.message()};
}

}  // namespace reckon::temporal
