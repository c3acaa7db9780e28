#include "engine/lone_outcomes.h"

#include <algorithm>
#include <array>

#include "domain/guest_key.h"
#include "domain/invariant.h"
#include "domain/lists.h"
#include "domain/rules/passes.h"

namespace reckon::engine {
namespace {

// The lists of one day that are being changed.
class OpenLists {
 public:
  OpenLists(const LoneInputs& in, const Statement& statement) : in_(in), statement_(statement) {}

  LoneList& Of(int bucket) {
    const auto [entry, is_new] = open_.try_emplace(bucket);
    if (is_new) entry->second.change.list = in_.store.LockList(statement_, bucket);
    return entry->second.change.list;
  }

  std::array<DaySide, 2> sides() const {
    return {DaySide::RowsOf(statement_), DaySide::RecordsOf(statement_.date, in_.view.position)};
  }

  RefHash HashOf(const RecordView& record) const { return reckon::HashOf(record, in_.rules.keys); }
  RefHash OtherHashOf(const RecordView& record) const { return HashReference(OtherReference(record, in_.rules.keys)); }

  void Match(const RecordView& one, const RecordView& other) {
    Give(one, {HashOf(one), HashOf(other), Outcome::kMatched});
    Give(other, {HashOf(other), HashOf(one), Outcome::kMatched});
  }

  void Suspend(const RecordView& row) {
    const RefHash hash = HashOf(row);
    const RefHash other_hash = OtherReference(row, in_.rules.keys).empty() ? hash : OtherHashOf(row);
    Give(row, {hash, other_hash, Outcome::kSuspended}).list.suspended_times.Include(row.occurred_at);
  }

  void Release(const RecordView& record) {
    const LoneRecord released{HashOf(record), OtherHashOf(record), Outcome::kLeftOver};
    Give(record, released).left_over.emplace_back(released.hash, released.other_hash);
  }

  // Returns the hashes of those that were released.
  std::vector<RefHash> Store() && {
    std::vector<RefHash> released;
    for (auto& [bucket, open] : open_) {
      LoneListChange change = std::move(open.change);
      if (!open.has_changed && change.left_over.empty()) continue;
      in_.keep_going();
      const size_t erased =
          std::erase_if(change.list.records, [](const LoneRecord& r) { return r.outcome == Outcome::kLeftOver; });
      Invariant(erased == change.left_over.size(), "a lone record leaves its list only to be left over");
      std::ranges::sort(change.left_over);
      in_.store.Apply(statement_, bucket, change);
      for (const auto& [hash, other_hash] : change.left_over) released.push_back(hash);
    }
    return released;
  }

 private:
  struct Open {
    LoneListChange change;
    bool has_changed = false;
  };

  LoneListChange& Give(const RecordView& record, const LoneRecord& now) {
    auto& [change, has_changed] = open_.at(BucketOf(now.hash));
    LoneRecord& listed = *change.list.Find(now.hash);
    if (listed.outcome != now.outcome) {
      change.totals[{record.side, record.currency, listed.outcome}] += -TallyOf(record);
      change.totals[{record.side, record.currency, now.outcome}] += TallyOf(record);
    }
    has_changed |= std::exchange(listed, now) != now;
    return change;
  }

  const LoneInputs& in_;
  const Statement& statement_;
  std::map<int, Open> open_;
};

class LoneJudge {
 public:
  LoneJudge(const LoneInputs& in, const Statement& statement) : in_(in), lists_(in, statement) {
    const RuleReach reach = ReachOf(in.rules);
    rules_ignore_lone_rows_ = !reach.any || reach.only_by_other_reference;
  }

  std::vector<RefHash> Run(std::span<const int> buckets) && {
    bool any_keyless = false;
    for (const int bucket : buckets) any_keyless |= std::ranges::any_of(lists_.Of(bucket).records, MayBeKeyless);
    // A keyless record and its host lie in different buckets.
    const auto by_other_reference = any_keyless ? in_.store.NewRecordsByHash() : nullptr;
    for (const int bucket : buckets) {
      in_.keep_going();
      ForEachListed(bucket, [&](const RecordView& record) {
        if (!any_keyless || OtherReference(record, in_.rules.keys).empty()) return JudgeAlone(record);
        by_other_reference->Add(lists_.OtherHashOf(record), record);
      });
    }
    if (any_keyless) by_other_reference->ForEachHash([this](auto records) { JudgeTogether(records); });
    return std::move(lists_).Store();
  }

 private:
  static bool MayBeKeyless(const LoneRecord& listed) {
    return listed.outcome == Outcome::kMatched ||
           (listed.outcome == Outcome::kLeftOver && listed.hash == listed.other_hash);
  }

