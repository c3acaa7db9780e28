#include "jobs/feed_routes.h"

#include "domain/errors.h"
#include "feeds/pushed_batch.h"
#include "jobs/bearer_token.h"
#include "jobs/output.h"
#include "operations/feeds.h"
#include "store/rebuilds.h"

namespace reckon::jobs {
namespace {

HttpServer::Response Answer(int status, const Fields& fields) {
  return {status, JsonObject(fields) + "\n", "application/json"};
}

std::optional<HttpServer::Response> RefuseStranger(const feeds::Feed& feed, const HttpServer::Request& request) {
  const auto& settings = std::get<HttpFeed>(feed.config.from);
  if (!request.Confidential() && !settings.behind_tls_proxy) {
    return Answer(403, {{"error", "from another machine, this needs --tls-cert or the setting behind_tls_proxy"}});
  }
  if (!BearsToken(request, settings.token)) {
    auto response = Answer(401, {{"error", "send the feed's token as Authorization: Bearer TOKEN"}});
    response.headers["WWW-Authenticate"] = "Bearer";
    return response;
  }
  return std::nullopt;
}

HttpServer::Response Receive(const feeds::Feed& feed, const HttpServer::Request& request) {
  if (auto refusal = RefuseStranger(feed, request)) return *std::move(refusal);
  try {
    const auto result = feeds::StoreBatch(feed.AtPresent(), request.body);
    return Answer(200, {{"added", result.added},
                        {"updated", result.updated},
                        {"outdated", result.outdated},
                        {"feed_position", result.position}});
  } catch (const store::HeldByRebuild& hold) {
    return Answer(503, {{"error", hold.what()}});
  } catch (const UsageError& problem) {
    return Answer(503, {{"error", problem.what()}});
  } catch (const InputRefused& error) {
    return Answer(422, {{"error", error.what()}});
  }
}

// A sender tries again after 503, and may give a batch up after 404. Its token may be what is missing, so it is not
// checked, and the answer tells nothing of the cause.
void AddRoutesOfMisconfigured(HttpServer& server, const ChannelConfig& config) {
  const auto unavailable = [](const HttpServer::Request&) {
    return Answer(503, {{"error", "the channel is misconfigured; `reckon doctor` says how"}});
  };
  for (const auto& feed : config.feeds) {
    if (std::holds_alternative<HttpFeed>(feed->from))
      server.Post("/feeds/" + config.channel.name + "/" + feed->name, feeds::kLargestBatchBytes, unavailable,
                  unavailable);
  }
}

}  // namespace

void AddFeedRoutes(HttpServer& server, Resources& resources) {
  for (const auto& [name, config] : resources.config().channels) {
    const std::vector<feeds::Feed> found = operations::FeedsToServe(resources, name);
    if (found.empty()) AddRoutesOfMisconfigured(server, config);
    for (const feeds::Feed& feed : found) {
      if (!std::holds_alternative<HttpFeed>(feed.config.from)) continue;
      server.Post(
          "/feeds/" + feed.Label(), feeds::kLargestBatchBytes,
          [feed](const HttpServer::Request& request) { return RefuseStranger(feed, request); },
          [feed](const HttpServer::Request& request) { return Receive(feed, request); });
    }
  }
}

}  // namespace reckon::jobs
