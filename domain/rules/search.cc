#include "domain/rules/search.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "domain/invariant.h"

namespace reckon::rules {
namespace {

constexpr size_t kMostPeers = 24;
constexpr ptrdiff_t kNearestInCrowd = 3;

}  // namespace

int64_t SumOfOurs(const Link& link, const LooseRecords& loose) {
  int64_t sum = 0;
  for (const Place ours : link.ours) {
    const bool is_credit_note = loose.ScopeOf(ours) != loose.ScopeOf(link.theirs.front());
    sum = CheckedAdd(sum, is_credit_note ? -loose.AmountOf(ours) : loose.AmountOf(ours));
  }
  return sum;
}

bool IsWithin(const Link& link, const Rule& rule, const LooseRecords& loose) {
  return DaysSpannedBy(link, loose) <= rule.days &&
         std::ranges::all_of(rule.only.side == Side::kChannel ? link.theirs : link.ours,
                             [&](Place place) { return rule.only.Admits(loose[place]); });
}

const Quotes& Search::quotes() {
  if (!quotes_) quotes_.emplace(loose_, days_);
  return *quotes_;
}

void Search::ReadParties() {
  party_starts_.reserve(loose_.size() + 1);
  party_starts_.push_back(0);
  // A text has many words, so only those are kept that some party of ours has.
  std::optional<absl::flat_hash_set<uint32_t>> ours;
  const auto is_ours = [&](uint32_t key) {
    if (ours) return ours->contains(key);
    ours.emplace();
    for (Place place = 0; place < loose_.size(); ++place) {
      if (loose_.IsTheirs(place) || loose_.IsTaken(place)) continue;
      for (const uint32_t own : PartyName(loose_[place].party).keys()) ours->insert(own);
    }
    return ours->contains(key);
  };
  for (Place place = 0; place < loose_.size(); ++place) {
    if (!loose_.IsTaken(place)) {
      const RecordView record = loose_[place];
      const PartyName name(record.party);
      std::ranges::copy(name.keys(), std::back_inserter(party_keys_));
      if (const auto second = SecondPartyIn(record.text); !second.empty() && record.side == Side::kChannel)
        std::ranges::copy(PartyName(second).keys(), std::back_inserter(party_keys_));
      if (name.empty() && record.side == Side::kChannel)
        std::ranges::copy_if(PartyName(record.text).KeysAsText(), std::back_inserter(party_keys_), is_ours);
    }
    party_starts_.push_back(static_cast<uint32_t>(party_keys_.size()));
  }
}

absl::InlinedVector<uint64_t, 4> Search::KeysOf(Place place, Likes likes, bool of_theirs) {
  uint64_t key = KeyFor(of_theirs ? 1 : 0, loose_.ScopeOf(place));
  if (likes.amount) key = KeyFor(static_cast<uint64_t>(loose_.AmountOf(place)), key);
  if (likes.other_reference) {
    const std::string_view other = OtherReference(loose_[place], loose_.rules().keys);
    if (other.empty()) return {};
    key = KeyFor(other, key);
  }
  if (!likes.party) return {key};
  if (party_starts_.empty()) ReadParties();
  absl::InlinedVector<uint64_t, 4> keys;
  for (uint32_t i = party_starts_[place]; i < party_starts_[place + 1]; ++i)
    keys.push_back(KeyFor(party_keys_[i], key));
  return keys;
}

const KeyIndex& Search::IndexBy(Likes likes) {
  if (const auto found = indexes_.find(likes); found != indexes_.end()) return found->second;
  std::deque<KeyIndex::Entry> entries;
  for (Place place = 0; place < loose_.size(); ++place) {
    if (loose_.IsTaken(place)) continue;
    for (const uint64_t key : KeysOf(place, likes, loose_.IsTheirs(place))) entries.push_back({key, place});
  }
  return indexes_.emplace(likes, KeyIndex(std::move(entries))).first->second;
}

Peers Search::PeersOf(Place place, Likes likes, int days) {
  Peers peers;
  if (likes.other_reference && !loose_.BothSidesHaveOtherReferences()) return peers;
  const Places window = loose_.Around(place, days);
  for (const uint64_t key : KeysOf(place, likes, !loose_.IsTheirs(place))) {
    auto entries = IndexBy(likes).Find(key, window);
    if (entries.size() > kMostPeers) {
      peers.crowded = true;
      const auto at = std::ranges::lower_bound(entries, place, {}, &KeyIndex::Entry::place);
      entries = {at - std::min(kNearestInCrowd, at - entries.begin()),
                 at + std::min(kNearestInCrowd, entries.end() - at)};
    }
    for (const KeyIndex::Entry& entry : entries) peers.places.push_back(entry.place);
  }
  std::ranges::sort(peers.places, {}, [&](Place peer) { return std::pair(loose_.TimeBetween(place, peer), peer); });
  peers.places.erase(std::ranges::unique(peers.places).begin(), peers.places.end());
  return peers;
}

void Search::Take(std::span<const Place> places) {
  for (const Place place : places) {
    Invariant(!loose_.IsTaken(place), "no record is in two matches");
    loose_.Take(place);
  }
  if (!places.empty()) indexes_.clear();
}

}  // namespace reckon::rules
