#include "engine/other_readings.h"

#include <algorithm>
#include <array>
#include <vector>

namespace reckon::engine {

std::optional<VersionPlan> OtherReadings::Overrule(const RecordHistory& history,
                                                   std::span<const RecordVersion> incoming,
                                                   const VersionArrival& arrival) {
  if (arrival.source != RecordSource::kLiveFeed) return std::nullopt;
  std::map<int64_t, uint64_t> content_by_number;
  for (const RecordVersion& version : incoming) {
    if (version.version && !version.deleted) content_by_number.emplace(*version.version, version.content);
  }
  std::vector<StoredVersion> stored(history.versions.begin(), history.versions.end());
  std::vector<size_t> overruled;
  for (size_t i = 0; i < stored.size(); ++i) {
    StoredVersion& s = stored[i];
    if (!s.in_force || !s.same_source || s.deleted || !s.version) continue;
    const auto again = content_by_number.find(*s.version);
    if (again == content_by_number.end() || again->second == s.content) continue;
    if (!WasReadOtherwise(history.places[i].file_id)) continue;
    s.in_force = false;
    overruled.push_back(i);
  }
  VersionPlan plan = PlanVersions(stored, history.current, incoming, arrival);
  if (!plan.conflicts.empty()) return std::nullopt;
  plan.ended.insert(plan.ended.end(), overruled.begin(), overruled.end());
  return plan;
}

bool OtherReadings::WasReadOtherwise(uint32_t import_id) {
  if (const auto known = read_otherwise_.find(import_id); known != read_otherwise_.end()) return known->second;
  const std::string read_with = store_.ReadDeliveries(std::array{import_id}).at(import_id).file.read_with;
  return read_otherwise_[import_id] = !read_with.empty() && read_with != delivery_.file.read_with;
}

}  // namespace reckon::engine
