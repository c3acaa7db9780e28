#include "domain/causes/stretches.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "domain/causes/pattern.h"

namespace reckon::causes {
namespace {

using std::chrono::minutes;
using QuarterHours = std::chrono::duration<int64_t, std::ratio<900>>;

constexpr auto kShortestGap = minutes(1);
constexpr auto kAround = minutes(15);
// Of the days whose records are lost at random, at most this share shows a gap.
constexpr double kAcceptedChance = 0.001;
// We book a payment a little after the channel does.
constexpr auto kUsualDelay = minutes(5);
constexpr double kAgreeingShare = 0.9;

double CountWithin(std::span<const Instant> times, Instant first, Instant last) {
  return static_cast<double>(std::ranges::upper_bound(times, last) - std::ranges::lower_bound(times, first));
}

// At the rate at which other records are lost, in the whole day or around these.
bool CouldBeChance(std::span<const Instant> in_a_row, std::span<const Instant> lost, std::span<const Instant> present) {
  if (present.empty()) return false;
  const auto run = static_cast<double>(in_a_row.size());
  const auto all_present = static_cast<double>(present.size());
  const double lost_elsewhere = static_cast<double>(lost.size()) - run;
  const Instant first = in_a_row.front() - kAround;
  const Instant last = in_a_row.back() + kAround;
  const double lost_around = CountWithin(lost, first, last) - run;
  const double share_lost = std::max((lost_elsewhere + 1) / (lost_elsewhere + all_present + 2),
                                     lost_around / (lost_around + CountWithin(present, first, last) + 1));
  return (all_present + 1) * std::pow(share_lost, run) > kAcceptedChance;
}

}  // namespace

std::vector<Gap> FindGaps(std::span<const Instant> lost, std::span<const Instant> present) {
  std::vector<Gap> gaps;
  auto next = present.begin();
  for (size_t first = 0; first < lost.size();) {
    next = std::lower_bound(next, present.end(), lost[first]);
    size_t end = first;
    while (end < lost.size() && (next == present.end() || lost[end] < *next)) ++end;
    const size_t count = end - first;
    if (count >= kFewestMembers && lost[end - 1] - lost[first] >= kShortestGap &&
        !CouldBeChance(lost.subspan(first, count), lost, present)) {
      gaps.push_back({first, count, next == present.begin() ? std::nullopt : std::optional(*(next - 1))});
    }
    first = std::max(end, first + 1);
  }
  return gaps;
}

std::optional<Duration> FindShift(std::span<const Duration> delays) {
  std::map<QuarterHours, size_t> votes;
  for (const Duration delay : delays) {
    const auto nearest = std::chrono::round<QuarterHours>(delay);
    if (std::chrono::abs(delay - nearest) <= kUsualDelay) ++votes[nearest];
  }
  for (const auto& [shift, count] : votes) {
    const bool agreed =
        count >= kFewestMembers && static_cast<double>(count) >= kAgreeingShare * static_cast<double>(delays.size());
    if (agreed && std::chrono::abs(shift) >= minutes(30)) return Duration(shift);
  }
  return std::nullopt;
}

}  // namespace reckon::causes
