#include "adapters/rocketmq/connection.h"

#include <absl/strings/ascii.h>
#include <absl/time/clock.h>
#include <fmt/core.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <fstream>
#include <functional>
#include <sstream>

#include "adapters/files/digest.h"
#include "adapters/http/url.h"
#include "domain/errors.h"

namespace reckon::rocketmq {
namespace {

// A check-back carries the whole message, whose body alone may fill gRPC's default of 4 MiB.
constexpr int kMaxResponseBytes = 16 << 20;

std::shared_ptr<grpc::ChannelCredentials> CredentialsFor(const Settings& settings) {
  if (!settings.tls) return grpc::InsecureChannelCredentials();
  grpc::SslCredentialsOptions options;
  if (!settings.ca_file.empty()) {
    std::ostringstream pem;
    // Left empty, it would mean the system's authorities.
    if (!(pem << std::ifstream(settings.ca_file).rdbuf())) {
      throw UsageError(fmt::format("RocketMQ's CA file {} is empty or unreadable", settings.ca_file));
    }
    options.pem_root_certs = pem.str();
  }
  return grpc::SslCredentials(options);
}

void AddHeaders(grpc::ClientContext& context, const Settings& settings, const std::string& client_id) {
  const std::string now = absl::FormatTime("%Y%m%dT%H%M%SZ", absl::Now(), absl::UTCTimeZone());
  context.AddMetadata("x-mq-client-id", client_id);
  context.AddMetadata("x-mq-language", "CPP");
  context.AddMetadata("x-mq-protocol", "v2");
  context.AddMetadata("x-mq-client-version", "reckon");
  context.AddMetadata("x-mq-request-id", RandomHex());
  context.AddMetadata("x-mq-date-time", now);
  if (!settings.resource_namespace.empty()) context.AddMetadata("x-mq-namespace", settings.resource_namespace);
  if (!settings.access_key.empty()) {
    context.AddMetadata("authorization", Authorization(settings.access_key, settings.secret_key, now));
  }
}

}  // namespace

HostAndPort ParseEndpoint(const std::string& endpoint) {
  const std::optional<Url> url = ParseUrl("http://" + endpoint);
  if (!url || absl::AsciiStrToLower(endpoint) != fmt::format("{}:{}", url->host, url->port)) {
    throw UsageError("RocketMQ's endpoint must be host:port, as in mq.example:8081");
  }
  return {url->host.starts_with('[') ? url->host.substr(1, url->host.size() - 2) : url->host, url->port};
}

// The signature covers only the time, and the proxy does not check its age: whoever sees one can use it for ever.
void RefuseToExposeKeys(const Settings& settings, const std::string& endpoint) {
  if (!settings.access_key.empty() && !settings.tls && !IsLoopbackUrl("http://" + endpoint)) {
    throw UsageError(fmt::format("RocketMQ's access key needs TLS, since {} is not on this machine", endpoint));
  }
}

std::string Authorization(std::string_view access_key, std::string_view secret_key, std::string_view date_time) {
  return fmt::format("MQv2-HMAC-SHA1 Credential={}, SignedHeaders=x-mq-date-time, Signature={}", access_key,
                     absl::AsciiStrToUpper(HexHmac(DigestKind::kSha1, secret_key, date_time)));
}

struct Connection::Channel {
  grpc::GenericStub stub;
};

Connection::Connection(const Settings& settings, std::string endpoint, std::string client_id)
    : settings_(settings), endpoint_(std::move(endpoint)), client_id_(std::move(client_id)) {
  // A route can lead away from the configured endpoint.
  RefuseToExposeKeys(settings_, endpoint_);
  grpc::ChannelArguments arguments;
  // A new connection must inherit neither a dead socket nor a back-off.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetMaxReceiveMessageSize(kMaxResponseBytes);
  channel_ = std::make_unique<Channel>(Channel{
      grpc::GenericStub(grpc::CreateCustomChannel("dns:///" + endpoint_, CredentialsFor(settings), arguments))});
}

Connection::~Connection() = default;

struct Call::State {
  // Waits for the one operation in flight.
  bool Await() {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  }

  grpc::Status Finish() {
    grpc::Status status;
    stream->Finish(&status, this);
    Await();
    finished = true;
    return status;
  }

  std::string description;
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;
  std::optional<std::stop_callback<std::function<void()>>> on_stop;
  bool started = false;
  bool finished = false;
};

Call::Call(const Connection& connection, std::string_view method, const google::protobuf::MessageLite& request,
           std::optional<Duration> timeout, const std::stop_token& stop)
    : state_(std::make_unique<State>()) {
  State& call = *state_;
  call.description = fmt::format("RocketMQ {} at {}", method, connection.endpoint_);
  AddHeaders(call.context, connection.settings_, connection.client_id_);
  if (timeout) call.context.set_deadline(std::chrono::system_clock::now() + *timeout);
  const grpc::Slice bytes(request.SerializeAsString());
  const grpc::ByteBuffer buffer(&bytes, 1);

  call.stream = connection.channel_->stub.PrepareCall(
      &call.context, fmt::format("/apache.rocketmq.v2.MessagingService/{}", method), &call.queue);
  call.on_stop.emplace(stop, [&call] { call.context.TryCancel(); });
  call.stream->StartCall(&call);
  call.started = call.Await();
  if (!call.started) return;
  // If the write fails, Read learns why.
  call.stream->Write(buffer, timeout ? grpc::WriteOptions().set_last_message() : grpc::WriteOptions(), &call);
  call.Await();
}

Call::~Call() {
  if (!state_->finished) {
    state_->context.TryCancel();
    state_->Finish();
  }
  state_->queue.Shutdown();
  state_->Await();
}

bool Call::Read(google::protobuf::MessageLite& response) {
  State& call = *state_;
  if (call.started) {
    grpc::ByteBuffer buffer;
    call.stream->Read(&buffer, &call);
    if (call.Await()) {
      grpc::Slice bytes;
      if (!buffer.DumpToSingleSlice(&bytes).ok() ||
          !response.ParseFromArray(bytes.begin(), static_cast<int>(bytes.size()))) {
        throw std::runtime_error(fmt::format("{}: the answer is unreadable", call.description));
      }
      return true;
    }
  }
  if (const grpc::Status status = call.Finish(); !status.ok()) {
    throw std::runtime_error(fmt::format("{}: {} (gRPC status {})", call.description, status.error_message(),
                                         static_cast<int>(status.error_code())));
  }
  return false;
}

void Call::ReadOnlyResponse(google::protobuf::MessageLite& response) {
  if (!Read(response)) throw std::runtime_error(fmt::format("{}: no answer", state_->description));
  // The response holds the verdict. This only lets the call end without a cancellation.
  state_->Finish();
}

}  // namespace reckon::rocketmq
