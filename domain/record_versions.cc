#include "domain/record_versions.h"

#include <xxhash.h>

#include <array>
#include <limits>
#include <set>

#include "domain/time_versions.h"

namespace reckon {
namespace {

using Identity = std::pair<uint64_t, std::optional<int64_t>>;
Identity IdentityOf(const RecordVersion& version) { return {version.content, version.version}; }

// Versions may share a time, and then their order counts, as it does without numbers.
bool HasNumberOfItsOwn(const RecordVersion& version) { return version.version && !IsTimeVersion(version.version); }

// A spreadsheet drops the seconds of a time, so an end at 9:12 may well follow an unfinished state of 9:12:04.
bool EndsWithinItsMinute(const RecordVersion& end, const RecordVersion& begun) {
  constexpr int64_t kMinute = 60'000'000;
  if (end.unfinished || !begun.unfinished || end.deleted || begun.deleted) return false;
  if (!end.version || !begun.version || !IsTimeVersion(begun.version)) return false;
  return *end.version == *begun.version - (*begun.version - kFirstTimeVersion) % kMinute;
}

// Finds the current one among versions that are offered in the order in which they came.
struct Ranking {
  const RecordVersion* latest = nullptr;
  std::optional<int64_t> highest_number;

  bool WouldTake(const RecordVersion& next) const {
    if (latest == nullptr) return true;
    // With no number to order them, an unfinished state may be an old one that came late.
    if (!next.version) return next.deleted || !next.unfinished || !latest->settled || latest->deleted;
    if (!latest->version && latest->deleted) return true;
    if (EndsWithinItsMinute(next, *latest)) return true;
    if (EndsWithinItsMinute(*latest, next)) return false;
    if (IsTimeVersion(next.version) && next.version == latest->version && !next.deleted) {
      // Of two changes at one time, the later row counts, unless it is a step back.
      return !latest->deleted && next.content != latest->content && (!next.unfinished || latest->unfinished);
    }
    const auto to_beat = latest->version ? latest->version : highest_number;
    // A deletion carries the version of the row that it removes.
    return next.version > to_beat || (next.version == to_beat && next.deleted);
  }

  void Count(const RecordVersion& version) {
    if (!version.deleted) highest_number = std::max(highest_number, version.version);
  }

  bool Offer(const RecordVersion& next) {
    const bool taken = WouldTake(next);
    if (taken) latest = &next;
    Count(next);
    return taken;
  }
};

class Planner {
 public:
  Planner(std::span<const StoredVersion> stored, std::optional<size_t> current, std::span<const RecordVersion> incoming,
          const VersionArrival& arrival)
      : stored_(stored), incoming_(incoming), arrival_(arrival), ends_(stored.size()) {
    // An export's deletion only says that nobody holds the record.
    if (current && !(stored[*current].deleted && stored[*current].source == RecordSource::kExport)) {
      present_ = &stored[*current];
    }
  }

  VersionPlan Run() && {
    RankIncoming();
    if (incoming_.empty()) {
      Withdraw();
    } else if (!plan_.current && last_word_ && !SaysThePresent(incoming_[*last_word_])) {
      OverruleOrLeaveOut(*last_word_);
    }
    if (plan_.current && SaysThePresent(incoming_[*plan_.current])) plan_.current.reset();
    ChooseWhatToStore();
    for (size_t i = 0; i < stored_.size(); ++i) {
      if (ends_[i]) plan_.ended.push_back(i);
    }
    return std::move(plan_);
  }

 private:
  bool SaysThePresent(const RecordVersion& version) const {
    return present_ != nullptr && present_->SaysTheSameAs(version);
  }

  // What the same export said of the same days before.
  bool IsReplaced(const StoredVersion& s) const {
    return s.in_force && s.same_source && s.source == RecordSource::kExport && arrival_.covers.Contains(s.held_for);
  }

  bool IsOverruledByHand(const StoredVersion& s) const {
    return arrival_.replace && s.source != RecordSource::kLiveFeed;
  }

