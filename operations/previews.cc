#include "operations/previews.h"

namespace reckon::operations {

DifferencesByDay CompareOpenDifferences(const NowAndAfter<std::vector<store::DifferenceTotal>>& totals) {
  DifferencesByDay days;
  const auto add = [&](const std::vector<store::DifferenceTotal>& some, Tally NowAndAfter<Tally>::* when) {
    for (const store::DifferenceTotal& total : some) {
      if (IsOpen(total.status)) days[{total.date, total.type, total.currency}].*when += total.tally;
    }
  };
  add(totals.now, &NowAndAfter<Tally>::now);
  add(totals.after, &NowAndAfter<Tally>::after);
  std::erase_if(days, [](const auto& day) { return !day.second.changes(); });
  return days;
}

}  // namespace reckon::operations
