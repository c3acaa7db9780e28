#include "engine/lone_records.h"

#include <algorithm>

#include "domain/lists.h"
#include "domain/rules/passes.h"

namespace reckon::engine {
namespace {

void Append(std::vector<RefHash>& to, const std::vector<RefHash>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

void AppendShared(std::vector<RefHash>& to, const std::vector<RefHash>& sorted, std::vector<RefHash> others) {
  if (!std::ranges::is_sorted(others)) std::ranges::sort(others);
  std::ranges::set_intersection(sorted, others, std::back_inserter(to));
}

}  // namespace

void LoneRecords::CatchUp(const std::set<ReconDate>& changed_days, DateRange corrected_days, int64_t judged_position) {
  FindDays();
  if (days_.empty()) return;
  std::vector<ReconDate> to_check;
  for (const auto& [date, day] : days_) {
    const bool is_new = changed_days.contains(date) || Near(date).Overlaps(corrected_days);
    if (is_new) to_check.push_back(date);
    if (!changed_days.contains(date) && in_.view.sealed.Contains(date)) continue;
    if (is_new || MayBeOverdue(day.suspended_times, in_.view.completeness, in_.rules))
      Report(JudgeLoneRecords(in_, StatementOf(date), day.buckets), date);
  }
  FindDays();
  std::set<ReconDate> with_news = changed_days;
  for (const auto& [date, position] : in_.view.record_days) {
    if (position > judged_position) with_news.insert(date);
  }
  // These go first: what they release is left over, and so counts against the new lists.
  for (const ReconDate date : with_news) ReleaseAround(date, changed_days.contains(date), judged_position);
  for (const ReconDate date : to_check) ReleaseUnlessAlone(date);
}

bool LoneRecords::ReleaseMembersOf(std::span<const Group> groups) {
  if (days_.empty()) return false;
  std::map<ReconDate, std::vector<RefHash>> by_day;
  for (const Group& group : groups) {
    if (!group.left_over) continue;
    for (const RecordView* member : group.members) {
      if (!member->is_live && days_.contains(member->date))
        by_day[member->date].push_back(HashOf(*member, in_.rules.keys));
    }
  }
  bool any = false;
  for (auto& [date, hashes] : by_day) {
    hashes = Distinct(std::move(hashes));
    std::vector<RefHash> unknown;
    std::ranges::set_difference(hashes, Distinct(in_.store.LeftOverAmong(StatementOf(date), hashes)),
                                std::back_inserter(unknown));
    const std::vector<RefHash> released = ReleaseLoneRecords(in_, StatementOf(date), unknown);
    Report(released, date);
    any |= !released.empty();
  }
  return any;
}

void LoneRecords::FindDays() {
  days_ = in_.store.Days();
  std::erase_if(days_, [this](const auto& day) { return in_.view.sealed.LostRowsWithin(day.first, day.first); });
}

DateRange LoneRecords::Near(ReconDate date) const {
  return DateRange::Around(date, std::max(in_.rules.lookback_days, ReachOf(in_.rules).days));
}

void LoneRecords::Report(const std::vector<RefHash>& released, ReconDate date) {
  released_(released, date);
  if (!in_.view.sealed.Contains(date)) return;
  Append(released_on_sealed_days_, released);
  std::ranges::sort(released_on_sealed_days_);
}

void LoneRecords::ForEachListed(ReconDate date, const std::function<void(const LoneRecord&)>& visit) const {
  const auto day = days_.find(date);
  if (day == days_.end()) return;
  for (const int bucket : day->second.buckets) {
    in_.keep_going();
    const LoneList list = in_.store.LockList(StatementOf(date), bucket);
    std::ranges::for_each(list.records, std::cref(visit));
  }
}

// In order, and once for each record that has it. The two of a match have only their own.
std::vector<RefHash> LoneRecords::ListedHashes(ReconDate date) const {
  std::vector<RefHash> hashes;
  std::vector<RefHash> other_hashes;
  ForEachListed(date, [&](const LoneRecord& listed) {
    hashes.push_back(listed.hash);
    if (listed.outcome != Outcome::kMatched && listed.other_hash != listed.hash)
      other_hashes.push_back(listed.other_hash);
  });
  std::ranges::sort(other_hashes);
  const auto middle = hashes.insert(hashes.end(), other_hashes.begin(), other_hashes.end());
  std::ranges::inplace_merge(hashes, middle);
  return hashes;
}

// Besides those that are left over.
std::vector<RefHash> LoneRecords::HashesWithoutPrint(ReconDate date, int64_t after_position) const {
  in_.keep_going();
  const bool has_statement = in_.view.statements.contains(date);
  // A day that was sealed before prints were kept has none.
  if (has_statement && !in_.view.sealed.Contains(date))
    return in_.store.HashesNeedingNoMatch(StatementOf(date), in_.view.position);
  std::vector<RefHash> hashes;
  if (has_statement) hashes = in_.store.HashesOf(DaySide::RowsOf(StatementOf(date)), 0);
  if (in_.view.record_days.contains(date))
    Append(hashes, in_.store.HashesOf(DaySide::RecordsOf(date, in_.view.position), after_position));
  return hashes;
}

std::vector<RefHash> LoneRecords::LeftOverHashes(DateRange dates) const {
  std::vector<RefHash> hashes;
  for (const Host& record : rule_matches_.LeftOverWithin(dates))
    hashes.insert(hashes.end(), {record.hash, record.other_hash});
  return hashes;
}

void LoneRecords::ReleaseThoseWith(const std::vector<RefHash>& sorted_hashes, ReconDate date) {
  if (sorted_hashes.empty()) return;
  const auto is_among = [&](RefHash hash) { return std::ranges::binary_search(sorted_hashes, hash); };
  std::vector<RefHash> found;
  ForEachListed(date, [&](const LoneRecord& listed) {
    if (is_among(listed.hash) || (listed.outcome != Outcome::kMatched && is_among(listed.other_hash)))
      found.push_back(listed.hash);
  });
  Report(ReleaseLoneRecords(in_, StatementOf(date), found), date);
}

// Releases those of other days that share a hash with what has come on this one.
void LoneRecords::ReleaseAround(ReconDate date, bool has_changed, int64_t judged_position) {
  std::vector<ReconDate> other_days;
  bool any_suspended = false;
  for (const auto& [other, day] : days_) {
    if (other == date || !Near(date).Contains(other)) continue;
    other_days.push_back(other);
    any_suspended |= !day.suspended_times.empty();
  }
  if (other_days.empty()) return;
  std::vector<RefHash> news = HashesWithoutPrint(date, judged_position);
  if (has_changed) {
    Append(news, LeftOverHashes({date, date}));
    // No print stands for the other reference of a suspended row.
    ForEachListed(date, [&](const LoneRecord& listed) {
      if (listed.outcome != Outcome::kMatched || any_suspended) news.push_back(listed.other_hash);
    });
  }
  news = Distinct(std::move(news));
  for (const ReconDate other : other_days) ReleaseThoseWith(news, other);
}

// Releases those of this day that share a hash with each other, with a stored group, with what is left over, or with
// a row or record of another day.
void LoneRecords::ReleaseUnlessAlone(ReconDate date) {
  const std::vector<RefHash> own = ListedHashes(date);
  if (own.empty()) return;
  std::vector<RefHash> shared;
  for (auto at = own.begin(); (at = std::adjacent_find(at, own.end())) != own.end(); ++at) shared.push_back(*at);

  const DateRange near = Near(date);
  const std::vector<RefHash> stored = Distinct(changes_.GroupsWithin(near));
  AppendShared(shared, own, stored);
  AppendShared(shared, own, in_.groups.LinkedTo(stored));
  AppendShared(shared, own, LeftOverHashes(near));
  for (ReconDate other = near.first; other <= near.last; ++other) {
    if (other != date) AppendShared(shared, own, HashesWithoutPrint(other, 0));
  }
  ReleaseThoseWith(Distinct(std::move(shared)), date);
}

}  // namespace reckon::engine