  template <class Visit>
  void ForEachListed(int bucket, Visit visit) {
    LoneList& list = lists_.Of(bucket);
    if (list.records.empty()) return;
    list.suspended_times = {};
    read_.Clear();
    for (const DaySide& side : lists_.sides()) in_.groups.ReadBucket(side, bucket, read_);
    size_t found = 0;
    for (const RecordView& record : read_.records()) {
      if (list.Find(lists_.HashOf(record)) == nullptr) continue;
      ++found;
      visit(record);
    }
    Invariant(found == list.records.size(), "one record lies under each hash of a list");
  }

  void JudgeAlone(const RecordView& record) {
    const RecordView* member = &record;
    const bool waits = rules_ignore_lone_rows_ && !in_.rules.payers_choose_references &&
                       record.side == Side::kChannel && !KeyOf(record, in_.rules.keys).keyless &&
                       Judge(Members(&member, 1), in_.rules).outcome == Outcome::kSuspended &&
                       !in_.view.completeness.CounterpartIsOverdue(record, in_.rules);
    waits ? lists_.Suspend(record) : lists_.Release(record);
  }

  void JudgeTogether(std::span<const RecordView> records) {
    if (records.size() == 2 && !in_.rules.payers_choose_references &&
        (IsHostOf(records[0], records[1]) || IsHostOf(records[1], records[0])) &&
        Judge(std::array{&records.front(), &records.back()}, in_.rules).outcome == Outcome::kMatched) {
      return lists_.Match(records[0], records[1]);
    }
    for (const RecordView& record : records) JudgeAlone(record);
  }

  bool IsHostOf(const RecordView& host, const RecordView& guest) const {
    const KeyRules& keys = in_.rules.keys;
    return !KeyOf(host, keys).keyless && KeyOfGuests(host, keys) == KeyOf(guest, keys);
  }

  const LoneInputs& in_;
  OpenLists lists_;
  // Rules that need equal other references can do nothing with a row that shares its own with no other.
  bool rules_ignore_lone_rows_ = false;
  RecordSet read_;
};

void FindSuspendedTimes(const LoneInputs& in, const Statement& statement, int bucket, LoneList& list) {
  RecordSet rows;
  in.groups.ReadBucket(DaySide::RowsOf(statement), bucket, rows);
  list.suspended_times = {};
  for (const RecordView& row : rows.records()) {
    const LoneRecord* listed = list.Find(HashOf(row, in.rules.keys));
    if (listed != nullptr && listed->outcome == Outcome::kSuspended) list.suspended_times.Include(row.occurred_at);
  }
}

}  // namespace

std::vector<RefHash> JudgeLoneRecords(const LoneInputs& in, const Statement& statement, std::span<const int> buckets) {
  return LoneJudge(in, statement).Run(buckets);
}

std::vector<RefHash> ReleaseLoneRecords(const LoneInputs& in, const Statement& statement, Hashes hashes) {
  OpenLists lists(in, statement);
  const auto find = [&](RefHash hash) { return lists.Of(BucketOf(hash)).Find(hash); };
  std::vector<RefHash> to_release;
  for (const RefHash hash : hashes) {
    const LoneRecord* listed = find(hash);
    if (listed == nullptr) continue;
    to_release.push_back(hash);
    if (listed->outcome == Outcome::kMatched && find(listed->other_hash) != nullptr)
      to_release.push_back(listed->other_hash);
  }
  std::vector<int> lost_earliest;
  InSlices(Distinct(std::move(to_release)), [&](Hashes some) {
    in.keep_going();
    RecordSet read;
    for (const DaySide& side : lists.sides()) in.groups.ReadUnder(side, some, read);
    Invariant(read.size() == some.size(), "one record lies under each hash of a list");
    for (const RecordView& record : read.records()) {
      const int bucket = BucketOf(lists.HashOf(record));
      if (record.occurred_at == lists.Of(bucket).suspended_times.first) lost_earliest.push_back(bucket);
      lists.Release(record);
    }
  });
  // Operators are told the age of the oldest suspension.
  for (const int bucket : Distinct(std::move(lost_earliest)))
    FindSuspendedTimes(in, statement, bucket, lists.Of(bucket));
  return std::move(lists).Store();
}

bool MayBeOverdue(TimeRange times, const Completeness& completeness, const MatchRules& rules) {
  const auto is_overdue = [&](Instant time) {
    return completeness.CounterpartIsOverdue({.occurred_at = std::clamp(time, times.first, times.last)}, rules);
  };
  if (times.empty()) return false;
  return is_overdue(times.first) || std::ranges::any_of(completeness.feed.spans(), [&](const Span& covered) {
           return is_overdue(covered.begin + rules.cutoff_window);
         });
}

}  // namespace reckon::engine
