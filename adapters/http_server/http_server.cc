#include "adapters/http_server/http_server.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>
#include <httplib.h>
#include <spdlog/spdlog.h>

#include <future>
#include <optional>

#include "domain/errors.h"

namespace reckon {
namespace {

struct Route {
  // Empty for both GET and POST.
  std::string method;
  size_t max_body_bytes = 0;
  HttpServer::Handler handler;
};

struct Address {
  std::string host;
  int port = 0;
};

Address ParseAddress(const std::string& text) {
  const size_t colon = text.rfind(':');
  Address address{text.substr(0, colon)};
  if (colon == std::string::npos || colon == 0 || !absl::SimpleAtoi(text.substr(colon + 1), &address.port) ||
      address.port < 0 || address.port > 65535) {
    throw UsageError(fmt::format("cannot listen on \"{}\": write HOST:PORT, as 127.0.0.1:8080", text));
  }
  if (address.host.starts_with('[') && address.host.ends_with(']')) address.host = text.substr(1, colon - 2);
  return address;
}

std::unique_ptr<httplib::Server> MakeServer(const HttpServer::Settings& settings) {
  if (settings.certificate_file.empty() && settings.key_file.empty()) return std::make_unique<httplib::Server>();
  auto server = std::make_unique<httplib::SSLServer>(settings.certificate_file.c_str(), settings.key_file.c_str());
  if (!server->is_valid()) {
    throw UsageError(fmt::format(R"(cannot serve TLS: "{}" and "{}" must be a PEM certificate and its private key)",
                                 settings.certificate_file.string(), settings.key_file.string()));
  }
  return server;
}

std::string MethodOf(const httplib::Request& request) { return request.method == "HEAD" ? "GET" : request.method; }

void Send(const HttpServer::Response& answer, httplib::Response& response) {
  response.status = answer.status;
  for (const auto& [name, value] : answer.headers) response.set_header(name, value);
  if (!answer.stream) return response.set_content(answer.body, answer.content_type);
  response.set_chunked_content_provider(answer.content_type, [stream = answer.stream](size_t, httplib::DataSink& sink) {
    try {
      stream([&](std::string_view bytes) {
        if (!bytes.empty() && !sink.write(bytes.data(), bytes.size())) throw std::runtime_error("the client has gone");
      });
      sink.done();
      return true;
    } catch (const std::exception& error) {
      spdlog::warn("a download was cut short: {}", error.what());
      return false;
    }
  });
}

// The library prefers Brotli at its slowest setting, which takes longer than any transfer.
void AcceptOnlyGzip(httplib::Request& request) {
  const bool gzip = request.get_header_value("Accept-Encoding").find("gzip") != std::string::npos;
  request.headers.erase("Accept-Encoding");
  if (gzip) request.set_header("Accept-Encoding", "gzip");
}

}  // namespace

struct HttpServer::State {
  std::unique_ptr<httplib::Server> server;
  bool tls = false;
  int socket = -1;
  std::string url;
  std::map<std::string, Route> routes;
  std::optional<Route> otherwise;

  const Route* Find(const std::string& path) const {
    const auto found = routes.find(path);
    return found != routes.end() ? &found->second : otherwise ? &*otherwise : nullptr;
  }

  // Decided before any of the body is read.
  std::optional<Response> Refusal(const httplib::Request& request) const {
    const Route* route = Find(request.path);
    if (route == nullptr) return Response{404, "not found\n"};
    const std::string method = !route->method.empty() ? route->method : request.method == "POST" ? "POST" : "GET";
    if (method != MethodOf(request))
      return Response{.status = 405, .body = "use " + method + "\n", .headers = {{"Allow", method}}};
    if (request.is_multipart_form_data()) return Response{415, "send the data as the body, and not as a form\n"};
    return std::nullopt;
  }

  Response Handle(const httplib::Request& native, std::string body) const {
    const std::string& peer = native.remote_addr;
    const bool local = peer.starts_with("127.") || peer.starts_with("::ffff:127.") || peer == "::1";
    Request request{.method = MethodOf(native),
                    .path = native.path,
                    .query = {native.params.begin(), native.params.end()},
                    .body = std::move(body),
                    .peer_address = peer,
                    .tls = tls,
                    .confidential = tls || local};
    for (const auto& [name, value] : native.headers) {
      std::string& joined = request.headers[absl::AsciiStrToLower(name)];
      joined += (joined.empty() ? "" : ", ") + value;
    }
    try {
      return Find(request.path)->handler(request);
    } catch (const std::exception& error) {
      spdlog::error("{} {} failed: {}", native.method, request.path, error.what());
      return {500, "failed; the log says why\n"};
    }
  }

