#include "domain/groups.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "domain/first_level.h"
#include "domain/guest_key.h"
#include "domain/payers_references.h"

namespace reckon {
namespace {

class GroupFormer {
 public:
  GroupFormer(std::span<const RecordView> records, const MatchRules& rules, const Completeness& completeness)
      : records_(records), rules_(rules), completeness_(completeness), first_outcomes_(records.size()) {}

  std::vector<Group> Run() && {
    ForEachKey(records_, rules_.keys, [this](Members members) { SplitAtLongGaps(members); });
    if (PayersChooseTheKey(rules_)) SeparatePayers();
    for (Group& group : groups_) group.left_over = group.left_over || RepeatsACleanPair(group);
    AttachKeyless();
    std::erase_if(groups_, [](const Group& group) { return group.members.empty(); });
    for (Group& group : groups_) Conclude(group);
    return std::move(groups_);
  }

 private:
  Outcome& FirstOutcome(const RecordView* record) { return first_outcomes_[record - records_.data()]; }

  // A reference that comes again after more than the lookback is another order.
  void SplitAtLongGaps(Members members) {
    std::vector<const RecordView*> by_date(members.begin(), members.end());
    std::ranges::stable_sort(by_date, [](const RecordView* a, const RecordView* b) { return a->date < b->date; });
    for (auto first = by_date.begin(); first != by_date.end();) {
      const ReconDate date = (*first)->date;
      if (first == by_date.begin() || date - groups_.back().last_date > rules_.lookback_days) {
        groups_.push_back({.key = KeyOf(**first, rules_.keys), .first_date = date});
      }
      const auto last = std::find_if(first, by_date.end(), [&](const RecordView* r) { return r->date != date; });
      AddDay(groups_.back(), Members(first, last));
      first = last;
    }
  }

  void AddDay(Group& group, Members slice) {
    group.last_date = slice.front()->date;
    const Verdict verdict = JudgeAtFirstLevel(slice, rules_);
    for (const RecordView* record : slice) {
      FirstOutcome(record) = verdict.OutcomeOf(*record);
      AddMember(group, record);
    }
  }

  void AddMember(Group& group, const RecordView* record) {
    const bool counts = FirstOutcome(record) == Outcome::kLeftOver && completeness_.statements.contains(record->date);
    group.left_over |= counts;
    if (counts && group.key.keyless && record->settled()) group.sought_references = {group.key.reference};
    const auto other = OtherReference(*record, rules_.keys);
    if (!counts && !group.key.keyless && !other.empty()) group.unlisted_references.push_back(other);
    group.members.push_back(record);
  }

  void SeparatePayers() {
    std::vector<Group> separated;
    for (Group& whole : groups_) {
      if (whole.key.keyless) continue;
      const auto parts = SeparatePayments(whole.members, rules_, [this](const RecordView* record) {
        return FirstOutcome(record) == Outcome::kMatched;
      });
      for (const auto& part : parts) {
        const auto [first, last] = std::ranges::minmax(part, {}, &RecordView::date);
        Group& group = separated.emplace_back(Group{whole.key, first->date, last->date});
        group.shares_reference = true;
        // Each part is stored, since a change in one may move a row out of another.
        group.left_over = whole.left_over;
        if (&part != &parts.front()) group.key.order = part.front()->channel_ref;
        for (const RecordView* record : part) AddMember(group, record);
      }
      if (!parts.empty()) whole.members.clear();
    }
    std::ranges::move(separated, std::back_inserter(groups_));
  }

  // Only two days and their matched records have a say, since a change in any other would touch nothing.
  bool RepeatsACleanPair(const Group& group) {
    if (group.first_date == group.last_date) return false;
    std::map<ReconDate, std::vector<const RecordView*>> matched;
    for (const RecordView* record : group.members) {
      if (FirstOutcome(record) == Outcome::kMatched) matched[record->date].push_back(record);
    }
    for (const auto& [date, records] : matched) {
      const auto end = matched.upper_bound(date + rules_.lookback_days);
      for (auto later = matched.upper_bound(date); later != end; ++later) {
        std::vector<const RecordView*> both = records;
        both.insert(both.end(), later->second.begin(), later->second.end());
        if (!Judge(both, rules_).in_parts) return true;
      }
    }
    return false;
  }

