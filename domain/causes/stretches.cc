#include "domain/causes/stretches.h"

#include <algorithm>
#include <bit>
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
// An outage is over when this many more records have come through than were lost.
constexpr int64_t kRecovery = 10;
constexpr size_t kFewestNeighbours = 15;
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

struct Mix {
  double lost = 0;
  double all = 0;

  // The logarithm of how likely this is, if each record is lost at the rate seen here.
  double LogLikelihood() const {
    const auto of = [&](double count) { return count > 0 ? count * std::log(count / all) : 0; };
    return of(lost) + of(all - lost);
  }
};

// Lost and present records together, in order of time.
class Timeline {
 public:
  Timeline(std::span<const Instant> lost, std::span<const Instant> present) {
    lost_before_.reserve(lost.size() + present.size() + 1);
    lost_before_.push_back(0);
    for (size_t l = 0, p = 0; l < lost.size() || p < present.size();) {
      ++(p == present.size() || (l < lost.size() && lost[l] < present[p]) ? l : p);
      lost_before_.push_back(l);
    }
  }

  size_t size() const { return lost_before_.size() - 1; }
  size_t LostBefore(size_t at) const { return lost_before_[at]; }

  // Of the stretch from `begin` in which lost records lead by the most. It is `begin` if that record is present.
  size_t EndOfLosses(size_t begin) const {
    size_t end = begin;
    int64_t lead = 0;
    int64_t most = 0;
    for (size_t at = begin; at < size() && lead >= 0 && most - lead < kRecovery; ++at) {
      lead += lost_before_[at + 1] > lost_before_[at] ? 1 : -1;
      if (lead >= most) std::tie(most, end) = std::pair(lead, at + 1);
    }
    return end;
  }

  // Whether more are lost in the stretch than among that many neighbours on each side, and chance would not make any
  // stretch of them all stand out so.
  bool StandsOut(size_t begin, size_t end, size_t neighbours) const {
    const Mix inside = MixOf(begin, end);
    const Mix both = MixOf(begin - std::min(begin, neighbours), std::min(size(), end + neighbours));
    const Mix outside{both.lost - inside.lost, both.all - inside.all};
    const double evidence = inside.LogLikelihood() + outside.LogLikelihood() - both.LogLikelihood();
    return inside.lost * outside.all > outside.lost * inside.all &&
           evidence > std::log(both.all * static_cast<double>(size()) / kAcceptedChance);
  }

 private:
  Mix MixOf(size_t begin, size_t end) const {
    return {static_cast<double>(lost_before_[end] - lost_before_[begin]), static_cast<double>(end - begin)};
  }

  std::vector<size_t> lost_before_;
};

// The outages in which some records came through.
std::vector<Gap> FindPartialOutages(std::span<const Instant> lost, std::span<const Instant> present) {
  const Timeline timeline(lost, present);
  std::vector<Gap> outages;
  for (size_t begin = 0; begin < timeline.size();) {
    const size_t end = timeline.EndOfLosses(begin);
    const size_t first = timeline.LostBefore(begin);
    const size_t count = timeline.LostBefore(end) - first;
    if (count >= kFewestMembers) {
      const Instant last = lost[first + count - 1];
      const auto through = static_cast<size_t>(CountWithin(present, lost[first], last));
      if (through > 0 && 2 * through <= count && last - lost[first] >= kShortestGap &&
          timeline.StandsOut(begin, end, timeline.size()) &&
          timeline.StandsOut(begin, end, std::max(end - begin, kFewestNeighbours))) {
        outages.push_back({first, count, through});
      }
    }
    begin = std::max(end, begin + 1);
  }
  return outages;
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
      gaps.push_back({first, count});
    }
    first = std::max(end, first + 1);
  }
  return gaps;
}

std::vector<Gap> FindOutages(std::span<const Instant> lost, std::span<const Instant> present) {
  const std::vector<Gap> partial = FindPartialOutages(lost, present);
  std::vector<Gap> outages = partial;
  for (const Gap& gap : FindGaps(lost, present)) {
    const auto later = std::ranges::upper_bound(partial, gap.first, {}, &Gap::first);
    if (later == partial.begin() || (later - 1)->first + (later - 1)->count <= gap.first) outages.push_back(gap);
  }
  std::ranges::sort(outages, {}, &Gap::first);
  return outages;
}

int64_t RoundestMinute(Instant first, Instant last) {
  const auto minute = [](Instant at) {
    return static_cast<uint64_t>(std::chrono::floor<minutes>(at).time_since_epoch().count());
  };
  const uint64_t step = std::bit_floor((minute(first) - 1) ^ minute(last));
  return static_cast<int64_t>(minute(last) / step * step);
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
