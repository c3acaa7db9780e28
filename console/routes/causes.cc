#include "console/cause_views.h"
#include "console/lists.h"
#include "domain/sums.h"

namespace reckon::console {
namespace {

using operations::ListedCause;

// It grows along the list.
Cursor PlaceOf(const ListedCause& one) { return {-std::ssize(one.cause.diff_ids), one.cause.diff_ids.front()}; }

store::ListTotal TotalOf(const std::vector<ListedCause>& listed) {
  store::ListTotal total{std::ssize(listed)};
  for (const ListedCause& one : listed) AddTo(total.sums_minor, one.cause.at_risk_minor);
  return total;
}

// Causes are not stored, so each request finds them all.
PagedList<ListedCause> CausesOf(const Call& call) {
  const auto code = call.query.Choice<causes::Code>("code");
  const auto from = call.query.Date("from").value_or(ReconDate::min());
  const auto to = call.query.Date("to").value_or(ReconDate::max());
  if (to < from) throw UsageError("the last day must be on or after the first");
  const auto all = std::make_shared<std::vector<ListedCause>>(operations::ListCauses(
      call.resources, call.caller, call.query.Text("channel"), operations::Causes::kReuseRecent));
  std::erase_if(*all, [&](const ListedCause& one) {
    return (code && one.cause.pattern.code != code) || one.cause.last_date < from || one.cause.first_date > to;
  });
  const auto read = [all](const Cursor& after, size_t limit) {
    const auto first = std::ranges::upper_bound(*all, after, {}, PlaceOf);
    return std::vector(first, first + std::min(static_cast<ptrdiff_t>(limit), all->end() - first));
  };
  using C = const ListedCause&;
  return {.cursor_size = 2,
          .read = read,
          .cursor_of = PlaceOf,
          .total = [all](int64_t) { return TotalOf(*all); },
          .show = ShowCause,
          .columns = {{"channel", [](C c) { return c.channel->name; }},
                      {"id", [](C c) { return causes::FormatKey(c.cause.key); }},
                      {"code", [](C c) { return c.cause.pattern.code; }},
                      {"cause", [](C c) { return c.cause.Sentence(); }},
                      {"count", [](C c) { return c.cause.diff_ids.size(); }},
                      {"at_risk", [](C c) { return TotalsText(c.cause.at_risk_minor); }},
                      {"first_date", [](C c) { return c.cause.first_date; }},
                      {"last_date", [](C c) { return c.cause.last_date; }},
                      {"example_id", [](C c) { return c.cause.diff_ids.front(); }}},
          .usual_limit = 500};
}

Response List(const Call& call) { return ServeList(call, CausesOf(call)); }

Response Export(const Call& call) { return ExportList(call, "causes.csv", CausesOf(call)); }

}  // namespace

Routes CauseRoutes() {
  return {{"GET", "/api/causes", Role::kViewer, Scope::kTenant, List},
          {"GET", "/api/causes/export", Role::kViewer, Scope::kTenant, Export}};
}

}  // namespace reckon::console
