#pragma once

#include <grpcpp/support/status.h>

#include <memory>
#include <stop_token>
#include <string>

#include "proto/temporal.pb.h"
#include "temporal/options.h"
#include "temporal/payload.h"

namespace grpc {
class Channel;
}

namespace reckon::temporal {

// The server ends an idle poll after 60 s.
inline constexpr Duration kLongPollTimeout = std::chrono::seconds(70);

std::string NewUuid();

// Calls WorkflowService. The method is the one that the request's type is named after.
class Connection {
 public:
  explicit Connection(ConnectionOptions options);

  // A request with its namespace, identity and request id filled in. The id makes sending it again harmless.
  template <typename Request>
  Request New() const {
    Request request;
    if constexpr (requires { request.namespace_(); }) request.set_namespace_(options_.name_space);
    if constexpr (requires { request.identity(); }) request.set_identity(identity_);
    if constexpr (requires { request.request_id(); }) request.set_request_id(NewUuid());
    return request;
  }

  grpc::Status CallOnce(const Message& request, Message& response, Duration timeout) const;
  // One call that the server may hold open. We hang up after `wait`, or on `hang_up`.
  grpc::Status LongPoll(const Message& request, Message& response, Duration wait,
                        const std::stop_token& hang_up = {}) const;
  // Tries again while the server is away or busy, until patience runs out or `give_up` is requested.
  grpc::Status TryCall(const Message& request, Message& response, const std::stop_token& give_up = {}) const;

  // TryCall that throws.
  template <typename Response = wire::Ignored>
  Response Call(const Message& request, const std::stop_token& give_up = {}) const {
    Response response;
    Check(request, TryCall(request, response, give_up));
    return response;
  }
  // Throws NotFound or ServiceError unless the status is OK.
  void Check(const Message& request, const grpc::Status& status) const;

  // The short wait between two tries.
  void Pause() const;

  // Appends the page that `page_token` names (the first, if empty) and all after it.
  void ReadHistory(const wire::Run& run, const std::string& page_token, wire::History& history,
                   const std::stop_token& give_up = {}) const;

  Duration patience() const { return options_.patience; }

 private:
  grpc::Status Send(const Message& request, Message& response, Duration timeout, Duration wait,
                    const std::stop_token& hang_up) const;

  ConnectionOptions options_;
  std::string identity_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace reckon::temporal
