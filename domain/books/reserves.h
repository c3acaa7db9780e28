#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "domain/books/channel_books.h"
#include "domain/subject_finding.h"

namespace reckon::books {

// UNEXPLAINED is a release that no known hold accounts for.
enum class ReserveState : uint8_t { kHeld, kOverdue, kReleased, kUnexplained };
constexpr auto NamesOf(ReserveState) { return Names("HELD", "OVERDUE", "RELEASED", "UNEXPLAINED"); }

// Money that the channel held back, and what it has released of it.
struct Reserve {
  // `opening_reserve` has no row, and counts as held on the day before `start_date`.
  FollowedRow hold;
  ReserveState state = ReserveState::kHeld;
  int64_t held_minor = 0;
  int64_t released_minor = 0;
  ReconDate due_on;
  // Of its latest release.
  std::optional<ReconDate> released_on;
  std::string release_reference;
  std::optional<TieRule> rule;

  int64_t open_minor() const { return held_minor - released_minor; }
};

// As they stood at the end of the day, the oldest first.
std::vector<Reserve> FollowReserves(const ChannelBooks& books, ReconDate day);

// One for each day and currency whose holds are overdue at the latest statement.
std::vector<SubjectFinding> OverdueReserves(const ChannelBooks& books);
// The same with each statement's rows taken from `rows_of`, so that only the open holds are ever in memory together.
using RowsOfDay = std::function<std::vector<FollowedRow>(ReconDate)>;
std::vector<SubjectFinding> OverdueReserves(const ChannelBooks& books, const RowsOfDay& rows_of);

}  // namespace reckon::books
