#include "engine/group_changes.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "domain/invariant.h"
#include "domain/lists.h"
#include "engine/returning_decisions.h"

namespace reckon::engine {
namespace {

// A group as it is stored, as it is now, or both.
struct Entry : GroupPast {
  int64_t id = 0;
  const Group* group = nullptr;
  DateRange stored_dates;

  bool Is(Outcome outcome) const { return group != nullptr && group->Is(outcome); }
  // One that the first level settles is kept only for the sake of its difference.
  bool NeedsStoring() const { return latest || (group != nullptr && group->left_over); }
};

// Claims and fingerprints leave out these two, which may be part of a key.
bool IsOfTheSameAccount(const Finding& finding, const RecordView& record) {
  return finding.lead().account == record.account && finding.lead().order_ref == record.order_ref;
}

using Unpaired = std::vector<const Group*>;
// Entries by a number that their records give.
using EntriesBy = std::multimap<uint64_t, Entry*>;

bool Pair(const Group* group, const EntriesBy& entries, uint64_t number,
          const std::function<bool(const Entry&)>& suits) {
  for (auto [at, end] = entries.equal_range(number); at != end; ++at) {
    Entry& entry = *at->second;
    if (entry.group != nullptr || !entry.stored_dates.Overlaps({group->first_date, group->last_date}) || !suits(entry))
      continue;
    entry.group = group;
    return true;
  }
  return false;
}

// A repair stays with the row that it was sent for, even where its group falls apart.
void PairByRepairs(std::vector<Entry>& entries, Unpaired& unpaired, bool on_its_day) {
  EntriesBy repaired;
  for (Entry& entry : entries) {
    for (const uint64_t claim : entry.repaired_claims) repaired.emplace(claim, &entry);
  }
  if (repaired.empty()) return;
  std::erase_if(unpaired, [&](const Group* group) {
    return std::ranges::any_of(group->members, [&](const RecordView* member) {
      const auto is_its_row = [&](const Entry& entry) {
        return IsOfTheSameAccount(entry.latest->finding, *member) &&
               (!on_its_day || std::ranges::count(entry.repaired_dates, member->date) > 0);
      };
      return member->side == Side::kChannel && Pair(group, repaired, ClaimOf(*member), is_its_row);
    });
  });
}

// A decision follows its records, even where a keyless one has gained or lost a host, and so has another key.
void PairByDecisions(std::vector<Entry>& entries, Unpaired& unpaired, bool corrects,
                     const std::function<bool(const Entry&, const Group&)>& suits = nullptr) {
  EntriesBy decided;
  for (Entry& entry : entries) {
    if (entry.latest && (entry.latest->closed_by_person || entry.latest->decided_as))
      decided.emplace(entry.latest->finding.fingerprint, &entry);
  }
  // A correction may bring back the records of an earlier decision.
  for (Entry& entry : entries) {
    if (!corrects) break;
    for (const Difference& earlier : entry.earlier) decided.emplace(earlier.finding.fingerprint, &entry);
  }
  if (decided.empty()) return;
  std::erase_if(unpaired, [&](const Group* group) {
    const auto are_its_records = [&](const Entry& entry) {
      return IsOfTheSameAccount(entry.latest->finding, group->verdict.lead()) && (!suits || suits(entry, *group));
    };
    return ShowsDifference(*group) && Pair(group, decided, FindingOf(*group).fingerprint, are_its_records);
  });
}

// A live row and the statement's row of its payment may differ in their references and their day, and so in their key.
class RowsOfPayments {
 public:
  void Add(const RecordView& row, Entry& entry) {
    for (const auto reference : {row.merchant_ref, row.channel_ref}) {
      if (!reference.empty()) by_reference_.emplace(reference, std::pair(row, &entry));
    }
  }

  void PairOff(Unpaired& unpaired, int lookback_days) {
    if (by_reference_.empty()) return;
    // Those that overlap go first, so that a neighbour cannot take a group's place.
    for (const bool must_overlap : {true, false}) {
      std::erase_if(unpaired, [&](const Group* group) {
        return std::ranges::any_of(group->members, [&](const RecordView* member) {
          Entry* entry = member->side == Side::kChannel ? Find(*member, lookback_days) : nullptr;
          if (entry == nullptr || (must_overlap && !entry->stored_dates.Contains(member->date))) return false;
          entry->group = group;
          return true;
        });
      });
    }
  }

