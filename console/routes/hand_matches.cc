#include "console/match_views.h"
#include "operations/suggestions.h"

namespace reckon::console {
namespace {

Response TryMatch(const Call& call) {
  std::vector<int64_t> ids = operations::ParseIds("with", call.query.RequiredText("with"));
  ids.insert(ids.begin(), call.Id());
  return Ok(ShowPossibleMatch(call.resources.config(), operations::TryMatch(call.resources, call.caller, ids)));
}

Response Suggest(const Call& call) {
  const auto suggestions = operations::SuggestMatches(call.resources, call.caller, call.Id());
  const auto show = [&](const operations::SuggestedMatch& suggested) {
    return Json::Object({{"rule", suggested.rule},
                         {"reasons", suggested.reasons},
                         {"closed_ids", Json::List(suggested.closed_ids)},
                         {"match", ShowPossibleMatch(call.resources.config(), suggested.match)}});
  };
  return Ok(Json::Object({{"items", Json::List(suggestions.matches, show)}, {"saw_all", suggestions.saw_all}}));
}

}  // namespace

Routes HandMatchRoutes() {
  return {{"GET", "/api/diffs/{id}/match", Role::kViewer, Scope::kTenant, TryMatch},
          {"GET", "/api/diffs/{id}/suggestions", Role::kViewer, Scope::kTenant, Suggest}};
}

}  // namespace reckon::console
