#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "adapters/rocketmq/connection.h"
#include "proto/rocketmq.pb.h"

namespace reckon::rocketmq {

// The user property that carries Message::attempt_id.
inline constexpr char kAttemptProperty[] = "attempt_id";

// Empty if the message has none.
std::string AttemptIdOf(const wire::Message& message);

wire::Resource TopicOf(const Settings& settings);
wire::Resource GroupOf(const Settings& settings);
wire::Endpoints ToWire(const HostAndPort& address);
google::protobuf::Duration ToWire(Duration duration);
// host:port.
std::string EndpointOf(const wire::Address& address);

// Throws InputRefused if the status finds fault with a message, and an error worth retrying for any other failure.
void RequireOk(const wire::Status& status, std::string_view method);

// Calls a method that has a single response, and requires its status to be OK.
template <typename Response>
Response Ask(const Connection& connection, std::string_view method, const google::protobuf::MessageLite& request,
             Duration timeout, const std::stop_token& stop = {}) {
  Response response;
  Call(connection, method, request, timeout, stop).ReadOnlyResponse(response);
  RequireOk(response.status(), method);
  return response;
}

}  // namespace reckon::rocketmq
