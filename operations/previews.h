#pragma once

#include <compare>
#include <map>
#include <vector>

#include "domain/record.h"
#include "store/summary.h"

// The parts that the dry runs of all imports have in common.
namespace reckon::operations {

struct DayAndKind {
  ReconDate date;
  Kind kind = Kind::kPayment;
  Currency currency;

  std::strong_ordering operator<=>(const DayAndKind&) const = default;
};

// Amounts are in the direction of the kind.
struct RowSums {
  Tally settled;
  Tally other;

  void Add(const RecordFigures& row) { (row.settled() ? settled : other) += Tally{1, row.amount_minor}; }
};

using RowsByDay = std::map<DayAndKind, RowSums>;

template <class Figure>
struct NowAndAfter {
  Figure now{};
  Figure after{};

  bool changes() const { return now != after; }
};

struct DayAndType {
  ReconDate date;
  DiffType type = DiffType::kChannelOnly;
  Currency currency;

  std::strong_ordering operator<=>(const DayAndType&) const = default;
};

// The open differences and their money at risk, where an import changes either.
using DifferencesByDay = std::map<DayAndType, NowAndAfter<Tally>>;

DifferencesByDay CompareOpenDifferences(const NowAndAfter<std::vector<store::DifferenceTotal>>& totals);

}  // namespace reckon::operations
