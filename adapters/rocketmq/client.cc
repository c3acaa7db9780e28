#include "adapters/rocketmq/client.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "adapters/files/digest.h"

namespace reckon::rocketmq {
namespace {

using namespace std::chrono_literals;

constexpr Duration kRetryPause = 1s;
constexpr Duration kRoutePeriod = 10s;
constexpr Duration kHeartbeatPeriod = 10s;
constexpr Duration kGoodbyeTimeout = 500ms;

// False if it was cut short.
bool Pause(Duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace

std::vector<std::string> EndpointsOf(const wire::MessageQueue& queue) {
  std::vector<std::string> endpoints;
  for (const wire::Address& address : queue.broker().endpoints().addresses()) endpoints.push_back(EndpointOf(address));
  return endpoints;
}

Client::Client(Settings settings, wire::Settings role, CommandHandler on_command)
    : settings_(std::move(settings)),
      client_id_(fmt::format("reckon@{}@{}", getpid(), RandomHex(8))),
      on_command_(std::move(on_command)) {
  Validate(settings_);
  *role.mutable_access_point() = ToWire(ParseEndpoint(settings_.endpoint));
  *role.mutable_request_timeout() = ToWire(settings_.request_timeout);
  role.mutable_user_agent()->set_language(wire::CPP);
  *greeting_.mutable_settings() = std::move(role);
  route_thread_ = std::jthread([this](const std::stop_token& stop) { FollowRoute(stop); });
}

Client::~Client() {
  route_thread_.request_stop();
  route_thread_.join();
  for (auto& [endpoint, session] : sessions_) session.thread.request_stop();
  for (auto& [endpoint, session] : sessions_) session.thread.join();
}

std::vector<wire::MessageQueue> Client::Brokers(wire::Permission access, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, settings_.request_timeout, [&] { return !route_.empty() || !route_error_.empty(); });
  if (route_.empty()) {
    throw std::runtime_error(route_error_.empty() ? fmt::format("RocketMQ at {} does not answer", settings_.endpoint)
                                                  : route_error_);
  }
  std::vector<wire::MessageQueue> brokers;
  std::set<std::string> names;
  for (const wire::MessageQueue& queue : route_) {
    const bool allowed = queue.permission() == access || queue.permission() == wire::READ_WRITE;
    if (allowed && queue.broker().id() == 0 && names.insert(queue.broker().name()).second) brokers.push_back(queue);
  }
  if (brokers.empty()) {
    throw std::runtime_error(fmt::format("RocketMQ topic {} has no master broker with {} permission", settings_.topic,
                                         wire::Permission_Name(access)));
  }
  return brokers;
}

std::shared_ptr<const Connection> Client::ConnectionTo(const std::vector<std::string>& endpoints,
                                                       const std::stop_token& stop) {
  std::shared_ptr<const Connection> connection;
  std::string error;
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, settings_.request_timeout, [&] {
    bool trying = false;
    for (const std::string& endpoint : endpoints) {
      const auto found = sessions_.find(endpoint);
      if (found == sessions_.end()) continue;
      connection = found->second.connection;
      if (connection) return true;
      error = found->second.error;
      trying = trying || error.empty();
    }
    return !trying;
  });
  if (connection) return connection;
  throw std::runtime_error(error.empty() ? fmt::format("No RocketMQ proxy of topic {} answers", settings_.topic)
                                         : error);
}

void Client::FollowRoute(const std::stop_token& stop) {
  bool failing = false;
  do {
    try {
      AdoptRoute(QueryRoute(settings_, client_id_, stop));
      failing = false;
    } catch (const std::exception& error) {
      if (!failing && !stop.stop_requested()) spdlog::warn("{}", error.what());
      failing = true;
      // The last route stays in use.
      const std::lock_guard lock(mutex_);
      route_error_ = error.what();
    }
    changed_.notify_all();
  } while (Pause(failing ? kRetryPause : kRoutePeriod, stop));
}

std::vector<wire::MessageQueue> QueryRoute(const Settings& settings, const std::string& client_id,
                                           const std::stop_token& stop) {
  wire::QueryRouteRequest request;
  *request.mutable_topic() = TopicOf(settings);
  *request.mutable_endpoints() = ToWire(ParseEndpoint(settings.endpoint));
  const auto response = Ask<wire::QueryRouteResponse>(Connection(settings, settings.endpoint, client_id), "QueryRoute",
                                                      request, settings.request_timeout, stop);
  std::vector<wire::MessageQueue> route;
  for (const wire::MessageQueue& queue : response.message_queues()) {
    if (std::ranges::count(queue.accept_message_types(), wire::TRANSACTION) > 0) route.push_back(queue);
  }
  if (route.empty()) {
    throw std::runtime_error(fmt::format("RocketMQ topic {} must have message.type=TRANSACTION", settings.topic));
  }
  return route;
}

void Client::AdoptRoute(std::vector<wire::MessageQueue> route) {
  // Their threads need the lock to end, so these go after it.
  std::map<std::string, Session> dropped;
  const std::lock_guard lock(mutex_);
  route_ = std::move(route);
  dropped.swap(sessions_);
  for (const wire::MessageQueue& queue : route_) {
    for (const std::string& endpoint : EndpointsOf(queue)) {
      sessions_.insert(dropped.extract(endpoint));
      Session& session = sessions_[endpoint];
      if (session.thread.joinable()) continue;
      session.thread = std::jthread(
          [this, &session, endpoint](const std::stop_token& stop) { KeepSession(session, endpoint, stop); });
    }
  }
}

void Client::KeepSession(Session& session, const std::string& endpoint, const std::stop_token& stop) {
  do {
    std::string error = fmt::format("RocketMQ at {} closed the Telemetry stream", endpoint);
    try {
      ServeStream(session, std::make_shared<Connection>(settings_, endpoint, client_id_), stop);
    } catch (const std::exception& failure) {
      error = failure.what();
    }
    std::unique_lock lock(mutex_);
    const std::shared_ptr<const Connection> lost = std::exchange(session.connection, nullptr);
    const bool is_news = std::exchange(session.error, error).empty();
    lock.unlock();
    changed_.notify_all();
    if (stop.stop_requested()) {
      if (lost) SayGoodbye(*lost);
    } else if (is_news) {
      spdlog::warn("{}", error);
    }
  } while (Pause(kRetryPause, stop));
}

void Client::ServeStream(Session& session, const std::shared_ptr<const Connection>& connection,
                         const std::stop_token& stop) {
  std::stop_source abandon;
  const std::stop_callback on_stop(stop, [&abandon] { abandon.request_stop(); });
  // The stream has no deadline. Only a failed heartbeat shows that the proxy is gone, or has forgotten us.
  const std::jthread heart([&](const std::stop_token& stream_ended) {
    SendHeartbeats(*connection, stream_ended);
    abandon.request_stop();
  });

  Call stream(*connection, "Telemetry", greeting_, std::nullopt, abandon.get_token());
  for (wire::TelemetryCommand command; !stop.stop_requested() && stream.Read(command);) {
    if (command.has_status()) RequireOk(command.status(), "Telemetry");
    if (command.has_settings()) {
      const std::lock_guard lock(mutex_);
      session.connection = connection;
      session.error.clear();
      changed_.notify_all();
    } else if (on_command_) {
      on_command_(*connection, command, stop);
    }
  }
}

void Client::SendHeartbeats(const Connection& connection, const std::stop_token& stop) const {
  wire::HeartbeatRequest request;
  request.set_client_type(greeting_.settings().client_type());
  if (greeting_.settings().has_subscription()) *request.mutable_group() = GroupOf(settings_);
  try {
    while (Pause(kHeartbeatPeriod, stop)) {
      Ask<wire::HeartbeatResponse>(connection, "Heartbeat", request, settings_.request_timeout, stop);
    }
  } catch (const std::exception& error) {
    if (!stop.stop_requested()) spdlog::warn("{}", error.what());
  }
}

// Or the broker would spend one of a half message's few checks on us.
void Client::SayGoodbye(const Connection& connection) const {
  wire::NotifyClientTerminationRequest request;
  if (greeting_.settings().has_subscription()) *request.mutable_group() = GroupOf(settings_);
  try {
    Ask<wire::NotifyClientTerminationResponse>(connection, "NotifyClientTermination", request, kGoodbyeTimeout);
  } catch (const std::exception& error) {
    spdlog::debug("{}", error.what());
  }
}

}  // namespace reckon::rocketmq
