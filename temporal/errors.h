#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "temporal/options.h"

namespace reckon::temporal {

// A failure that travels through Temporal. type() and what() are those of its root cause.
// One that escapes a workflow fails the workflow; any other exception fails only the workflow task.
class Failure : public std::runtime_error {
 public:
  Failure(std::string type, const std::string& message) : std::runtime_error(message), type_(std::move(type)) {}
  const std::string& type() const { return type_; }

 private:
  std::string type_;
};

// The failure types that the runtime itself gives.
inline constexpr const char* kErrorType = "Error";            // An activity threw something that is no Failure.
inline constexpr const char* kBadPayloadType = "BadPayload";  // Too large, or not the expected message.
inline constexpr const char* kTimedOutType = "TimedOut";
inline constexpr const char* kCancelledType = "Cancelled";
inline constexpr const char* kTerminatedType = "Terminated";
inline constexpr const char* kAlreadyStartedType = "AlreadyStarted";  // A child's id is running already.
inline constexpr const char* kWorkerStoppedType = "WorkerStopped";

// Thrown by activities and workflows.
class ApplicationFailure : public Failure {
 public:
  ApplicationFailure(std::string type, const std::string& message, bool non_retryable = false,
                     std::optional<Duration> next_retry_delay = std::nullopt)
      : Failure(std::move(type), message), non_retryable_(non_retryable), next_retry_delay_(next_retry_delay) {}
  bool non_retryable() const { return non_retryable_; }
  std::optional<Duration> next_retry_delay() const { return next_retry_delay_; }

 private:
  bool non_retryable_;
  std::optional<Duration> next_retry_delay_;
};

// An activity has failed for good. If it ran out of time between retries, the cause is its last attempt's.
class ActivityFailure : public Failure {
 public:
  using Failure::Failure;
};

// A child workflow did not start, or closed without a result.
class ChildFailure : public Failure {
 public:
  using Failure::Failure;
};

// This workflow was cancelled, or this activity attempt must stop. No Failure, so that handlers of those pass it on.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

// The server refused a call, or could not be reached.
class ServiceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// No such workflow, schedule or namespace; for a signal, no such running workflow.
class NotFound : public ServiceError {
 public:
  using ServiceError::ServiceError;
};

}  // namespace reckon::temporal
