#include "domain/flow_versions.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>

namespace reckon {
namespace {

// `highest` is the highest number among the versions that came before.
bool Supersedes(const FlowVersion& next, const FlowVersion& current, std::optional<int64_t> highest) {
  // With no number to order them, an unpaid state may be an old one that came late.
  if (!next.version) return next.settled || next.deleted || !current.settled || current.deleted;
  if (!current.version && current.deleted) return true;
  const auto to_beat = current.version ? current.version : highest;
  // A deletion carries the version of the row that it removes.
  return next.version > to_beat || (next.version == to_beat && next.deleted);
}

}  // namespace

uint64_t ContentHash(const RecordView& record) {
  constexpr int64_t kAbsent = std::numeric_limits<int64_t>::min();
  const std::array<int64_t, 6> figures = {
      static_cast<int64_t>(record.kind),  static_cast<int64_t>(record.status), record.amount_minor,
      record.fee_minor.value_or(kAbsent), ToUnixMillis(record.occurred_at),    record.version.value_or(kAbsent)};
  uint64_t hash = XXH3_64bits(figures.data(), sizeof figures);
  for (const auto text : {record.currency.code(), record.merchant_ref, record.channel_ref, record.order_ref,
                          record.account, record.method, record.tenant, record.biz_type}) {
    hash = XXH3_64bits_withSeed(text.data(), text.size(), hash);
  }
  return hash;
}

VersionPlan PlanVersions(std::span<const FlowVersion> stored, const FlowVersion* current,
                         std::span<const FlowVersion> incoming) {
  if (stored.empty() && incoming.size() == 1) return {.keep = {0}, .current = 0};

  const auto identity = [](const FlowVersion& v) { return std::pair(v.content, v.version); };
  std::set<std::pair<uint64_t, std::optional<int64_t>>> known;
  std::map<int64_t, uint64_t> numbered;
  const auto learn = [&](const FlowVersion& v) {
    if (v.version && !v.deleted) numbered.emplace(*v.version, v.content);
    return known.insert(identity(v)).second;
  };
  std::ranges::for_each(stored, learn);

  VersionPlan plan;
  const FlowVersion* latest = current;
  for (size_t i = 0; i < incoming.size(); ++i) {
    const FlowVersion& next = incoming[i];
    const auto twin = next.version && !next.deleted ? numbered.find(*next.version) : numbered.end();
    if (twin != numbered.end() && twin->second != next.content) {
      plan.conflicts.push_back({i, "came before with the same version and other content"});
    } else if (latest != nullptr && !next.version && !next.deleted && !latest->deleted && next.kind != latest->kind) {
      plan.conflicts.push_back({i, "came before as another kind; give each payment and each refund an id of its own"});
    } else {
      const auto highest = numbered.empty() ? std::nullopt : std::optional(numbered.rbegin()->first);
      if (learn(next)) plan.keep.push_back(i);
      if (latest == nullptr || Supersedes(next, *latest, highest)) {
        latest = &next;
        plan.current = i;
      }
    }
  }
  if (plan.current && current != nullptr && identity(*latest) == identity(*current)) plan.current.reset();
  if (plan.current && std::ranges::find(plan.keep, *plan.current) == plan.keep.end()) {
    std::erase_if(plan.keep, [&](size_t i) { return identity(incoming[i]) == identity(*latest); });
    plan.keep.push_back(*plan.current);
  }
  return plan;
}

}  // namespace reckon
