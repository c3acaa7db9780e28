#include "domain/causes/finder.h"

#include <algorithm>
#include <bit>
#include <deque>

#include "domain/causes/clue.h"
#include "domain/causes/stretches.h"
#include "domain/lists.h"

namespace reckon::causes {
namespace {

// Places in the list of clues.
using Place = uint32_t;
using Places = std::vector<Place>;

// Among very many differences a few share anything by chance, so a trait must be that of one in this many of the
// unexplained ones of its type.
constexpr size_t kRarestShare = 50;
constexpr int kMostRatesOfOneMethod = 12;
constexpr size_t kMostDelaysOfOneDay = 500;

// That a difference shows what `key` stands for.
struct Sighting {
  uint64_t key = 0;
  Place place = 0;
  // Where two keys are seen equally often, the lower rank wins.
  uint32_t rank = 0;

  auto operator<=>(const Sighting&) const = default;
};

std::vector<std::span<const Sighting>> GroupByKey(std::vector<Sighting>& sightings, size_t fewest) {
  std::ranges::sort(sightings);
  std::vector<std::span<const Sighting>> groups;
  for (auto first = sightings.begin(); first != sightings.end();) {
    const auto end = std::find_if(first, sightings.end(), [&](const Sighting& s) { return s.key != first->key; });
    if (static_cast<size_t>(end - first) >= fewest) groups.emplace_back(first, end);
    first = end;
  }
  return groups;
}

// Each step takes, from the differences that earlier steps have left unexplained, those that it can explain.
class Finder {
 public:
  Finder(Evidence& evidence, absl::TimeZone zone) : evidence_(evidence), zone_(zone) {}

  std::vector<Cause> Run() && {
    evidence_.ForEachOpenDifference([&](int64_t id, const Finding& finding) {
      clues_.push_back(ClueOf(id, finding));
      ++unexplained_of_type_[finding.type];
      if (finding.type == DiffType::kAmbiguousMatch && finding.channel && finding.internal)
        NoteDelay(finding.date, finding.internal->occurred_at - finding.channel->occurred_at);
    });
    explained_.resize(clues_.size());
    ExplainByFeeRates();
    ExplainBySpelling();
    ExplainByTimes();
    ExplainByTraits();
    ExplainByParty();
    ExplainByType();

    std::vector<Cause> found;
    found.reserve(causes_.size());
    for (auto& [key, cause] : causes_) {
      std::ranges::sort(cause.diff_ids);
      found.push_back(std::move(cause));
    }
    std::ranges::sort(found, {}, [](const Cause& c) { return std::pair(-std::ssize(c.diff_ids), c.diff_ids.front()); });
    return found;
  }

 private:
  template <class Visit>
  void ForEachUnexplained(Visit visit) const {
    for (Place place = 0; place < clues_.size(); ++place) {
      if (!explained_[place]) visit(place, clues_[place]);
    }
  }

  template <class Detail, class Visit>
  void ForEachUnexplainedWith(Visit visit) const {
    ForEachUnexplained([&](Place place, const Clue& clue) {
      if (const auto* detail = std::get_if<Detail>(&clue.detail)) visit(place, *detail);
    });
  }

  Finding FindingAt(Place place) { return evidence_.FindingWithId(clues_[place].diff_id); }
  const LoneClue& LoneAt(Place place) const { return std::get<LoneClue>(clues_[place].detail); }
  bool IsUnpaid(Place place) const { return std::holds_alternative<UnpaidClue>(clues_[place].detail); }
  Instant TimeAt(Place place) const {
    return IsUnpaid(place) ? std::get<UnpaidClue>(clues_[place].detail).time : LoneAt(place).time;
  }
  const FeePoint& FeesAt(Place place) const { return std::get<FeeClue>(clues_[place].detail).point; }

