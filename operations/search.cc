#include "operations/search.h"

#include <map>
#include <set>

#include "domain/order_family.h"
#include "engine/file_matcher.h"
#include "store/difference_search.h"
#include "store/feed.h"
#include "store/groups.h"
#include "store/lone_lists.h"
#include "store/records/reference_pages.h"
#include "store/records/search.h"
#include "store/rule_matches.h"

namespace reckon::operations {
namespace {

using store::Connection;

constexpr size_t kMostRecords = 500;
constexpr size_t kMostDifferences = 50;

class ChannelSearch {
 public:
  ChannelSearch(Connection& db, const store::Channel& channel, const std::string& reference)
      : db_(db),
        channel_(channel),
        sought_{reference},
        completeness_(store::ReadChannelView(db, channel).completeness) {}

  std::vector<FoundRecord> Run(const Caller& caller) {
    // Each record that is found may name others, by references that have not been looked up yet.
    for (std::set<std::string> references = sought_; !references.empty(); references = NewReferences()) {
      LookUp(references);
      FormFamily();
    }
    std::vector<FoundRecord> visible;
    for (const Group& group : family_) {
      const auto stored = store::OutcomesOfKey(db_, channel_, group.key);
      for (const RecordView* member : group.members) {
        if (MaySee(caller, *member, group)) visible.push_back(WithOutcome(*member, group, stored));
      }
    }
    return visible;
  }

 private:
  void LookUp(const std::set<std::string>& references) {
    asked_.insert(references.begin(), references.end());
    std::set<RefHash> fresh;
    const auto add = [&](RefHash hash) {
      if (hashes_.size() < kMostRecords && hashes_.insert(hash).second) fresh.insert(hash);
    };
    for (const std::string& reference : references) add(HashReference(reference));
    for (const RefHash hash : store::LookUpReferences(db_, channel_, references)) add(hash);
    if (!fresh.empty()) store::ReadCurrentUnder(db_, channel_, fresh, kMostRecords, read_);
  }

  void FormFamily() {
    views_ = Pluck(read_, [](const store::StoredRecord& stored) { return View(stored.record); });
    std::vector<Group> groups = JudgeGroups(views_, channel_.rules, completeness_);
    const auto members = Pluck(groups, [this](const Group& group) {
      return Pluck(group.members, [&](const RecordView* member) {
        RecordView record = *member;
        // A reference that payers share by chance makes no family.
        if (group.shares_reference && !sought_.contains(std::string(record.merchant_ref))) record.merchant_ref = {};
        return record;
      });
    });
    family_.clear();
    std::set<size_t> places;
    for (size_t known = 0; std::exchange(known, sought_.size()) < sought_.size();) {
      for (const std::string& reference : sought_)
        std::ranges::copy(OrderFamilyOf(reference, members, channel_.rules.keys), std::inserter(places, places.end()));
      for (const size_t i : places) FollowRuleMatch(groups[i]);
    }
    for (const size_t i : places) family_.push_back(std::move(groups[i]));
  }

  void FollowRuleMatch(const Group& group) {
    const RecordView* loose = group.LooseRecord();
    if (loose == nullptr || !match_differences_.try_emplace(IdentityOf(*loose)).second) return;
    const auto match = store::RuleMatchWith(db_, channel_, *loose);
    if (!match) return;
    for (const store::ListedRecord& record : match->records) {
      match_differences_[record.identity] = match->diff_id;
      if (sought_.size() < kMostRecords) sought_.insert(record.reference());
    }
  }

  std::set<std::string> NewReferences() const {
    std::set<std::string> references;
    if (read_.size() >= kMostRecords) return references;
    references = sought_;
    for (const Group& group : family_) {
      for (const RecordView* member : group.members) {
        references.emplace(member->channel_ref);
        references.emplace(member->order_ref);
        if (HasOwnNumber(*member, channel_.rules.keys)) references.emplace(member->merchant_ref);
      }
    }
    std::erase_if(references, [&](const std::string& text) { return text.empty() || asked_.contains(text); });
    return references;
  }

