#include "console/route.h"
#include "operations/match_rates.h"
#include "operations/rule_matches.h"

namespace reckon::console {
namespace {

constexpr int64_t kPage = 100;

Json ShowMatch(const store::ListedRuleMatch& m) {
  const auto show_record = [](const store::ListedRecord& r) {
    return Json::Object({{"date", r.date},
                         {"side", r.side},
                         {"reference", r.reference()},
                         {"party", r.party},
                         {"amount", Json::Money(r.amount_minor, r.currency)}});
  };
  const Json broken = m.broken_by.empty() ? Json() : Json::Object({{"by", m.broken_by}, {"reason", m.broken_because}});
  return Json::Object({{"id", m.id},
                       {"date", m.date},
                       {"rule", m.rule},
                       {"state", m.state},
                       {"outcome", m.outcome},
                       {"evidence", m.evidence},
                       {"diff_id", m.diff_id},
                       {"broken", broken},
                       {"records", Json::List(m.records, show_record)}});
}

engine::DateRange DaysOf(const Input& query) {
  const engine::DateRange days{query.Date("from").value_or(ReconDate(1970, 1, 1)),
                               query.Date("to").value_or(ReconDate(9999, 12, 31))};
  if (days.empty()) throw UsageError("`to` must be on or after `from`");
  return days;
}

Response ListMatches(const Call& call) {
  const store::Channel& channel = call.Channel();
  const store::RuleMatchFilter filter{DaysOf(call.query), call.query.Text("rule"),
                                      call.query.Choice<engine::RuleMatchState>("state"), call.query.Text("ref")};
  auto matches =
      store::FindRuleMatches(*call.resources.pool().Get(), channel, filter, call.query.Integer("cursor", 1), kPage + 1);
  const bool more = std::ssize(matches) > kPage;
  if (more) matches.pop_back();
  return Ok(Json::Object({{"items", Json::List(matches, ShowMatch)},
                          {"next_cursor", more ? Json(std::to_string(matches.back().id)) : Json()}}));
}

Response ShowRates(const Call& call) {
  const store::Channel& channel = call.Channel();
  const engine::DateRange days = DaysOf(call.query);
  operations::MatchRates rates;
  const auto db = call.resources.pool().Get();
  store::ReadSnapshot(*db, [&] { rates = operations::ReadMatchRates(*db, channel, days); });
  const auto show_rate = [](const operations::MatchRate& r) {
    return Json::Object({{"rule", r.rule},
                         {"matches", r.matches},
                         {"rows", r.rows},
                         {"rows_that_differ", r.rows_that_differ},
                         {"broken", r.broken}});
  };
  return Ok(Json::Object({{"rows", rates.rows}, {"items", Json::List(rates.by_rule, show_rate)}}));
}

Response Break(const Call& call) {
  const auto broken =
      operations::BreakRuleMatch(call.resources, call.caller, call.Id(), call.body.RequiredText("reason"));
  call.Runs().Refresh(broken.channel->name);
  return Ok(ShowMatch(broken.match));
}

}  // namespace

Routes MatchRoutes() {
  return {{"GET", "/api/channels/{channel}/matches", Role::kViewer, Scope::kChannel, ListMatches},
          {"GET", "/api/channels/{channel}/match-rates", Role::kViewer, Scope::kChannel, ShowRates},
          {"POST", "/api/matches/{id}/break", Role::kOperator, Scope::kChannel, Break}};
}

}  // namespace reckon::console