  // Adds to the cause with that key, which the first call makes.
  Cause& Explain(uint64_t key, const Pattern& pattern, std::span<const Place> places) {
    const ReconDate date = clues_[places.front()].date;
    Cause& cause =
        causes_.try_emplace(key, Cause{.key = key, .pattern = pattern, .first_date = date, .last_date = date})
            .first->second;
    const auto add = [&](Currency currency, int64_t minor) {
      cause.at_risk_minor[currency] = CheckedAdd(cause.at_risk_minor[currency], minor);
    };
    for (const Place place : places) {
      const Clue& clue = clues_[place];
      explained_[place] = true;
      --unexplained_of_type_[clue.type];
      cause.diff_ids.push_back(clue.diff_id);
      add(clue.currency, clue.at_risk_minor);
      if (clue.second_at_risk_minor != 0) add(clue.second_currency, clue.second_at_risk_minor);
      cause.first_date = std::min(cause.first_date, clue.date);
      cause.last_date = std::max(cause.last_date, clue.date);
    }
    return cause;
  }

  // The most frequent key goes first. `describe` gets its first sighting that is left, and may give no pattern.
  void ExplainByShared(std::vector<Sighting> sightings, size_t fewest,
                       const std::function<std::optional<Pattern>(const Sighting&)>& describe) {
    auto groups = GroupByKey(sightings, fewest);
    std::ranges::stable_sort(groups, {}, [](auto group) { return std::pair(-std::ssize(group), group.front().rank); });
    const auto is_left = [&](const Sighting& sighting) { return !explained_[sighting.place]; };
    for (const auto group : groups) {
      Places left;
      for (const Sighting& sighting : group) {
        if (is_left(sighting)) left.push_back(sighting.place);
      }
      if (left.size() < fewest || left.size() * kRarestShare < unexplained_of_type_[clues_[left.front()].type])
        continue;
      if (const auto pattern = describe(*std::ranges::find_if(group, is_left))) Explain(pattern->Key(), *pattern, left);
    }
  }

  void ExplainByFeeRates() {
    std::map<std::pair<Currency, uint64_t>, Places> by_method;
    ForEachUnexplainedWith<FeeClue>(
        [&](Place place, const FeeClue& fee) { by_method[{clues_[place].currency, fee.method}].push_back(place); });
    for (auto& [currency_and_method, left] : by_method) {
      for (int round = 0; round < kMostRatesOfOneMethod; ++round) {
        const auto change = FindRateChange(Pluck(left, [&](Place place) { return FeesAt(place); }));
        if (!change) break;
        const auto fitting = std::ranges::stable_partition(left, [&](Place p) { return !change->Explains(FeesAt(p)); });
        ExplainFees(change->Describe(currency_and_method.first), fitting);
        left.erase(fitting.begin(), fitting.end());
      }
    }
  }

  // The method is named if all of a cause's fees have the same, and is no part of the key.
  void ExplainFees(const Pattern& pattern, std::span<const Place> of_one_method) {
    const std::string method(MethodOf(FindingAt(of_one_method.front())));
    const bool is_new = !causes_.contains(pattern.Key());
    auto& values = Explain(pattern.Key(), pattern, of_one_method).pattern.values;
    if (is_new && !method.empty() && pattern.code == Code::kFeeRate) values["method"] = method;
    if (values.contains("method") && values["method"] != method) values.erase("method");
  }

  void ExplainByTraits() {
    std::vector<Sighting> sightings;
    ForEachUnexplainedWith<TraitKeys>([&](Place place, const TraitKeys& keys) {
      for (uint32_t rank = 0; rank < keys.size() && keys.at(rank) != 0; ++rank)
        sightings.push_back({keys.at(rank), place, rank});
    });
    ForEachUnexplainedWith<UnpaidClue>(
        [&](Place place, const UnpaidClue& unpaid) { sightings.push_back({unpaid.status_pair, place}); });
    ExplainByShared(std::move(sightings), kFewestMembers,
                    [&](const Sighting& seen) { return TraitsOf(FindingAt(seen.place)).at(seen.rank); });
  }

