#include "adapters/rocketmq/protocol.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include "domain/errors.h"

namespace reckon::rocketmq {
namespace {

wire::Resource ResourceOf(const Settings& settings, const std::string& name) {
  wire::Resource resource;
  resource.set_resource_namespace(settings.resource_namespace);
  resource.set_name(name);
  return resource;
}

wire::AddressScheme SchemeOf(const std::string& host) {
  in6_addr parsed{};
  if (inet_pton(AF_INET, host.c_str(), &parsed) == 1) return wire::IPv4;
  return inet_pton(AF_INET6, host.c_str(), &parsed) == 1 ? wire::IPv6 : wire::DOMAIN_NAME;
}

}  // namespace

std::string AttemptIdOf(const wire::Message& message) {
  const auto found = message.user_properties().find(kAttemptProperty);
  return found == message.user_properties().end() ? "" : found->second;
}

wire::Resource TopicOf(const Settings& settings) { return ResourceOf(settings, settings.topic); }

wire::Resource GroupOf(const Settings& settings) { return ResourceOf(settings, settings.consumer_group); }

wire::Endpoints ToWire(const HostAndPort& address) {
  wire::Endpoints endpoints;
  endpoints.set_scheme(SchemeOf(address.host));
  wire::Address& only = *endpoints.add_addresses();
  only.set_host(address.host);
  only.set_port(address.port);
  return endpoints;
}

google::protobuf::Duration ToWire(Duration duration) {
  google::protobuf::Duration result;
  result.set_seconds(duration.count() / 1000);
  result.set_nanos(static_cast<int32_t>(duration.count() % 1000 * 1'000'000));
  return result;
}

std::string EndpointOf(const wire::Address& address) {
  return SchemeOf(address.host()) == wire::IPv6 ? fmt::format("[{}]:{}", address.host(), address.port())
                                                : fmt::format("{}:{}", address.host(), address.port());
}

void RequireOk(const wire::Status& status, std::string_view method) {
  if (status.code() == wire::OK) return;
  const std::string text =
      fmt::format("RocketMQ {}: {} (code {})", method, status.message(), static_cast<int>(status.code()));
  switch (status.code()) {
    case wire::ILLEGAL_MESSAGE_TAG:
    case wire::ILLEGAL_MESSAGE_KEY:
    case wire::ILLEGAL_MESSAGE_PROPERTY_KEY:
    case wire::MESSAGE_BODY_TOO_LARGE:
    case wire::MESSAGE_PROPERTIES_TOO_LARGE: throw InputRefused(text);
    default: throw std::runtime_error(text);
  }
}

}  // namespace reckon::rocketmq
