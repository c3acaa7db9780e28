#include "domain/books/reserves.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace reckon::books {
namespace {

// By their place in the order of time.
using Reserves = std::map<size_t, Reserve>;

enum class Keep : uint8_t { kAll, kOpenHolds };

// The holds of one currency that are not yet released in full, by their place in the list of all.
class OpenHolds {
 public:
  OpenHolds(Reserves& all, Keep keep) : all_(all), keep_(keep) {}

  void Add(size_t place) {
    const Reserve& reserve = all_.at(place);
    by_age_.insert(place);
    by_amount_.emplace(reserve.open_minor(), place);
    for (const std::string_view name : NamesOfRow(reserve.hold)) {
      if (!name.empty()) by_name_.emplace(name, place);
    }
  }

  // Returns what no hold accounts for.
  int64_t Release(const FollowedRow& release) {
    int64_t left = release.gross_minor();
    while (left > 0 && !by_age_.empty()) {
      const auto [place, rule] = HoldFor(release, left);
      Reserve& reserve = all_.at(place);
      Remove(place);
      const int64_t taken = std::min(left, reserve.open_minor());
      left -= taken;
      reserve.released_minor += taken;
      reserve.released_on = release.date;
      reserve.release_reference = release.reference;
      reserve.rule = rule;
      if (reserve.open_minor() > 0) {
        Add(place);
      } else if (keep_ == Keep::kOpenHolds) {
        all_.erase(place);
      }
    }
    return left;
  }

 private:
  static std::array<std::string_view, 2> NamesOfRow(const FollowedRow& row) {
    return {row.shared_reference(), row.payment};
  }

  std::pair<size_t, TieRule> HoldFor(const FollowedRow& release, int64_t minor) const {
    for (const std::string_view name : NamesOfRow(release)) {
      const auto named = by_name_.lower_bound({name, 0});
      if (named != by_name_.end() && named->first == name) return {named->second, TieRule::kReference};
    }
    const auto equal = by_amount_.lower_bound({minor, 0});
    if (equal != by_amount_.end() && equal->first == minor) return {equal->second, TieRule::kAmount};
    return {*by_age_.begin(), TieRule::kOldestFirst};
  }

  void Remove(size_t place) {
    by_age_.erase(place);
    by_amount_.erase({all_.at(place).open_minor(), place});
    for (const std::string_view name : NamesOfRow(all_.at(place).hold)) by_name_.erase({name, place});
  }

  Reserves& all_;
  Keep keep_;
  std::set<size_t> by_age_;
  std::set<std::pair<int64_t, size_t>> by_amount_;
  // The names lie in `all_`.
  std::set<std::pair<std::string_view, size_t>> by_name_;
};

// It points to the first statement, since a difference needs a file.
FollowedRow OpeningHold(const ChannelBooks& books, Currency currency, int64_t minor) {
  FollowedRow row{Topic::kReserve, books.start_date - 1, Kind::kAdjustment, currency, -minor, 0, "opening_reserve"};
  row.occurred_at = SpanOf(row.date, absl::UTCTimeZone()).begin;
  const auto first = std::ranges::find_if(books.statements, [](const auto& day) { return day.second.file_id != 0; });
  if (first != books.statements.end()) row.file_id = first->second.file_id;
  return row;
}

Reserves Follow(const ChannelBooks& books, const RowsOfDay& rows_of, ReconDate day, Keep keep) {
  Reserves reserves;
  size_t next_place = 0;
  std::map<Currency, OpenHolds> open;
  const auto open_in = [&](Currency currency) -> OpenHolds& {
    return open.try_emplace(currency, reserves, keep).first->second;
  };
  const auto hold = [&](const FollowedRow& row) {
    reserves[next_place] = {
        .hold = row, .held_minor = -row.gross_minor(), .due_on = row.date + books.rules.released_within};
    open_in(row.currency).Add(next_place++);
  };
  const auto release = [&](const FollowedRow& row) {
    const int64_t left = open_in(row.currency).Release(row);
    if (left > 0 && keep == Keep::kAll)
      reserves[next_place++] = {row, ReserveState::kUnexplained, 0, left, row.date, row.date, row.reference};
  };
  for (const auto& [currency, minor] : books.rules.opening_reserve) {
    if (minor > 0) hold(OpeningHold(books, currency, minor));
  }
  for (const auto& [date, statement] : books.statements) {
    if (date > day) break;
    std::vector<FollowedRow> rows = rows_of(date);
    std::erase_if(rows, [](const FollowedRow& row) { return row.topic != Topic::kReserve; });
    // A hold and its release may carry the same time.
    std::ranges::stable_sort(rows, {},
                             [](const FollowedRow& row) { return std::pair(row.occurred_at, row.gross_minor() > 0); });
    for (const FollowedRow& row : rows) row.gross_minor() < 0 ? hold(row) : release(row);
  }
  for (auto& [place, reserve] : reserves) {
    if (reserve.state == ReserveState::kUnexplained) continue;
    reserve.state = reserve.open_minor() == 0 ? ReserveState::kReleased
                    : reserve.due_on <= day   ? ReserveState::kOverdue
                                              : ReserveState::kHeld;
  }
  return reserves;
}

RowsOfDay RowsIn(const ChannelBooks& books) {
  return [&books](ReconDate date) { return books.statements.at(date).rows; };
}

}  // namespace

std::vector<Reserve> FollowReserves(const ChannelBooks& books, ReconDate day) {
  Reserves followed = Follow(books, RowsIn(books), day, Keep::kAll);
  std::vector<Reserve> reserves;
  reserves.reserve(followed.size());
  while (!followed.empty()) reserves.push_back(std::move(followed.extract(followed.begin()).mapped()));
  return reserves;
}

std::vector<SubjectFinding> OverdueReserves(const ChannelBooks& books) { return OverdueReserves(books, RowsIn(books)); }

std::vector<SubjectFinding> OverdueReserves(const ChannelBooks& books, const RowsOfDay& rows_of) {
  if (books.statements.empty()) return {};
  const Reserves reserves = Follow(books, rows_of, books.statements.rbegin()->first, Keep::kOpenHolds);
  std::map<std::pair<ReconDate, Currency>, std::vector<const Reserve*>> overdue;
  for (const auto& [place, reserve] : reserves) {
    if (reserve.state == ReserveState::kOverdue && reserve.hold.file_id != 0)
      overdue[{reserve.hold.date, reserve.hold.currency}].push_back(&reserve);
  }
  std::vector<SubjectFinding> findings;
  for (const auto& [key, holds] : overdue) {
    const Reserve& first = *holds.front();
    // Its own day may have been closed long ago.
    Finding finding{.type = DiffType::kReserveOverdue,
                    .date = first.due_on,
                    .record_count = std::ssize(holds),
                    .run_type = RunType::kBalance};
    int64_t open_minor = 0;
    for (const Reserve* reserve : holds) {
      open_minor = CheckedAdd(open_minor, reserve->open_minor());
      if (holds.size() > 1 && finding.others.size() < kMostOtherRecords)
        finding.others.push_back(reserve->hold.AsRecord(reserve->open_minor()));
    }
    finding.channel = first.hold.AsRecord(open_minor);
    finding.explanation =
        fmt::format("the channel has held {} in reserve since {}, and had not released it by {}",
                    FormatMoney(open_minor, key.second), FormatDate(key.first), FormatDate(first.due_on));
    findings.push_back({fmt::format("reserve {} {}", key.second.code(), FormatDate(key.first)), std::move(finding)});
  }
  return findings;
}

}  // namespace reckon::books