  // The records that share the hash with exactly one other, which is of the other side. Ours comes first.
  std::vector<std::pair<Place, Place>> PairUp(uint64_t LoneClue::* hash) const {
    std::vector<Sighting> sightings;
    ForEachUnexplainedWith<LoneClue>([&](Place place, const LoneClue& lone) {
      if (lone.*hash != 0) sightings.push_back({lone.*hash, place});
    });
    std::vector<std::pair<Place, Place>> pairs;
    for (const auto group : GroupByKey(sightings, 2)) {
      const Place a = group.front().place;
      const Place b = group.back().place;
      if (group.size() != 2 || LoneAt(a).side == LoneAt(b).side) continue;
      pairs.push_back(LoneAt(a).side == Side::kInternal ? std::pair(a, b) : std::pair(b, a));
    }
    return pairs;
  }

  // A reference that is spelled differently leaves one record on each side.
  void ExplainBySpelling() {
    for (const auto hash : {&LoneClue::any_case, &LoneClue::number}) {
      const auto pairs = PairUp(hash);
      std::vector<Sighting> sightings;
      for (uint32_t i = 0; i < pairs.size(); ++i) {
        const auto [ours, theirs] = pairs[i];
        const uint64_t our_spelling = LoneAt(ours).around_number;
        const uint64_t their_spelling = LoneAt(theirs).around_number;
        // Equal references, which lie too many days apart.
        if (our_spelling == their_spelling) continue;
        const uint64_t key = hash == &LoneClue::number ? std::rotl(our_spelling, 1) ^ their_spelling : 0;
        sightings.insert(sightings.end(), {Sighting{key, ours, i}, Sighting{key, theirs, i}});
      }
      ExplainByShared(std::move(sightings), 2 * kFewestMembers, [&](const Sighting& seen) {
        const auto [ours, theirs] = pairs[seen.rank];
        return CompareReferences(ReferenceOf(FindingAt(ours)), ReferenceOf(FindingAt(theirs)));
      });
      for (const auto& [ours, theirs] : pairs) {
        if (explained_[theirs]) NoteDelay(clues_[theirs].date, TimeAt(ours) - TimeAt(theirs));
      }
    }
  }

  // Of two records whose references differ. The evidence's sample has only those with equal ones.
  void NoteDelay(ReconDate date, Duration delay) {
    std::vector<Duration>& delays = delays_of_misspelled_[date];
    if (delays.size() < kMostDelaysOfOneDay) delays.push_back(delay);
  }

  std::optional<Duration> ShiftOn(ReconDate date) {
    std::vector<Duration> delays = evidence_.DelaysOf(date);
    std::ranges::copy(delays_of_misspelled_[date], std::back_inserter(delays));
    return FindShift(delays);
  }

  std::vector<Instant> TimesOfOtherSide(Side side, ReconDate first, ReconDate last) {
    std::vector<Instant> times;
    for (ReconDate date = first; date <= last; ++date) {
      const auto of_day = evidence_.TimesOf(side == Side::kChannel ? Side::kInternal : Side::kChannel, date);
      times.insert(times.end(), of_day.begin(), of_day.end());
    }
    std::ranges::sort(times);
    return times;
  }

  void ExplainByTimes() {
    std::map<ReconDate, std::map<Side, Places>> days;
    ForEachUnexplainedWith<LoneClue>(
        [&](Place place, const LoneClue& lone) { days[clues_[place].date][lone.side].push_back(place); });
    ForEachUnexplainedWith<UnpaidClue>(
        [&](Place place, const UnpaidClue&) { days[clues_[place].date][Side::kChannel].push_back(place); });
    for (auto& [date, sides] : days) {
      std::erase_if(sides, [](const auto& side) { return side.second.size() < kFewestMembers; });
      const auto shift = sides.empty() ? std::nullopt : ShiftOn(date);
      for (auto& [side, places] : sides) {
        std::ranges::stable_sort(places, {}, [&](Place place) { return TimeAt(place); });
        // If the two sides' times do not agree, neither says where the other has a gap.
        if (shift) {
          ExplainByShift(side, date, places, *shift);
        } else {
          ExplainByGaps(side, date, std::move(places));
        }
      }
    }
  }

