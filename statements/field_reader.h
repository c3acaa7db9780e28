#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "statements/header.h"
#include "statements/mapping.h"

namespace re2 {
class RE2;
}

namespace reckon::statements {

inline constexpr size_t kFieldCount = NamesOf(Field{}).size();

inline constexpr std::array kMoneyFields = {Field::kAmount, Field::kAmountMinor, Field::kDebit, Field::kCredit,
                                            Field::kFee,    Field::kFeeMinor,    Field::kTax,   Field::kNet};
inline constexpr std::array kTimeFields = {Field::kTime, Field::kDate, Field::kVersion};
inline constexpr std::array kIdFields = {Field::kPaymentId, Field::kMerchantRef, Field::kChannelRef, Field::kOrderRef,
                                         Field::kAccount};

inline bool IsOneWholeColumn(const FieldSource& source) {
  return source.columns.size() == 1 && !source.summed && source.pattern.empty();
}

inline bool HasDebitOrCredit(const RowMapping& mapping) {
  return mapping.columns.contains(Field::kDebit) || mapping.columns.contains(Field::kCredit);
}

// The columns in which a field is looked for: those that the mapping gives, else the one of its own name, or none.
std::vector<std::string> ColumnNamesOf(const RowMapping& mapping, Field field);

// Throws UsageError for a source that makes no sense for the field.
void CheckFieldSource(Field field, const FieldSource& source);

// What programs write for a time that has not come: a placeholder, zero, or the first day of their calendar.
bool IsNoTime(std::string_view cell);

// 1 for 1.0, as a data frame writes a code in a column that has gaps. Other text stays as it is.
std::string_view WithoutZeroFraction(std::string_view cell);

// Finds the text of one field in the rows below a header.
class FieldReader {
 public:
  FieldReader() = default;
  FieldReader(const RowMapping& mapping, Field field, const Header& header);

  // Whether the header has a column for it.
  explicit operator bool() const { return !columns_.empty(); }
  const std::vector<Column>& columns() const { return columns_; }
  // For messages.
  const std::string& name() const { return name_; }
  bool is_summed() const { return summed_; }
  // Its text is the whole cell of one column, if it has any.
  bool is_plain() const { return plain_; }
  bool has_constant() const { return !constant_.empty(); }

  // Of the first column that is not empty, cut by the pattern; else the constant. Refuses what does not fit the
  // pattern.
  std::string_view Text(Cells cells) const {
    if (plain_index_ < cells.size()) {
      if (const auto text = Trim(cells[plain_index_]); !text.empty()) return text;
    }
    return chooses_ ? ChooseAndCut(cells) : constant_;
  }

  // The first column that is not empty in this row. Null if all are.
  const Column* FirstFilledIn(Cells cells) const;

 private:
  bool IsEmpty(std::string_view cell) const;
  std::string_view ChooseAndCut(Cells cells) const;
  std::string_view Cut(const Column& column, std::string_view text) const;

  size_t plain_index_ = Column::kAbsent;
  bool plain_ = true;
  // A cell may give way to another, or to the constant, or is cut.
  bool chooses_ = false;
  bool summed_ = false;
  Field field_{};
  std::string constant_;
  std::string name_;
  std::vector<Column> columns_;
  std::shared_ptr<const re2::RE2> pattern_;
};

}  // namespace reckon::statements