  // What the second level stored for the record, or else what the first level makes of it.
  FoundRecord WithOutcome(const RecordView& member, const Group& group,
                          std::span<const store::StoredOutcome> stored) const {
    FoundRecord found{&channel_, Own(member)};
    if (!read_[&member - views_.data()].judged) return found;
    if (group.verdict.OutcomeOf(member) == Outcome::kNoMatchNeeded) {
      found.outcome = Outcome::kNoMatchNeeded;
      return found;
    }
    const auto moved = std::ranges::find_if(
        stored, [&](const store::StoredOutcome& s) { return s.date == member.date && s.side == member.side; });
    if (moved != stored.end()) {
      found.outcome = moved->outcome;
      const auto match = match_differences_.find(IdentityOf(member));
      found.diff_id = match != match_differences_.end() && match->second ? match->second : moved->diff_id;
    } else if (const Outcome first = engine::FirstLevelOutcomeOf(member, group, channel_.rules);
               first != Outcome::kLeftOver) {
      found.outcome = first;
    } else {
      found.outcome = store::OutcomeOfLoneRecord(db_, channel_, member.date, HashOf(member, channel_.rules.keys));
    }
    return found;
  }

  // A statement's row names no tenant, so it goes with our records of the same order.
  bool MaySee(const Caller& caller, const RecordView& record, const Group& group) const {
    const auto sees = [&](const RecordView& r) {
      return caller.SeesTenant(r.tenant.empty() ? channel_.tenant : std::string(r.tenant));
    };
    if (record.side == Side::kInternal) return sees(record);
    bool has_ours = false;
    for (const RecordView* member : group.members) {
      if (member->side != Side::kInternal) continue;
      if (!sees(*member)) return false;
      has_ours = true;
    }
    return has_ours || sees(record);
  }

  Connection& db_;
  const store::Channel& channel_;
  // The reference that was asked for, and those of the records that a rule has matched with what it leads to.
  std::set<std::string> sought_;
  // By the identity of each loose record that was looked up: the difference of its rule match, if any.
  std::map<uint64_t, std::optional<int64_t>> match_differences_;
  const Completeness completeness_;
  std::set<std::string> asked_;
  std::set<RefHash> hashes_;
  std::vector<store::StoredRecord> read_;
  // One for each of `read_`. The family points into them.
  std::vector<RecordView> views_;
  std::vector<Group> family_;
};

// Those that bear the reference itself, even if their records are gone, and those of any record that was found.
std::vector<int64_t> DifferencesOf(Connection& db, const store::Channel& channel, const std::string& reference,
                                   const std::vector<FoundRecord>& records) {
  store::SoughtReferences sought{reference};
  for (const FoundRecord& found : records) {
    const Record& r = found.record;
    if (!r.channel_ref.empty()) sought.channel_refs[r.kind].insert(r.channel_ref);
    if (!r.merchant_ref.empty() && HasOwnNumber(View(r), channel.rules.keys)) {
      sought.merchant_refs[r.kind].insert(r.merchant_ref);
    }
  }
  auto ids = store::DifferencesBearing(db, channel, sought, kMostRecords);
  for (const FoundRecord& found : records) {
    if (found.diff_id) ids.push_back(*found.diff_id);
  }
  return ids;
}

}  // namespace

SearchResult Search(Resources& resources, const Caller& caller, const std::string& reference,
                    const std::optional<std::string>& channel_name) {
  RequireText("a reference", reference, kMaxReferenceBytes);
  SearchResult result;
  std::vector<int64_t> diff_ids;
  for (const store::Channel* channel : VisibleChannels(resources, caller, channel_name)) {
    const auto db = resources.pool().Get();
    store::UpdateReferencePages(*db, *channel, [] {});
    store::ReadSnapshot(*db, [&] {
      auto records = ChannelSearch(*db, *channel, reference).Run(caller);
      std::ranges::copy(DifferencesOf(*db, *channel, reference, records), std::back_inserter(diff_ids));
      std::ranges::move(records, std::back_inserter(result.records));
    });
  }
  result.differences = LoadDifferences(resources, caller, diff_ids);
  std::ranges::sort(result.differences, std::greater(), [](const ListedDifference& listed) {
    return std::pair(listed.difference.finding.date, listed.difference.id);
  });
  result.differences.resize(std::min(result.differences.size(), kMostDifferences));
  std::ranges::sort(result.records, {}, [](const FoundRecord& found) {
    const Record& r = found.record;
    return std::tuple(r.occurred_at, r.side, r.file_id, r.line);
  });
  result.records.resize(std::min(result.records.size(), kMostRecords));
  return result;
}

}  // namespace reckon::operations
