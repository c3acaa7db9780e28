#include <fmt/core.h>

#include "config/console_config.h"
#include "console/route.h"
#include "console/router.h"
#include "console/views.h"
#include "operations/credentials.h"
#include "store/rebuilds.h"

namespace reckon::console {
namespace {

using operations::Token;
using operations::User;

// A proxy appends its client's address to the header. Any address before that one may have been made up by the client.
std::string AddressOf(const Call& call) {
  constexpr size_t kLongest = 64;
  const std::string forwarded = call.request.Header("x-forwarded-for");
  if (!call.resources.config().console->behind_tls_proxy || forwarded.empty()) return call.request.peer_address;
  return forwarded.substr(forwarded.find_last_of(", ") + 1, kLongest);
}

Response WithCookie(const Call& call, Response response, const std::string& session, Duration life) {
  const bool https = call.request.tls || call.resources.config().console->behind_tls_proxy;
  response.headers["Set-Cookie"] =
      fmt::format("{}={}; Path=/api; Max-Age={}; HttpOnly; SameSite=Strict{}", kCookieName, session,
                  std::chrono::duration_cast<std::chrono::seconds>(life).count(), https ? "; Secure" : "");
  return response;
}

Json ShowUncheckedChannels(Resources& resources, const operations::Caller& caller) {
  auto channels = resources.UncheckedChannels();
  std::erase_if(channels, [&](const UncheckedChannel& channel) { return !caller.SeesChannel(channel.name); });
  return Json::List(channels, [&](const UncheckedChannel& channel) {
    // The counts span tenants.
    const auto unless_limited = [&](const Json& value) { return caller.SeesWholeChannels() ? value : Json(); };
    return Json::Object({{"name", channel.name},
                         {"state", channel.state},
                         {"problem", unless_limited(channel.problem)},
                         {"open_differences", unless_limited(channel.open_differences)},
                         {"open_p0", unless_limited(channel.open_p0)}});
  });
}

Json ShowHeldChannels(Resources& resources, const operations::Caller& caller, const operations::Channels& channels) {
  const auto db = resources.pool().Get();
  // The counts span tenants, and the cause of a failure may quote a record.
  const auto unless_limited = [&](const Json& value) { return caller.SeesWholeChannels() ? value : Json(); };
  std::vector<Json> held;
  for (const store::Channel* channel : channels) {
    const auto rebuild = store::FindRebuild(*db, channel->id);
    if (!rebuild || !rebuild->holds_channel) continue;
    held.push_back(Json::Object({{"name", channel->name},
                                 {"step", rebuild->step},
                                 {"done", unless_limited(rebuild->done)},
                                 {"total", unless_limited(rebuild->total)},
                                 {"message", unless_limited(store::HoldOfRebuild(*db, *channel))}}));
  }
  return Json::Array(held);
}

Response ShowSession(const Call& call, const User& user, const std::string& session) {
  const auto show_channel = [&](const store::Channel* channel) {
    const ChannelConfig& config = call.resources.config().Channel(channel->name);
    return Json::Object({{"name", channel->name},
                         {"timezone", channel->rules.zone.name()},
                         {"start_date", channel->rules.start_date},
                         {"format", config.format->name},
                         {"can_repair", config.repair.has_value()}});
  };
  const operations::Caller caller = operations::AsCaller(user);
  const operations::Channels channels = operations::VisibleChannels(call.resources, caller);
  return Ok(Json::Object({{"user", ShowUser(user)},
                          {"csrf_token", session.empty() ? "" : CsrfTokenOf(session)},
                          {"channels", Json::List(channels, show_channel)},
                          {"unchecked_channels", ShowUncheckedChannels(call.resources, caller)},
                          {"held_channels", ShowHeldChannels(call.resources, caller, channels)},
                          {"sees_runs", caller.SeesWholeChannels()},
                          {"version", RECKON_VERSION}}));
}

Response Begin(const Call& call, const User& user) {
  const std::string session = operations::OpenSession(call.resources, user, AddressOf(call));
  return WithCookie(call, ShowSession(call, user, session), session, operations::kSessionLife);
}

// Otherwise whoever stole a token could make another, or set the password, and keep access after it is revoked.
void RequireSession(const Call& call) {
  if (call.session.empty()) throw operations::Forbidden("an API token cannot do this; sign in");
}

Response WhoAmI(const Call& call) {
  User user = operations::GetUser(*call.resources.pool().Get(), call.caller.name);
  user.role = call.caller.role;
  return ShowSession(call, user, call.session);
}

Response SignIn(const Call& call) {
  return Begin(call, operations::CheckPassword(call.resources, call.body.RequiredText("name"),
                                               call.body.RequiredText("password"), AddressOf(call)));
}

Response SetUp(const Call& call) {
  return Begin(call, operations::UseLink(call.resources, call.body.RequiredText("token"),
                                         call.body.Text("name").value_or(""), call.body.RequiredText("password")));
}

Response ChangePassword(const Call& call) {
  RequireSession(call);
  try {
    operations::CheckPassword(call.resources, call.caller.name, call.body.RequiredText("current"), AddressOf(call));
  } catch (const operations::Unauthenticated&) {
    throw UsageError("the current password is wrong");
  }
  operations::SetPassword(call.resources, call.caller, call.caller.name, call.body.RequiredText("password"),
                          call.session);
  return Done();
}

Response SignOut(const Call& call) {
  operations::CloseSession(call.resources, call.session);
  return WithCookie(call, Done(), "", Duration(0));
}

Json ShowToken(const Token& token) {
  return Json::Object({{"id", token.id},
                       {"label", token.label},
                       {"role", token.role},
                       {"created_at", token.created_at},
                       {"expires_at", token.expires_at},
                       {"used_at", token.used_at}});
}

Response ListTokens(const Call& call) {
  return Items(Json::List(operations::TokensOf(call.resources, call.caller), ShowToken));
}

Response MakeToken(const Call& call) {
  RequireSession(call);
  const auto [token, secret] = operations::MakeToken(call.resources, call.caller, call.body.RequiredText("label"),
                                                     call.body.Choice<Role>("role").value_or(call.caller.role),
                                                     std::chrono::days(call.body.Integer("days", 1, 366).value_or(90)));
  return Ok(Json::Object({{"token", ShowToken(token)}, {"secret", secret}}));
}

Response RevokeToken(const Call& call) {
  operations::RevokeToken(call.resources, call.caller, call.Id());
  return Done();
}

}  // namespace

Routes SessionRoutes() {
  return {{"GET", "/api/session", Role::kViewer, Scope::kOwn, WhoAmI},
          {"POST", "/api/session/sign-in", std::nullopt, Scope::kOwn, SignIn},
          {"POST", "/api/session/setup", std::nullopt, Scope::kOwn, SetUp},
          {"POST", "/api/session/password", Role::kViewer, Scope::kOwn, ChangePassword},
          {"POST", "/api/session/sign-out", Role::kViewer, Scope::kOwn, SignOut},
          {"GET", "/api/tokens", Role::kViewer, Scope::kOwn, ListTokens},
          {"POST", "/api/tokens", Role::kViewer, Scope::kOwn, MakeToken},
          {"POST", "/api/tokens/{id}/revoke", Role::kViewer, Scope::kOwn, RevokeToken}};
}

}  // namespace reckon::console
