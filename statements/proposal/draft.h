#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "statements/proposal/column_names.h"
#include "statements/proposal/mapping_proposal.h"

namespace reckon::statements::proposal {

using Profile = const ColumnProfile*;
using Fits = std::function<bool(const ColumnProfile&)>;
using Texts = std::vector<std::string>;

bool AnyValues(const ColumnProfile& column);
bool IsFilled(const ColumnProfile& column);
bool HoldsWords(const ColumnProfile& column);
// A few other cells, such as a closing line's, do not count against these. The preview names them.
bool HoldsAmounts(const ColumnProfile& column);
bool HoldsTimes(const ColumnProfile& column);

std::string Listed(const Texts& texts);
std::string TomlList(const Texts& texts);
Texts WordsOf(const ColumnProfile& column);

// A proposal under way, and the columns that it has not used yet.
class Draft {
 public:
  Draft(const TableProfile& table, const MappingPurpose& purpose)
      : table_(table), purpose_(purpose), rows_(table.rows) {}

  const MappingPurpose& purpose() const { return purpose_; }
  bool IsFor(MappedFile file) const { return purpose_.file == file; }

  void Set(std::string key, std::string value);
  void Ask(std::string key, std::string question, std::string for_preview = {});
  void Note(std::string note);
  // These do nothing without a column. The second takes the first cell that is not empty.
  Profile Map(std::string_view field, Profile column);
  void MapFirstOf(std::string_view field, const std::vector<Profile>& columns);
  // Gives each word its meaning under `table`, or asks for it.
  template <class Enum>
  void MapWords(std::string_view table, const ColumnProfile& column,
                const std::function<std::optional<Enum>(std::string_view)>& meant_by, Enum for_preview);

  // The free column whose name suits the role best, among those whose values do.
  Profile Take(ColumnRole role, const Fits& fits = AnyValues);
  // For a field that no name gives away.
  Profile TakeOnly(const Fits& fits);
  // A sentence that names the free columns that fit, if any do.
  std::string Among(const Fits& fits) const;

  // Rows in which this column is empty are left out, as the further line items of an order are.
  void CountOnlyRowsWith(const ColumnProfile& column) { rows_ = column.filled(); }
  bool IsFull(Profile column) const { return column != nullptr && column->filled() >= rows_; }
  bool IsFullOfTimes(Profile column) const { return column != nullptr && column->times().count >= rows_; }

  MappingProposal Finish() &&;

 private:
  std::vector<Profile> Free(const Fits& fits) const;

  const TableProfile& table_;
  const MappingPurpose& purpose_;
  int64_t rows_;
  std::set<Profile> taken_;
  MappingProposal proposal_;
};

void ProposeMoney(Draft& draft, bool of_refunds);
// Returns whether some rows have no time of payment.
bool ProposeTime(Draft& draft, bool of_refunds);

}  // namespace reckon::statements::proposal