  struct Carrier {
    Group* group;
    const RecordView* record;
  };

  void AttachKeyless() {
    std::map<MatchKey, std::vector<Carrier>> carriers;
    for (const Group& group : groups_) {
      if (group.key.keyless && !group.key.reference.empty()) carriers[group.key];
    }
    if (carriers.empty()) return;
    for (Group& group : groups_) {
      if (group.key.keyless) continue;
      for (const RecordView* record : group.members) {
        const MatchKey key = KeyOfGuests(*record, rules_.keys);
        if (const auto found = carriers.find(key); found != carriers.end()) found->second.push_back({&group, record});
      }
    }
    // Choose every host before any group changes, so that the order of groups plays no part.
    std::vector<std::pair<Group*, Group*>> joins;
    for (Group& group : groups_) {
      if (!group.key.keyless) continue;
      Group* host = ChooseHost(group, carriers[group.key]);
      if (host == nullptr) continue;
      if (host->left_over) group.sought_references.clear();
      joins.emplace_back(&group, host);
    }
    for (const auto& [guest, host] : joins) {
      host->members.insert(host->members.end(), guest->members.begin(), guest->members.end());
      host->first_date = std::min(host->first_date, guest->first_date);
      host->last_date = std::max(host->last_date, guest->last_date);
      host->left_over |= guest->left_over;
      std::ranges::copy(guest->sought_references, std::back_inserter(host->sought_references));
      guest->members.clear();
    }
  }

  // A host that is itself left over comes first, then one that has the reference from the statement.
  Group* ChooseHost(const Group& guest, const std::vector<Carrier>& carriers) const {
    const auto rank = [](const Carrier& c) {
      return std::tuple(!c.group->left_over, c.record->side, c.group->key, c.group->first_date);
    };
    const Carrier* best = nullptr;
    for (const Carrier& carrier : carriers) {
      const bool near = carrier.record->date >= guest.first_date - rules_.lookback_days &&
                        carrier.record->date <= guest.last_date + rules_.lookback_days;
      const bool open = carrier.group->left_over || !guest.sought_references.empty();
      if (near && open && (best == nullptr || rank(carrier) < rank(*best))) best = &carrier;
    }
    return best != nullptr ? best->group : nullptr;
  }

  void Conclude(Group& group) {
    Verdict& verdict = group.verdict = Judge(group.members, rules_);
    if (!group.left_over) return;
    if (verdict.outcome == Outcome::kSuspended && completeness_.CounterpartIsOverdue(verdict.lead(), rules_)) {
      verdict.outcome = Outcome::kDifference;
    }
    for (const RecordView* record : group.members) {
      const Move move{record->date, record->side, record->currency, FirstOutcome(record), verdict.OutcomeOf(*record)};
      if (move.from != move.to) group.moves[move] += TallyOf(*record);
    }
  }

  std::span<const RecordView> records_;
  const MatchRules& rules_;
  const Completeness& completeness_;
  std::vector<Outcome> first_outcomes_;
  std::vector<Group> groups_;
};

}  // namespace

const RecordView* Group::LooseRecord() const {
  const bool one_sided = verdict.channel == nullptr || verdict.internal == nullptr;
  const bool loose = one_sided && verdict.outcome != Outcome::kNoMatchNeeded &&
                     std::ranges::count_if(members, &RecordView::settled) == 1;
  return loose ? &verdict.lead() : nullptr;
}

void Group::TakeOutcomeOfRule(Outcome outcome) {
  const Outcome before = std::exchange(verdict.outcome, outcome);
  in_rule_match = true;
  for (const auto& [move, tally] : std::exchange(moves, {})) {
    Move now = move;
    if (move.to == before) now.to = outcome;
    moves[now] += tally;
  }
}

void ApplyMoves(const std::map<Move, Tally>& moves, ReconDate date, Totals& totals) {
  for (const auto& [move, tally] : moves) {
    if (move.date != date) continue;
    totals[{move.side, move.currency, move.from}] += -tally;
    totals[{move.side, move.currency, move.to}] += tally;
  }
}

std::vector<Group> JudgeGroups(std::span<const RecordView> records, const MatchRules& rules,
                               const Completeness& completeness) {
  return GroupFormer(records, rules, completeness).Run();
}

}  // namespace reckon
