#pragma once

#include <optional>

#include "domain/completeness.h"

namespace reckon {

// Refuses a statement that is not the one for its day. Both calls throw InputRefused.
class StatementDayCheck {
 public:
  // A statement that `spans_days` is issued on its day, and lists records of the days before.
  StatementDayCheck(ReconDate date, const MatchRules& rules, bool spans_days);

  void Add(const RecordFigures& record);
  void Finish() const;

 private:
  [[noreturn]] void Refuse(const RecordFigures& record) const;

  ReconDate date_;
  absl::TimeZone zone_;
  bool spans_days_;
  Span day_with_margin_;
  Instant earliest_;
  std::optional<RecordFigures> first_;
  Span day_;
  bool any_of_the_day_ = false;
};

}  // namespace reckon