 private:
  Entry* Find(const RecordView& other, int lookback_days) const {
    for (const auto reference : {other.merchant_ref, other.channel_ref}) {
      for (auto [at, end] = by_reference_.equal_range(reference); at != end; ++at) {
        const auto& [row, entry] = at->second;
        const bool is_one = row.is_live ? AreOnePayment(row, other) : other.is_live && AreOnePayment(other, row);
        const bool has_its_account = row.account == other.account || row.account.empty() || other.account.empty();
        if (is_one && has_its_account && entry->group == nullptr && std::abs(row.date - other.date) <= lookback_days)
          return entry;
      }
    }
    return nullptr;
  }

  std::multimap<std::string_view, std::pair<RecordView, Entry*>> by_reference_;
};

using LiveRowsByClaim = absl::flat_hash_map<uint64_t, const RecordView*>;

// Null unless that repair of the entry has a live row which still stands. An equal one further away is another order's.
const RecordView* LiveRowOf(const Entry& entry, size_t repair, const LiveRowsByClaim& live_rows, int lookback_days) {
  const auto found = live_rows.find(entry.repaired_claims[repair]);
  const bool is_its_own =
      found != live_rows.end() && std::abs(found->second->date - entry.repaired_dates[repair]) <= lookback_days;
  return is_its_own ? found->second : nullptr;
}

// Whether the group has a statement's row for each live row that the entry's repairs were sent for.
bool BearsOutRepairs(const Group& group, const Entry& entry, const LiveRowsByClaim& live_rows, int lookback_days) {
  for (size_t i = 0; i < entry.repaired_claims.size(); ++i) {
    const RecordView* live_row = LiveRowOf(entry, i, live_rows, lookback_days);
    const auto is_its_payment = [&](const RecordView* member) {
      return member->side == Side::kChannel && AreOnePayment(*live_row, *member) &&
             std::abs(member->date - live_row->date) <= lookback_days;
    };
    if (live_row == nullptr || std::ranges::none_of(group.members, is_its_payment)) return false;
  }
  return !entry.repaired_claims.empty();
}

// Otherwise the statement's row would open a difference of its own, and be repaired again.
void PairByRepairedLiveRows(std::vector<Entry>& entries, Unpaired& unpaired, const LiveRowsByClaim& live_rows,
                            int lookback_days) {
  RowsOfPayments rows;
  for (Entry& entry : entries) {
    for (size_t i = 0; i < entry.repaired_claims.size(); ++i) {
      const RecordView* live_row = LiveRowOf(entry, i, live_rows, lookback_days);
      if (entry.group != nullptr || live_row == nullptr) continue;
      const RecordView& repaired = *live_row;
      rows.Add(repaired, entry);
      if (!repaired.merchant_ref.empty() && !repaired.channel_ref.empty()) continue;
      // A fuller report may have the reference by which the statement knows it.
      for (const auto& [other_claim, other] : live_rows) {
        const bool shares_a_reference = repaired.merchant_ref.empty() ? repaired.channel_ref == other->channel_ref
                                                                      : repaired.merchant_ref == other->merchant_ref;
        if (shares_a_reference && AreOnePayment(repaired, *other) &&
            std::abs(other->date - repaired.date) <= lookback_days)
          rows.Add(*other, entry);
      }
    }
  }
  rows.PairOff(unpaired, lookback_days);
}

void PairByLiveRows(std::vector<Entry>& entries, Unpaired& unpaired, int lookback_days) {
  RowsOfPayments rows;
  for (Entry& entry : entries) {
    if (entry.group != nullptr || !entry.latest || !entry.latest->finding.channel) continue;
    if (IsOpen(entry.latest->status) || entry.latest->closed_by_person)
      rows.Add(View(*entry.latest->finding.channel), entry);
  }
  rows.PairOff(unpaired, lookback_days);
}

// A group keeps its identity while its key is the same and its days are near. New ones come back without an id.
std::vector<Entry> PairWithStored(const LoadedGroups& loaded, std::vector<GroupPast> pasts,
                                  const LiveRowsByClaim& live_rows, const MatchRules& rules, bool corrects) {
  Invariant(pasts.size() == loaded.stored().size(), "each stored group has its past");
  std::vector<Entry> entries;
  entries.reserve(std::max(pasts.size(), loaded.groups().size()));
  for (size_t i = 0; i < pasts.size(); ++i)
    entries.push_back({std::move(pasts[i]), loaded.stored()[i].id, nullptr, loaded.stored()[i].dates});

  absl::flat_hash_map<std::string, std::vector<size_t>> stored_by_key;
  for (size_t i = 0; i < entries.size(); ++i) stored_by_key[loaded.stored()[i].match_key].push_back(i);
  const auto take_over = [&](const Group* group, const MatchKey& key, int slack) {
    const auto same_key = stored_by_key.empty() ? stored_by_key.end() : stored_by_key.find(key.Text());
    if (same_key == stored_by_key.end()) return false;
    const DateRange near = DateRange{group->first_date, group->last_date}.Widened(slack);
    const auto free = std::ranges::find_if(same_key->second, [&](size_t i) {
      return entries[i].group == nullptr && entries[i].stored_dates.Overlaps(near);
    });
    if (free != same_key->second.end()) entries[*free].group = group;
    return free != same_key->second.end();
  };

  Unpaired unpaired = Pluck(loaded.groups(), [](const Group& group) { return &group; });
  PairByRepairs(entries, unpaired, /*on_its_day=*/true);
  // Where the rows of several days fit a repaired live row, the repair stays with the one that a person decided.
  if (!live_rows.empty()) {
    PairByDecisions(entries, unpaired, corrects, [&](const Entry& entry, const Group& group) {
      return BearsOutRepairs(group, entry, live_rows, rules.lookback_days);
    });
  }
  // An equal row on another day takes a repair only if its own is gone.
  PairByRepairs(entries, unpaired, /*on_its_day=*/false);
  PairByRepairedLiveRows(entries, unpaired, live_rows, rules.lookback_days);
  PairByDecisions(entries, unpaired, corrects);
  if (!live_rows.empty()) PairByLiveRows(entries, unpaired, rules.lookback_days);
  // Those that overlap go first, so that a neighbour cannot take a group's place.
  for (const int slack : {0, rules.lookback_days}) {
    std::erase_if(unpaired, [&](const Group* group) { return take_over(group, group->key, slack); });
  }
  // A record without the key's reference brings its decisions and repairs to the group that it joins.
  std::erase_if(unpaired, [&](const Group* group) {
    return std::ranges::any_of(group->members, [&](const RecordView* member) {
      const MatchKey own = KeyOf(*member, rules.keys);
      return own.keyless && own != group->key && take_over(group, own, 0);
    });
  });
  for (const Group* group : unpaired) {
    if (group->left_over && !loaded.IsSealed(*group)) entries.push_back({{}, 0, group});
  }
  return entries;
}

JudgedGroup ToStore(const Entry& entry, const LiveRowsByClaim& live_rows, const KeyRules& keys) {
  const Group& group = *entry.group;
  JudgedGroup judged{entry.id, &group, HashReference(group.key.reference), !group.sought_references.empty()};
  for (const RecordView* member : group.members) {
    if (const RefHash own = HashOf(*member, keys); own != judged.hash) judged.linked_hashes.push_back(own);
  }
  for (const auto reference : group.unlisted_references) judged.linked_hashes.push_back(HashReference(reference));
  // A repair's live row is no member once a statement has the payment, and may lie under another hash.
  for (const uint64_t claim : entry.repaired_claims) {
    const RefHash hash = live_rows.contains(claim) ? HashOf(*live_rows.at(claim), keys) : judged.hash;
    if (hash != judged.hash) judged.linked_hashes.push_back(hash);
  }
  judged.linked_hashes = Distinct(std::move(judged.linked_hashes));
  judged.dates = {group.first_date, group.last_date};
  for (size_t i = 0; i < entry.repaired_claims.size(); ++i) {
    const auto is_its_row = [&](const RecordView* member) { return ClaimOf(*member) == entry.repaired_claims[i]; };
    if (std::ranges::none_of(group.members, is_its_row)) judged.dates.Include(entry.repaired_dates[i]);
  }
  return judged;
}

// The days on which each claim is made.
using Claims = absl::flat_hash_map<uint64_t, std::vector<ReconDate>>;

Claims ClaimsIfAnyWasRepaired(const LoadedGroups& loaded, const std::vector<Entry>& entries) {
  Claims claims;
  if (std::ranges::any_of(entries, [](const Entry& entry) { return !entry.repaired_claims.empty(); })) {
    for (const RecordView& record : loaded.records()) claims[ClaimOf(record)].push_back(record.date);
  }
  return claims;
}

std::optional<Finding> PresentFinding(const Entry& entry, const Claims& claims, const LiveRowsByClaim& live_rows,
                                      int lookback_days) {
  // The same row further away is another order's, and is loaded only by chance.
  const DateRange own =
      entry.group != nullptr ? DateRange{entry.group->first_date, entry.group->last_date} : entry.stored_dates;
  const auto is_near = [&](ReconDate date) { return own.Widened(lookback_days).Contains(date); };
  for (size_t i = 0; i < entry.repaired_claims.size(); ++i) {
    const uint64_t claim = entry.repaired_claims[i];
    if (claims.contains(claim) && std::ranges::any_of(claims.at(claim), is_near)) continue;
    // A live row has no say in the group's days once our records have its order.
    if (LiveRowOf(entry, i, live_rows, lookback_days) != nullptr) continue;
    Invariant(entry.latest.has_value(), "a repaired group has a difference");
    return FindingOfLostEvidence(entry.group, entry.latest->finding, claim);
  }
  if (entry.group != nullptr && ShowsDifference(*entry.group)) return FindingOf(*entry.group);
  if (!entry.claim_repaired_in_error) return std::nullopt;
  Finding finding = FindingOfLostEvidence(entry.group, entry.latest->finding, *entry.claim_repaired_in_error);
  finding.explanation = "the repair was sent because of records that were since undone, or read under a wrong setting";
  return finding;
}

std::string_view WhatTheRuleDid(Outcome outcome) {
  if (outcome == Outcome::kNoMatchNeeded) return "set it aside";
  return outcome == Outcome::kMatched ? "matched it" : "made it part of another difference";
}

void RejudgeDifference(Entry& entry, const Claims& claims, const LiveRowsByClaim& live_rows, const MatchRules& rules,
                       GroupChanges& changes) {
  auto finding = PresentFinding(entry, claims, live_rows, rules.lookback_days);
  const Correction* correction = changes.judgements.correction;
  if (finding && correction != nullptr && entry.group != nullptr) {
    if (auto hidden = FindingThatRuleHides(entry, *correction, *entry.group, *finding, rules))
      finding = std::move(hidden);
  }
  if (!finding && correction != nullptr && entry.WasRepairedInError(*correction)) {
    entry.claim_repaired_in_error = entry.repaired_claims.front();
    changes.repaired_in_error.push_back(entry.id);
    finding = PresentFinding(entry, claims, live_rows, rules.lookback_days);
  }
  const bool suspended = entry.Is(Outcome::kSuspended);
  std::vector<DiffChange>& steps = changes.judgements.steps;
  const size_t steps_before = steps.size();
  changes.judgements.Add(entry.id, std::move(static_cast<DifferenceChain&>(entry)), finding ? &*finding : nullptr,
                         suspended);
  if (steps.size() > steps_before && steps.back().event == DiffEvent::kRecordsAgree && entry.group != nullptr &&
      entry.group->in_rule_match) {
    steps.back().after.note = steps.back().reason =
        fmt::format("a rule {} after {}", WhatTheRuleDid(entry.group->verdict.outcome), changes.judgements.cause);
  }
}

}  // namespace

GroupChanges DecideGroupChanges(const LoadedGroups& loaded, std::vector<GroupPast> pasts, const MatchRules& rules,
                                std::string_view cause, const Correction* correction, IdSource& ids) {
  LiveRowsByClaim live_rows;
  for (const RecordView* row : loaded.standing_live_rows()) live_rows[ClaimOf(*row)] = row;
  std::vector<Entry> entries = PairWithStored(loaded, std::move(pasts), live_rows, rules, correction != nullptr);
  GroupChanges changes{.judgements = {std::string(cause), correction}, .groups_judged = std::ssize(entries)};
  for (const Entry& entry : entries) {
    if (entry.id == 0) continue;
    changes.rejudged.push_back(entry.id);
    if (!entry.NeedsStoring()) changes.deleted.push_back(entry.id);
  }

  ids.NumberNewOnes(IdSource::Sequence::kGroup, entries, [](Entry& entry) -> int64_t& { return entry.id; });
  changes.judgements.steps.reserve(entries.size());
  const Claims claims = ClaimsIfAnyWasRepaired(loaded, entries);
  for (Entry& entry : entries) {
    if (entry.group != nullptr && entry.NeedsStoring()) changes.groups.push_back(ToStore(entry, live_rows, rules.keys));
    RejudgeDifference(entry, claims, live_rows, rules, changes);
  }
  changes.judgements.Finish(ids);
  return changes;
}

}  // namespace reckon::engine
