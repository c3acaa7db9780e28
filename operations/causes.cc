#include "operations/causes.h"

#include <fmt/format.h>

#include "store/causes.h"
#include "store/differences.h"

namespace reckon::operations {
namespace {

std::string Describe(const DifferenceFilter& filter, const std::optional<std::string>& cause) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view label, const auto& value, auto text) {
    if (value) parts.push_back(fmt::format("{} {}", label, text(*value)));
  };
  const auto name = [](auto value) { return Name(value); };
  add("cause:", cause, std::identity());
  add("type", filter.type, name);
  add("risk", filter.risk, name);
  add("from", filter.from, FormatDate);
  add("to", filter.to, FormatDate);
  add("tenant", filter.tenant, std::identity());
  add("business line", filter.biz_type, std::identity());
  add("owner", filter.owner, [](const std::string& owner) { return owner.empty() ? "nobody" : owner; });
  add("reference", filter.reference, std::identity());
  if (filter.statuses != store::OpenStatuses())
    parts.push_back(fmt::format("status {}", fmt::join(Pluck(filter.statuses, name), " or ")));
  return parts.empty() ? "all that is open" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::vector<ListedCause> ListCauses(Resources& resources, const Caller& caller,
                                    const std::optional<std::string>& channel) {
  std::vector<ListedCause> listed;
  for (const store::Channel* visible : VisibleChannels(resources, caller, channel)) {
    for (causes::Cause& cause : store::FindCauses(*resources.pool().Get(), *visible, caller.tenants))
      listed.push_back({std::move(cause), visible});
  }
  std::ranges::stable_sort(listed, std::greater(), [](const ListedCause& one) { return one.cause.diff_ids.size(); });
  return listed;
}

Selected Select(Resources& resources, const Caller& caller, const Selection& selection, std::optional<ListPlace> after,
                int64_t limit) {
  if (!selection.cause)
    return {SelectDifferences(resources, caller, selection.filter, after, limit), Describe(selection.filter, {})};
  const auto key = causes::ParseKey(*selection.cause);
  if (!key) throw UsageError("a cause is named by the 12 characters of its id, as `reckon causes` lists it");
  if (!selection.filter.channel) throw UsageError("a cause needs its channel");
  const auto listed = ListCauses(resources, caller, selection.filter.channel);
  const auto found = std::ranges::find(listed, *key, [](const ListedCause& one) { return one.cause.key; });
  if (found == listed.end()) return {};

  DifferenceFilter filter = selection.filter;
  if (filter.statuses.empty()) filter.statuses = store::OpenStatuses();
  auto ids = SelectDifferences(resources, caller, filter, after);
  std::erase_if(ids, [&](int64_t id) { return !std::ranges::binary_search(found->cause.diff_ids, id); });
  ids.resize(std::min(std::ssize(ids), limit));
  return {std::move(ids), Describe(filter, found->cause.Sentence()), *found};
}

}  // namespace reckon::operations