  void RankIncoming() {
    Ranking with_stored{present_};
    Ranking alone;
    std::set<Identity> known;
    std::set<int64_t> numbers;
    const auto learn = [&](const RecordVersion& v) {
      known.insert(IdentityOf(v));
      if (HasNumberOfItsOwn(v) && !v.deleted) numbers.insert(*v.version);
    };
    for (const StoredVersion& s : stored_) {
      if (s.in_force) with_stored.Count(s);
      if (s.in_force && !IsReplaced(s) && !IsOverruledByHand(s)) learn(s);
    }
    for (size_t i = 0; i < incoming_.size(); ++i) {
      const RecordVersion& next = incoming_[i];
      const bool is_new = !next.deleted && !known.contains(IdentityOf(next));
      const RecordVersion* before = arrival_.replace ? alone.latest : with_stored.latest;
      const bool other_kind = before != nullptr && !before->deleted && !next.deleted && next.kind != before->kind;
      if (other_kind && (is_new || with_stored.WouldTake(next))) {
        plan_.conflicts.push_back(
            {i, "came before as another kind; give each payment and each refund an id of its own"});
      } else if (is_new && next.version && numbers.contains(*next.version)) {
        plan_.conflicts.push_back({i, "came before with the same version and other content"});
      } else {
        learn(next);
        accepted_.push_back(i);
        if (with_stored.Offer(next)) plan_.current = i;
        if (alone.Offer(next)) {
          last_word_ = i;
        } else if (!next.version) {
          plan_.stale.push_back(i);
        }
      }
    }
  }

  template <class Ends>
  Ranking EndAndRankTheRest(Ends ends) {
    Ranking rest;
    for (size_t i = 0; i < stored_.size(); ++i) {
      ends_[i] = stored_[i].in_force && ends(stored_[i]);
      if (stored_[i].in_force && !ends_[i]) rest.Offer(stored_[i]);
    }
    return rest;
  }

  // Whether the present version was taken back, and what is left in force does not give it either.
  bool PresentHasEnded(const Ranking& rest) const {
    if (rest.latest != nullptr && SaysThePresent(*rest.latest)) return false;
    for (size_t i = 0; i < stored_.size(); ++i) {
      if (ends_[i] && SaysThePresent(stored_[i])) return true;
    }
    return false;
  }

  void FallBackTo(const RecordVersion* version) {
    plan_.fall_back_to = static_cast<const StoredVersion*>(version) - stored_.data();
  }

  void Withdraw() {
    const Ranking rest = EndAndRankTheRest([this](const StoredVersion& s) { return IsReplaced(s); });
    if (!PresentHasEnded(rest)) return;
    if (rest.latest == nullptr || rest.latest->deleted) {
      plan_.withdrawn = true;
    } else {
      FallBackTo(rest.latest);
    }
  }

  // The delivery's last word looks older than the present version. It may be the good file after a bad one.
  void OverruleOrLeaveOut(size_t index) {
    const RecordVersion& next = incoming_[index];
    bool was_current = false;
    bool through_this_file = false;
    for (const StoredVersion& s : stored_) {
      if (!s.was_current || !s.SaysTheSameAs(next)) continue;
      was_current = true;
      through_this_file |= s.same_file;
    }
    const Ranking rest = EndAndRankTheRest([&](const StoredVersion& s) {
      if (IsReplaced(s) && (was_current || (next.version && s.version == next.version))) return true;
      // A deletion whose file is not known may be a file feed's, from before those took back their own word.
      const bool of_a_like_file = s.source == RecordSource::kPartialFile && (s.same_source || s.deleted);
      const bool gives_way = IsOverruledByHand(s) || (through_this_file && of_a_like_file);
      return gives_way && !Ranking{&s}.WouldTake(next);
    });
    if (rest.WouldTake(next) || rest.latest->SaysTheSameAs(next)) {
      plan_.current = index;
      return;
    }
    if (!rest.latest->deleted && PresentHasEnded(rest)) {
      FallBackTo(rest.latest);
    } else {
      ends_.assign(ends_.size(), false);
      left_out_ = true;
    }
    // Live feeds replay and reorder their numbered events all the time.
    if (!next.deleted && !(next.version && arrival_.source == RecordSource::kLiveFeed)) plan_.stale.push_back(index);
  }

