#include "temporal/internal/connection.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/security/credentials.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>
#include <thread>

#include "temporal/errors.h"

namespace reckon::temporal {
namespace {

using namespace std::chrono_literals;

constexpr Duration kCallTimeout = 10s;
// A page of history can be far over gRPC's default of 4 MiB.
constexpr int kMaxReceiveBytes = 128 << 20;

std::string MethodOf(const Message& request) {
  const std::string name(request.GetDescriptor()->name());
  return name.substr(0, name.rfind("Request"));
}

bool IsLoopback(const std::string& address) {
  const std::string host = address.substr(0, address.rfind(':'));
  in_addr ip{};
  if (inet_pton(AF_INET, host.c_str(), &ip) == 1) return ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET;
  return host == "localhost" || host == "[::1]";
}

bool UsesTls(const ConnectionOptions& options) {
  return options.tls || !options.ca_pem.empty() || !options.server_name.empty() ||
         !options.client_certificate_pem.empty();
}

// gRPC aborts the process on a header value that fails this.
bool FitsInHeader(const std::string& text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

void Validate(const ConnectionOptions& options) {
  if (options.address.empty()) throw std::invalid_argument("the Temporal address is empty");
  if (options.name_space.empty() || !FitsInHeader(options.name_space)) {
    throw std::invalid_argument("the Temporal namespace must be printable ASCII, and not empty");
  }
  if (!FitsInHeader(options.api_key)) {
    throw std::invalid_argument("the Temporal API key holds a line break or another character that no key has");
  }
  if (options.client_certificate_pem.empty() != options.client_key_pem.empty()) {
    throw std::invalid_argument("a Temporal client certificate and its key must be given together");
  }
  if (!options.api_key.empty() && !UsesTls(options) && !IsLoopback(options.address)) {
    throw std::invalid_argument(
        fmt::format("refusing to send the Temporal API key to {} without TLS", options.address));
  }
}

std::shared_ptr<grpc::Channel> OpenChannel(const ConnectionOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxReceiveBytes);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  if (IsLoopback(options.address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (!options.server_name.empty()) arguments.SetSslTargetNameOverride(options.server_name);
  const auto credentials =
      UsesTls(options) ? grpc::SslCredentials({options.ca_pem, options.client_key_pem, options.client_certificate_pem})
                       : grpc::InsecureChannelCredentials();
  return grpc::CreateCustomChannel(options.address, credentials, arguments);
}

std::string ProcessIdentity() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{}@{}", getpid(), host.data());
}

bool IsPassing(const grpc::Status& status) {
  switch (status.error_code()) {
    case grpc::UNAVAILABLE:
    case grpc::RESOURCE_EXHAUSTED:
    case grpc::DEADLINE_EXCEEDED:
    case grpc::CANCELLED:
    case grpc::ABORTED: return true;
    default: return false;
  }
}

}  // namespace

std::string NewUuid() {
  std::random_device random;
  const auto bits = [&](int count) { return random() >> (32 - count); };
  return fmt::format("{:08x}-{:04x}-4{:03x}-8{:03x}-{:04x}{:08x}", bits(32), bits(16), bits(12), bits(12), bits(16),
                     bits(32));
}

Connection::Connection(ConnectionOptions options) : options_(std::move(options)), identity_(ProcessIdentity()) {
  Validate(options_);
  channel_ = OpenChannel(options_);
}

grpc::Status Connection::Send(const Message& request, Message& response, Duration timeout, Duration wait,
                              const std::stop_token& hang_up) const {
  const Time now = std::chrono::system_clock::now();
  grpc::ClientContext context;
  context.set_deadline(now + timeout);
  context.AddMetadata("temporal-namespace", options_.name_space);
  if (!options_.api_key.empty()) context.AddMetadata("authorization", "Bearer " + options_.api_key);

  const std::string path = "/temporal.api.workflowservice.v1.WorkflowService/" + MethodOf(request);
  grpc::CompletionQueue queue;
  grpc::TemplatedGenericStub<Message, Message> stub(channel_);
  const auto call = stub.PrepareUnaryCall(&context, path, request, &queue);
  grpc::Status status;
  response.Clear();
  call->StartCall();
  call->Finish(&response, &status, &status);

  const std::stop_callback on_hang_up(hang_up, [&] { context.TryCancel(); });
  void* tag = nullptr;
  bool ok = false;
  if (wait < timeout) {
    if (queue.AsyncNext(&tag, &ok, now + wait) == grpc::CompletionQueue::GOT_EVENT) return status;
    context.TryCancel();
  }
  queue.Next(&tag, &ok);
  return status;
}

grpc::Status Connection::CallOnce(const Message& request, Message& response, Duration timeout) const {
  return Send(request, response, timeout, timeout, {});
}

// The server refuses or cuts short a poll with a near deadline, so a short wait is kept on our side.
grpc::Status Connection::LongPoll(const Message& request, Message& response, Duration wait,
                                  const std::stop_token& hang_up) const {
  return Send(request, response, kLongPollTimeout, wait, hang_up);
}

grpc::Status Connection::TryCall(const Message& request, Message& response, const std::stop_token& give_up) const {
  const auto deadline = std::chrono::steady_clock::now() + options_.patience;
  while (true) {
    grpc::Status status = CallOnce(request, response, kCallTimeout);
    if (!IsPassing(status) || give_up.stop_requested() || std::chrono::steady_clock::now() >= deadline) return status;
    Pause();
  }
}

void Connection::Check(const Message& request, const grpc::Status& status) const {
  if (status.ok()) return;
  const std::string message =
      fmt::format("Temporal at {}: {}: {}", options_.address, MethodOf(request), status.error_message());
  if (status.error_code() == grpc::NOT_FOUND) throw NotFound(message);
  throw ServiceError(message);
}

void Connection::Pause() const {
  // A channel makes progress on reconnecting only while some thread waits on it.
  if (channel_->GetState(true) == GRPC_CHANNEL_READY) {
    std::this_thread::sleep_for(100ms);
  } else {
    channel_->WaitForConnected(std::chrono::system_clock::now() + 100ms);
  }
}

void Connection::ReadHistory(const wire::Run& run, const std::string& page_token, wire::History& history,
                             const std::stop_token& give_up) const {
  auto request = New<wire::GetWorkflowExecutionHistoryRequest>();
  *request.mutable_execution() = run;
  request.set_next_page_token(page_token);
  do {
    auto page = Call<wire::HistoryPage>(request, give_up);
    for (wire::Event& event : *page.mutable_history()->mutable_events()) *history.add_events() = std::move(event);
    request.set_next_page_token(page.next_page_token());
  } while (!request.next_page_token().empty());
}

}  // namespace reckon::temporal