  Response ReadAndHandle(const httplib::Request& request, const httplib::ContentReader& read) const {
    const size_t limit = Find(request.path)->max_body_bytes;
    std::string body;
    size_t received = 0;
    const bool whole = read([&](const char* data, size_t size) {
      received += size;
      if (received <= limit) body.append(data, size);
      // A client that is cut off while it sends may never see the answer, so some excess is read and dropped.
      return received <= 2 * limit;
    });
    if (received > limit) return {413, fmt::format("the body may have at most {} bytes\n", limit)};
    if (!whole) return {400, "the body is incomplete\n"};
    return Handle(request, std::move(body));
  }
};

std::string HttpServer::Request::Header(const std::string& lower_case_name) const {
  const auto found = headers.find(lower_case_name);
  return found == headers.end() ? "" : found->second;
}

HttpServer::HttpServer(const Settings& settings)
    : state_(std::make_unique<State>(State{MakeServer(settings), !settings.key_file.empty()})) {
  auto [host, port] = ParseAddress(settings.address);
  httplib::Server& server = *state_->server;
  // The library's default is SO_REUSEPORT, with which a second process would share a busy port in silence.
  server.set_socket_options([this](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    state_->socket = socket;
  });
  // Downloads and slow clients must not take every thread.
  server.new_task_queue = [] { return new httplib::ThreadPool(32); };
  // An idle connection would hold a thread, and delay the stop.
  server.set_keep_alive_max_count(1).set_keep_alive_timeout(2).set_tcp_nodelay(true);

  errno = 0;
  if (port == 0) {
    port = server.bind_to_any_port(host);
  } else if (!server.bind_to_port(host, port)) {
    port = -1;
  }
  if (port < 0) {
    throw UsageError(fmt::format("cannot listen on {}: {}; choose another address with --listen", settings.address,
                                 state_->socket < 0 ? "unknown host" : std::generic_category().message(errno)));
  }
  // The library's backlog is 5.
  listen(state_->socket, SOMAXCONN);
  state_->url = fmt::format("{}://{}:{}", state_->tls ? "https" : "http",
                            settings.address.substr(0, settings.address.rfind(':')), port);
}

HttpServer::~HttpServer() = default;

void HttpServer::Get(const std::string& path, Handler handler) {
  state_->routes[path] = {"GET", 0, std::move(handler)};
}

void HttpServer::Post(const std::string& path, size_t max_body_bytes, Handler handler) {
  state_->routes[path] = {"POST", max_body_bytes, std::move(handler)};
}

void HttpServer::Otherwise(size_t max_body_bytes, Handler handler) {
  state_->otherwise = {"", max_body_bytes, std::move(handler)};
}

std::shared_ptr<void> HttpServer::Start() {
  const State& state = *state_;
  httplib::Server& server = *state.server;
  server.set_pre_routing_handler([&state](const httplib::Request& request, httplib::Response& response) {
    AcceptOnlyGzip(const_cast<httplib::Request&>(request));
    const auto refusal = state.Refusal(request);
    if (refusal) Send(*refusal, response);
    return refusal ? httplib::Server::HandlerResponse::Handled : httplib::Server::HandlerResponse::Unhandled;
  });
  server.Get(".*", [&state](const httplib::Request& request, httplib::Response& response) {
    Send(state.Handle(request, {}), response);
  });
  server.Post(
      ".*", [&state](const httplib::Request& request, httplib::Response& response, const httplib::ContentReader& read) {
        Send(state.ReadAndHandle(request, read), response);
      });

  const std::shared_future<bool> ended =
      std::async(std::launch::async, [&server] { return server.listen_after_bind(); });
  // A stop that comes before the server runs would be lost.
  while (!server.is_running() && ended.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
  }
  return {&server, [ended](httplib::Server* running) {
            running->stop();
            ended.wait();
          }};
}

const std::string& HttpServer::url() const { return state_->url; }

}  // namespace reckon
