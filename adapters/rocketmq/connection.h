#pragma once

#include <google/protobuf/message_lite.h>

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "adapters/rocketmq/settings.h"

namespace reckon::rocketmq {

struct HostAndPort {
  // An IPv6 address has no brackets here.
  std::string host;
  int port = 0;
};

// Both throw UsageError.
HostAndPort ParseEndpoint(const std::string& endpoint);
void RefuseToExposeKeys(const Settings& settings, const std::string& endpoint);

// The `authorization` header of a call made at `date_time`.
std::string Authorization(std::string_view access_key, std::string_view secret_key, std::string_view date_time);

// A gRPC connection to one proxy, shared with no other. Thread-safe.
class Connection {
 public:
  Connection(const Settings& settings, std::string endpoint, std::string client_id);
  ~Connection();

  const std::string& endpoint() const { return endpoint_; }

 private:
  friend class Call;
  struct Channel;

  Settings settings_;
  std::string endpoint_;
  std::string client_id_;
  std::unique_ptr<Channel> channel_;
};

// A blocking call of any of gRPC's shapes, in which we send one request. A stop request ends it at once.
class Call {
 public:
  // Without a timeout it is a two-way stream, and our side stays open.
  Call(const Connection& connection, std::string_view method, const google::protobuf::MessageLite& request,
       std::optional<Duration> timeout, const std::stop_token& stop);
  ~Call();

  // False once the proxy has ended the call in good order. Throws if it ended in any other way.
  bool Read(google::protobuf::MessageLite& response);
  // For a method that has a single response.
  void ReadOnlyResponse(google::protobuf::MessageLite& response);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace reckon::rocketmq
