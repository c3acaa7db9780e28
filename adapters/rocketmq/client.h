#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "adapters/rocketmq/protocol.h"

namespace reckon::rocketmq {

// What producers and consumers share: follows the topic's route, and stays registered with every proxy on it by a
// Telemetry stream and heartbeats. Thread-safe.
class Client {
 public:
  // Runs on the thread that reads the stream.
  using CommandHandler = std::function<void(const Connection&, const wire::TelemetryCommand&, const std::stop_token&)>;

  // `role` has the client type, and the topic as published or subscribed to.
  Client(Settings settings, wire::Settings role, CommandHandler on_command = nullptr);
  ~Client();

  // These two wait only for a first try to connect. While the broker is known to be away, they throw at once.
  // One queue of each master broker that allows `access`; never none.
  std::vector<wire::MessageQueue> Brokers(wire::Permission access, const std::stop_token& stop = {});
  // To a proxy that knows us.
  std::shared_ptr<const Connection> ConnectionTo(const std::vector<std::string>& endpoints,
                                                 const std::stop_token& stop = {});

 private:
  struct Session {
    // Null while the stream is down. The error is then empty only during the first try.
    std::shared_ptr<const Connection> connection;
    std::string error;
    std::jthread thread;
  };

  void FollowRoute(const std::stop_token& stop);
  void AdoptRoute(std::vector<wire::MessageQueue> route);

  void KeepSession(Session& session, const std::string& endpoint, const std::stop_token& stop);
  void ServeStream(Session& session, const std::shared_ptr<const Connection>& connection, const std::stop_token& stop);
  void SendHeartbeats(const Connection& connection, const std::stop_token& stop) const;
  void SayGoodbye(const Connection& connection) const;

  const Settings settings_;
  const std::string client_id_;
  const CommandHandler on_command_;
  wire::TelemetryCommand greeting_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<wire::MessageQueue> route_;
  std::string route_error_;
  std::map<std::string, Session> sessions_;
  std::jthread route_thread_;
};

// The topic's queues that take transactions; never none.
std::vector<wire::MessageQueue> QueryRoute(const Settings& settings, const std::string& client_id,
                                           const std::stop_token& stop);
// The proxies that lead to a queue's broker.
std::vector<std::string> EndpointsOf(const wire::MessageQueue& queue);

}  // namespace reckon::rocketmq
