#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "statements/proposal/draft.h"
#include "statements/text.h"

namespace reckon::statements::proposal {
namespace {

using enum ColumnRole;

bool HoldsCurrencies(const ColumnProfile& column) {
  const auto is_code = [](const std::string& word) { return Currency::Find(absl::AsciiStrToUpper(word)).has_value(); };
  return HoldsWords(column) && std::ranges::all_of(column.words(), is_code);
}

bool HoldsOnlyAmounts(const ColumnProfile& column) { return column.amounts().others == 0 && !HoldsTimes(column); }

Profile ProposeAmount(Draft& draft, bool of_refunds) {
  Profile amount = of_refunds ? draft.Take(kRefundAmount, HoldsAmounts) : nullptr;
  if (amount == nullptr) amount = draft.Take(kAmount, HoldsAmounts);
  if (amount == nullptr) {
    amount = draft.TakeOnly(
        [](const ColumnProfile& c) { return HoldsOnlyAmounts(c) && !c.amounts().decimal_marks.empty(); });
  }
  const bool is_of_the_order = of_refunds && amount != nullptr && IsOfTheOrder(amount->name());
  if (amount != nullptr && !is_of_the_order) return draft.Map("amount", amount);
  const char* what = draft.IsFor(MappedFile::kBank) ? "was booked" : of_refunds ? "was refunded" : "the customer paid";
  const std::string doubt =
      is_of_the_order ? fmt::format(" {} seems to be the whole order's.", Quoted(amount->name())) : "";
  draft.Ask("columns.amount", fmt::format("Which column has what {}?{}{}", what, doubt, draft.Among(HoldsOnlyAmounts)));
  return amount;
}

void ProposeKind(Draft& draft, bool of_refunds, bool has_direction) {
  const Fits names_a_kind = [](const ColumnProfile& column) {
    return std::ranges::any_of(column.words(), [](const std::string& word) { return KindMeantBy(word).has_value(); });
  };
  if (const Profile kind = draft.Map("kind", draft.Take(kKind, names_a_kind)))
    return draft.MapWords<Kind>("kinds", *kind, KindMeantBy, Kind::kPayment);
  if (has_direction) return draft.Note("money in is a payment, and money out a refund");
  draft.Set("constants.kind", of_refunds ? R"("REFUND")" : R"("PAYMENT")");
  const Profile other = draft.Take(kKind, [](const ColumnProfile& column) { return column.words().size() > 1; });
  draft.Note(fmt::format(
      "every row is taken as a {}{}", of_refunds ? "refund" : "payment",
      other == nullptr ? "" : fmt::format(", though {} has {}", Quoted(other->name()), Listed(WordsOf(*other)))));
}

// Of a bank's amounts that have no sign.
void ProposeDirection(Draft& draft) {
  const Fits holds_directions = [](const ColumnProfile& column) {
    return HoldsWords(column) && std::ranges::all_of(column.words(), [](const std::string& word) {
             return DirectionMeantBy(word).has_value();
           });
  };
  if (const Profile direction = draft.Map("kind", draft.TakeOnly(holds_directions)))
    return draft.MapWords<Kind>("kinds", *direction, DirectionMeantBy, Kind::kPayment);
  draft.Ask("columns.kind",
            "No amount is negative. Name the column that tells money in from money out, and give its words as "
            R"(kinds = { C = "PAYMENT", D = "PAYOUT" }. Delete this line if all is money in)");
}

void ProposeUnits(Draft& draft, const std::vector<Profile>& money) {
  static const RE2 kMinor(R"((?i)cents|minor|(^|[^a-z])fen($|[^a-z])|[(（]分)");
  std::set<char> marks;
  for (const Profile column : money)
    marks.insert(column->amounts().decimal_marks.begin(), column->amounts().decimal_marks.end());
  const bool ambiguous = std::ranges::any_of(money, [](Profile column) { return column->amounts().ambiguous; });
  if (marks.size() == 1) {
    draft.Set("decimal_mark", TomlText(std::string(1, *marks.begin())));
  } else if (ambiguous || !marks.empty()) {
    draft.Ask("decimal_mark", R"(Is the decimal mark "." or ","? The amounts read both ways)", R"(".")");
  } else if (RE2::PartialMatch(money.front()->name(), kMinor)) {
    draft.Set("units", R"("minor")");
  } else {
    draft.Ask("units", R"(The amounts are whole numbers. Are they "major" units, or "minor" ones such as cents?)");
  }
}

void ProposeCurrency(Draft& draft, const std::vector<Profile>& money) {
  const Profile named = draft.Take(kCurrency, HoldsCurrencies);
  if (draft.Map("currency", named != nullptr ? named : draft.TakeOnly(HoldsCurrencies)) != nullptr) return;
  static const RE2 kUnit(R"((?:[(（\[ _]|^)([A-Za-z]{3}|元|分|€|£)[)）\]]?$)");
  std::set<std::string> codes;
  for (const Profile column : money) {
    std::set<std::string> signs = column->amounts().signs;
    if (std::string unit; RE2::PartialMatch(column->name(), kUnit, &unit)) signs.insert(absl::AsciiStrToUpper(unit));
    for (const std::string& sign : signs) {
      const std::string code = sign == "€" ? "EUR" : sign == "£" ? "GBP" : sign == "元" || sign == "分" ? "CNY" : sign;
      if (Currency::Find(code)) codes.insert(code);
    }
  }
  if (codes.size() == 1) return draft.Set("constants.currency", TomlText(*codes.begin()));
  draft.Ask("constants.currency", "No column has the currency. Give its code, such as EUR", R"("EUR")");
}

}  // namespace

void ProposeMoney(Draft& draft, bool of_refunds) {
  std::vector<Profile> money = {draft.Take(kDebit, HoldsAmounts), draft.Take(kCredit, HoldsAmounts)};
  const bool two_sided = money[0] != nullptr && money[1] != nullptr;
  if (two_sided) {
    draft.Map("debit", money[0]);
    draft.Map("credit", money[1]);
  } else {
    money = {ProposeAmount(draft, of_refunds)};
    std::erase(money, nullptr);
  }
  const bool is_signed = !two_sided && !money.empty() && money[0]->amounts().negative;
  if (is_signed) draft.Set("signed_amounts", "true");
  if (!draft.IsFor(MappedFile::kBank)) {
    ProposeKind(draft, of_refunds, two_sided || is_signed);
  } else if (!two_sided && !is_signed) {
    ProposeDirection(draft);
  }
  if (const Profile fee = draft.Map("fee", draft.Take(kFee, HoldsAmounts))) {
    if (fee->amounts().negative && !fee->amounts().positive) draft.Set("negative_fees", "true");
    money.push_back(fee);
  }
  if (!money.empty()) ProposeUnits(draft, money);
  ProposeCurrency(draft, money);
}

}  // namespace reckon::statements::proposal
