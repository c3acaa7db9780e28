#include "statements/formats/bank_row_roles.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "statements/words.h"

namespace reckon::statements {
namespace {

bool IsOneOf(std::string_view text, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return SameWords(text, word); });
}

constexpr auto kOpeningLabels =
    Names("opening balance", "beginning balance", "starting balance", "previous balance", "balance brought forward",
          "balance forward", "brought forward", "balance b/f", "alter kontostand", "letzter kontostand", "anfangssaldo",
          "beginsaldo", "solde initial", "ancien solde", "saldo inicial", "saldo anterior", "saldo iniziale",
          "期初余额", "上期余额");
constexpr auto kClosingLabels = Names("closing balance", "ending balance", "balance carried forward", "carried forward",
                                      "balance c/f", "kontostand", "neuer kontostand", "endsaldo", "eindsaldo",
                                      "solde final", "nouveau solde", "saldo final", "saldo finale", "期末余额");

bool IsDayOrNothing(std::string_view text) {
  constexpr size_t kLongestDay = 12;
  if (IsDigits(text)) return false;
  for (size_t length = 0; !text.empty(); ++length) {
    if (length == kLongestDay) return false;
    if (TakeBlanks(text)) continue;
    if (!Contains("0123456789./-:", text.substr(0, 1))) return false;
    text.remove_prefix(1);
  }
  return true;
}

// The whole cell must be the label, with at most a day after it: "Closing balance of loan 7" is a payment.
bool IsLabel(std::string_view cell, std::span<const std::string_view> labels) {
  static constexpr auto kBeforeADay = Names("as of", "as at", "at", "on", "am", "vom", "per", "au");
  cell = Trim(cell);
  TakeBlanks(cell);
  return std::ranges::any_of(labels, [&](std::string_view label) {
    std::string_view rest = cell;
    if (!TakeWords(rest, label)) return false;
    return IsDayOrNothing(rest) || std::ranges::any_of(kBeforeADay, [&](std::string_view word) {
             std::string_view day = rest;
             return TakeWords(day, word) && IsDayOrNothing(day);
           });
  });
}

bool IsBalanceLabel(std::string_view cell) { return IsLabel(cell, kOpeningLabels) || IsLabel(cell, kClosingLabels); }

// The same for 5000.00, 5,000 and 5.000,00 DR.
std::string DigitsOf(std::string_view figure) {
  std::string digits;
  std::ranges::copy_if(figure, std::back_inserter(digits), IsDigit);
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits;
}

class BankRow {
 public:
  BankRow(Cells cells, const Header& header, const RowMapper& mapper)
      : cells_(cells), header_(header), mapper_(mapper) {}

  bool HasDate() const {
    return std::ranges::any_of(std::array{Field::kTime, Field::kDate},
                               [&](Field field) { return std::ranges::any_of(Cell(field), IsDigit); });
  }

  bool IsComment() const { return cells_.size() < header_.size() && FirstFilled(cells_).starts_with("# "); }

  bool IsBalance() const {
    if (!HasMoney()) return std::ranges::any_of(cells_, IsBalanceLabel);
    if (IsBalanceLabel(Cell(Field::kTime)) || IsBalanceLabel(Cell(Field::kDate))) return true;
    const std::string_view text = Cell(Field::kText);
    const std::string_view party = Cell(Field::kParty);
    if (!text.empty() && !party.empty()) return false;
    const bool is_labelled = text.empty() && party.empty() ? std::ranges::any_of(cells_, IsBalanceLabel)
                                                           : IsBalanceLabel(text.empty() ? party : text);
    return is_labelled && !HasAnotherBalance();
  }

  // Without a status, a bank writes a word in place of the date.
  bool IsPending(const RowMapping& mapping) const {
    static constexpr auto kWords = Names("pending", "offen", "vorgemerkt", "en attente", "pendiente");
    const std::string_view word = mapper_.ReaderOf(Field::kStatus).Text(cells_);
    if (word.empty())
      return IsOneOf(FirstFilled(cells_), kWords) || IsOneOf(Cell(Field::kTime), kWords) ||
             IsOneOf(Cell(Field::kDate), kWords);
    for (const auto& [given, status] : mapping.statuses) {
      if (SameWords(word, given)) return status != Status::kSuccess;
    }
    return IsOneOf(word, NamesOf(Status{})) && !SameIgnoringCase(word, Name(Status::kSuccess));
  }

 private:
  std::string_view Cell(Field field) const {
    const Column* column = mapper_.ReaderOf(field).FirstFilledIn(cells_);
    return column != nullptr ? column->In(cells_) : std::string_view();
  }

  bool HasMoney() const {
    return std::ranges::any_of(kMoneyFields, [&](Field field) { return !UnlessPlaceholder(Cell(field)).empty(); });
  }

  // A payment may be called "Closing balance" too. The running balance beside it is then another figure.
  bool HasAnotherBalance() const {
    static constexpr auto kNames = Names("balance", "bal.", "saldo", "solde", "kontostand", "余额");
    for (size_t i = 0; i < std::min(cells_.size(), header_.size()); ++i) {
      const std::string name = absl::AsciiStrToLower(header_.names()[i]);
      if (std::ranges::none_of(kNames, [&](std::string_view part) { return Contains(name, part); })) continue;
      if (std::ranges::none_of(cells_[i], IsDigit)) continue;
      const std::string balance = DigitsOf(cells_[i]);
      return std::ranges::none_of(kMoneyFields, [&](Field field) {
        return !UnlessPlaceholder(Cell(field)).empty() && DigitsOf(Cell(field)) == balance;
      });
    }
    return false;
  }

  Cells cells_;
  const Header& header_;
  const RowMapper& mapper_;
};

}  // namespace

RowRole RoleOfBankRow(Cells cells, const Header& header, const RowMapper& mapper, const RowMapping& mapping) {
  const BankRow row(cells, header, mapper);
  if (row.IsComment() || row.IsBalance()) return RowRole::kNote;
  return !row.HasDate() && row.IsPending(mapping) ? RowRole::kNotYetRecord : RowRole::kRecord;
}

std::optional<BalanceRow> BalanceRowIn(Cells cells, const Header& header, const RowMapper& mapper) {
  const BankRow row(cells, header, mapper);
  if (row.IsComment() || !row.IsBalance()) return std::nullopt;
  const bool opens = std::ranges::any_of(cells, [](std::string_view cell) { return IsLabel(cell, kOpeningLabels); });
  return opens ? BalanceRow::kOpening : BalanceRow::kClosing;
}

}  // namespace reckon::statements