  // Records match whatever their times, so a wrong zone shows only at the edge of what was imported: there, a
  // counterpart falls on a day and hour of which the other side has nothing.
  void ExplainByShift(Side side, ReconDate date, const Places& places, Duration shift) {
    const auto time_there = [&](Place place) { return LoneAt(place).time + (side == Side::kChannel ? shift : -shift); };
    const Span day = SpanOf(date, zone_);
    Places outside;
    std::ranges::copy_if(places, std::back_inserter(outside),
                         [&](Place p) { return !IsUnpaid(p) && !day.Contains(time_there(p)); });
    if (outside.empty()) return;
    const auto lost = Pluck(outside, time_there);
    const auto present = TimesOfOtherSide(side, DateOf(lost.front(), zone_), DateOf(lost.back(), zone_));
    const int64_t hundredths = std::chrono::abs(shift) * 100 / std::chrono::hours(1);
    const Pattern pattern{shift > Duration::zero() ? Code::kOursLater : Code::kOursEarlier,
                          {{"hours", ShortDecimal(hundredths, 2)}}};
    for (const Gap& gap : FindGaps(lost, present))
      Explain(pattern.Key(), pattern, std::span(outside).subspan(gap.first, gap.count));
  }

  void ExplainByGaps(Side side, ReconDate date, Places places) {
    const auto present = TimesOfOtherSide(side, date, date);
    // If nothing is paid all day, the status says more than the time.
    if (present.empty()) std::erase_if(places, [&](Place place) { return IsUnpaid(place); });
    const auto lost = Pluck(places, [&](Place place) { return TimeAt(place); });
    const auto clock = [&](Instant at) {
      return absl::FormatTime("%H:%M", absl::FromUnixMillis(ToUnixMillis(at)), zone_);
    };
    const Code code = side == Side::kChannel ? Code::kNoRecords : Code::kNoRows;
    for (const Gap& gap : FindOutages(lost, present)) {
      const Instant first = lost[gap.first];
      const Instant last = lost[gap.first + gap.count - 1];
      Pattern pattern{code, {{"date", FormatDate(date)}, {"from", clock(first)}, {"to", clock(last)}}};
      if (gap.present > 0) {
        pattern.code = side == Side::kChannel ? Code::kFewRecords : Code::kFewRows;
        pattern.values["paid"] = std::to_string(gap.present);
      }
      // The key rests on one minute, so that it outlasts records that arrive and differences that are decided.
      const uint64_t key = Pattern{code, {{"minute", std::to_string(RoundestMinute(first, last))}}}.Key();
      // One gap may end in the minute in which the next begins.
      Explain(causes_.contains(key) ? pattern.Key() : key, pattern, std::span(places).subspan(gap.first, gap.count));
    }
  }

  void ExplainByParty() {
    std::vector<Sighting> sightings;
    ForEachUnexplained([&](Place place, const Clue& clue) {
      if (clue.party != 0) sightings.push_back({clue.party, place});
    });
    ExplainByShared(std::move(sightings), kFewestMembers,
                    [&](const Sighting& seen) { return PartyOf(FindingAt(seen.place)); });
  }

  void ExplainByType() {
    std::map<DiffType, Places> by_type;
    ForEachUnexplained([&](Place place, const Clue& clue) { by_type[clue.type].push_back(place); });
    for (const auto& [type, places] : by_type) {
      const Pattern pattern{Code::kType, {{"type", std::string(Name(type))}}};
      Explain(pattern.Key(), pattern, places);
    }
  }

  Evidence& evidence_;
  const absl::TimeZone zone_;
  std::deque<Clue> clues_;
  std::vector<bool> explained_;
  std::map<DiffType, size_t> unexplained_of_type_;
  std::map<ReconDate, std::vector<Duration>> delays_of_misspelled_;
  std::map<uint64_t, Cause> causes_;
};

}  // namespace

std::vector<Cause> FindCauses(Evidence& evidence, absl::TimeZone zone) { return Finder(evidence, zone).Run(); }

}  // namespace reckon::causes
