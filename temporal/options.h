#pragma once

#include <chrono>
#include <string>

namespace reckon::temporal {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::system_clock::time_point;

struct RetryPolicy {
  Duration initial_interval = std::chrono::seconds(1);
  double backoff = 2.0;
  Duration max_interval = std::chrono::minutes(1);
  int max_attempts = 0;  // 0 is no limit. An attempt lost to a stopped or killed worker counts too.
};

struct ActivityOptions {
  std::string task_queue;  // Empty: the workflow's.
  std::string id;          // Shown by Describe; unique among the pending activities. Empty: a number.
  Duration start_to_close = std::chrono::hours(1);       // One attempt.
  Duration schedule_to_close{};                          // All attempts. 0 is no limit.
  Duration heartbeat_timeout = std::chrono::seconds(8);  // How long a dead worker goes unnoticed.
  RetryPolicy retry;
  bool shielded = false;  // The workflow's cancellation waits until this activity has ended. For clean-up.
};

// What happens to a running child when its parent closes. kAbandon also shields it from the parent's cancellation.
enum class ParentClose { kTerminate, kRequestCancel, kAbandon };

struct ChildOptions {
  std::string id;          // Empty: made from the parent's run id.
  std::string task_queue;  // Empty: the parent's.
  ParentClose parent_close = ParentClose::kRequestCancel;
};

// A workflow to start, by a client or by a schedule.
struct StartOptions {
  std::string workflow;  // The name that it is registered under.
  std::string id;
  std::string task_queue;
  Duration timeout{};  // For the whole workflow. 0 is no limit.
};

struct ConnectionOptions {
  std::string address = "127.0.0.1:7233";
  std::string name_space = "default";
  bool tls = false;         // Implied by each of the next four.
  std::string ca_pem;       // Empty: the system's roots.
  std::string server_name;  // The name to expect in the server's certificate, if not the address's host.
  std::string client_certificate_pem;
  std::string client_key_pem;
  std::string api_key;                           // Refused without TLS, except on loopback.
  Duration patience = std::chrono::seconds(30);  // How long a call keeps trying a server that is away or busy.
};

}  // namespace reckon::temporal