  // Whether `s` makes it needless to store that this delivery, too, has its version.
  bool StandsForThisDelivery(const StoredVersion& s) const {
    if (arrival_.source != RecordSource::kExport) return s.same_source;
    if (s.same_source && s.held_for == arrival_.covers.DayThatHolds(s.date)) return true;
    // Or an export of the last thirty days, declared for yesterday, would be stored thirty times.
    return !arrival_.covers.Contains(s.date) && !IsReplaced(s);
  }

  // A source that says A, B and A again must be known to end on A, even while an export makes A current anyway.
  bool WouldBeLostToAnOlderWord(const RecordVersion& next) const {
    if (arrival_.source == RecordSource::kExport) return false;
    Ranking without_exports;
    for (const StoredVersion& s : stored_) {
      if (s.in_force && s.source != RecordSource::kExport) without_exports.Offer(s);
    }
    return without_exports.latest != nullptr && !without_exports.latest->SaysTheSameAs(next) &&
           without_exports.WouldTake(next);
  }

  void ChooseWhatToStore() {
    std::set<Identity> brought;
    for (const size_t i : accepted_) brought.insert(IdentityOf(incoming_[i]));
    std::set<Identity> known;
    std::set<Identity> held;
    for (size_t i = 0; i < stored_.size(); ++i) {
      const StoredVersion& s = stored_[i];
      known.insert(IdentityOf(s));
      if (s.in_force && !ends_[i] && brought.contains(IdentityOf(s)) && StandsForThisDelivery(s)) {
        held.insert(IdentityOf(s));
      } else if (IsReplaced(s) && !left_out_) {
        ends_[i] = true;
      }
    }
    if (last_word_ && WouldBeLostToAnOlderWord(incoming_[*last_word_])) held.erase(IdentityOf(incoming_[*last_word_]));
    // An unfinished state may count only because of a known event before it. An undo or a rebuild needs that one too.
    if (plan_.current && arrival_.source == RecordSource::kLiveFeed && !HasNumberOfItsOwn(incoming_[*plan_.current]) &&
        incoming_[*plan_.current].unfinished) {
      held.clear();
    }
    if (plan_.current) held.insert(IdentityOf(incoming_[*plan_.current]));
    // Of equal versions, the last is stored.
    for (auto i = accepted_.rbegin(); i != accepted_.rend(); ++i) {
      const Identity identity = IdentityOf(incoming_[*i]);
      if (held.insert(identity).second) (known.contains(identity) ? plan_.restated : plan_.keep).push_back(*i);
    }
    if (!plan_.current && last_word_) EndOnLastWord(*last_word_);
    std::ranges::sort(plan_.keep);
    std::ranges::sort(plan_.restated);
    if (plan_.current) plan_.keep.push_back(*plan_.current);
  }

  // Without numbers, only their order says which of a source's versions counts once another source's is taken back.
  void EndOnLastWord(size_t index) {
    if (HasNumberOfItsOwn(incoming_[index]) || !SaysThePresent(incoming_[index])) return;
    const auto says_the_same = [&](size_t i) { return SaysThePresent(incoming_[i]); };
    const bool stores_any = !plan_.keep.empty() || !plan_.restated.empty();
    if (stores_any && std::ranges::none_of(plan_.restated, says_the_same)) plan_.restated.push_back(index);
  }

  std::span<const StoredVersion> stored_;
  std::span<const RecordVersion> incoming_;
  const VersionArrival& arrival_;
  const StoredVersion* present_ = nullptr;
  // The incoming versions without a conflict, and the one that would be current if there were no others.
  std::vector<size_t> accepted_;
  std::optional<size_t> last_word_;
  bool left_out_ = false;
  // For each stored version.
  std::vector<bool> ends_;
  VersionPlan plan_;
};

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
  // Hashes are stored, so those of records without these two stay as they were.
  if (record.party.empty() && record.text.empty()) return hash;
  for (const auto text : {record.party, record.text}) hash = XXH3_64bits_withSeed(text.data(), text.size(), hash);
  return hash;
}

VersionPlan PlanVersions(std::span<const StoredVersion> stored, std::optional<size_t> current,
                         std::span<const RecordVersion> incoming, const VersionArrival& arrival) {
  if (stored.empty() && incoming.size() == 1) return {.keep = {0}, .current = 0};
  return Planner(stored, current, incoming, arrival).Run();
}

}  // namespace reckon
