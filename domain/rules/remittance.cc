#include "domain/rules/remittance.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <optional>

namespace reckon::rules {
namespace {

enum class Label : uint8_t { kInvoice, kForeign, kNumber, kAnd };

const absl::flat_hash_map<std::string_view, Label>& Labels() {
  static const auto labels = [] {
    absl::flat_hash_map<std::string_view, Label> all;
    const auto add = [&](Label label, const auto& words) {
      for (const std::string_view word : words) all[word] = label;
    };
    add(Label::kInvoice,
        Names("bill", "beleg", "belegnr", "factura", "facture", "factures", "factuur", "faktura", "fattura", "fatura",
              "inv", "invoice", "invoices", "re", "rech", "rechn", "rechnung", "rechnungen", "rechnungsnr",
              "rechnungsnummer", "ref", "reference", "referenz", "renr", "rg", "rgnr", "rnr"));
    add(Label::kForeign,
        Names("account", "acct", "bic", "blz", "client", "cliente", "contract", "contrat", "cust", "customer",
              "debitor", "iban", "kd", "kdnr", "klant", "knr", "konto", "kto", "kunde", "kunden", "kundennr",
              "kundennummer", "mandat", "mandate", "member", "mitglied", "part", "phone", "plz", "rate", "teil", "tel",
              "vat", "vertrag", "vertragsnr", "vertragsnummer"));
    add(Label::kNumber, Names("id", "n", "no", "nos", "nr", "num", "number", "numero", "nummer"));
    add(Label::kAnd, Names("and", "en", "et", "u", "und", "y", "和", "及"));
    return all;
  }();
  return labels;
}

// Chinese has no spaces, so a label is the end of a word.
std::optional<Label> ChineseLabelOf(std::string_view word) {
  for (const auto number : Names("号码", "编号", "号")) {
    if (word.ends_with(number)) word.remove_suffix(number.size());
  }
  const auto ends = [&](std::string_view end) { return word.ends_with(end); };
  if (std::ranges::any_of(Names("发票", "账单", "订单"), ends)) return Label::kInvoice;
  if (std::ranges::any_of(Names("客户", "合同", "账", "电话"), ends)) return Label::kForeign;
  return std::nullopt;
}

std::optional<Label> LabelOf(std::string_view word) {
  if (const auto found = Labels().find(word); found != Labels().end()) return found->second;
  return static_cast<unsigned char>(word.front()) >= 0x80 ? ChineseLabelOf(word) : std::nullopt;
}

// The numbers from `first` to `last` are joined by punctuation alone.
bool IsDateOrAmount(const Words& words, size_t first, size_t last) {
  const auto small = [&](size_t i) { return words[i].size() <= 2; };
  const char mark = words.at(last).mark;
  if ((mark == '.' || mark == ',' || mark == ':') && small(last)) return true;
  if (last - first == 1) return small(first) && LooksLikeYear(words[last]);
  return last - first == 2 && small(first + 1) &&
         ((small(first) && (small(last) || LooksLikeYear(words[last]))) ||
          (LooksLikeYear(words[first]) && small(last)));
}

// The last word of an IBAN that is written in groups of four and has its check digits at `first`; else `first`.
size_t EndOfIban(const Words& words, size_t first) {
  constexpr size_t kFewestGroups = 3;
  if (first == 0 || words[first].size() != 2 || words[first - 1].size() != 2 || words.at(first).after_space)
    return first;
  size_t last = first;
  while (last + 1 < words.size() && words.at(last + 1).is_number && words[last + 1].size() <= 4 &&
         words.at(last + 1).mark == 0) {
    ++last;
  }
  return last - first >= kFewestGroups && words[first - 1] != "rf" ? last : first;
}

// Print parts a creditor's reference into groups of four.
std::optional<StructuredReference> CreditorsReferenceAt(const Words& words, size_t first) {
  constexpr size_t kGroup = 4;
  if (first + 1 == words.size() || !words.at(first + 1).is_number) return std::nullopt;
  size_t last = first;
  for (; last + 1 < words.size() && words.at(last + 1).mark == 0; ++last) {
    const bool is_next_group = words.Joined(first, last).size() % kGroup == 0 && words.at(last + 1).is_number &&
                               words[last + 1].size() <= kGroup;
    if (words.at(last + 1).after_space && !is_next_group) break;
  }
  const std::string_view whole = words.Joined(first, last);
  return whole.size() > kGroup ? std::optional(StructuredReference{last, whole.substr(kGroup)}) : std::nullopt;
}

// Print parts a QR reference into two digits and five groups of five.
std::optional<StructuredReference> QrReferenceAt(const Words& words, size_t first) {
  constexpr size_t kDigits = 27;
  constexpr size_t kGroup = 5;
  size_t last = first;
  while (words[first].size() == 2 && last - first < kGroup && last + 1 < words.size() && words.at(last + 1).is_number &&
         words[last + 1].size() == kGroup) {
    ++last;
  }
  const std::string_view whole = words.Joined(first, last);
  if (whole.size() != kDigits) return std::nullopt;
  return StructuredReference{last, whole.substr(0, kDigits - 1), true};
}

}  // namespace

bool LooksLikeYear(std::string_view number) { return number.size() == 4 && number >= "2000" && number < "2100"; }

bool IsLabel(std::string_view word) { return LabelOf(word).has_value(); }

Remittance::Remittance(std::string_view reference, std::string_view text)
    : reference_(reference), text_(text), words_(reference) {
  reference_words_ = words_.size();
  words_.Append(text);
  roles_.resize(words_.size());
  FindRepeatOfReference();
  MarkFigures();
  MarkLabelled();
}

bool Remittance::MayJoin(size_t word) const {
  if (word < reference_words_) return true;
  const char mark = words_.at(word).mark;
  return mark != ',' && mark != ';' && mark != '+' && mark != '&';
}

bool Remittance::IsOnlyBareNumberOfText(size_t word) const {
  const auto is_bare = [this](size_t i) {
    return words_.at(i).is_number && roles_[i] == NumberRole::kBare &&
           (words_.at(i).after_space || words_.at(i).mark != 0);
  };
  if (!IsInText(word) || !is_bare(word)) return false;
  for (size_t i = reference_words_; i < words_.size(); ++i) {
    if (i != word && IsInText(i) && is_bare(i)) return false;
  }
  return true;
}

std::optional<StructuredReference> Remittance::StructuredAt(size_t first) const {
  if (words_.at(first).is_number) return QrReferenceAt(words_, first);
  return words_[first] == "rf" ? CreditorsReferenceAt(words_, first) : std::nullopt;
}

std::string_view Remittance::Excerpt(size_t first, size_t last) const {
  constexpr int kSpacesAround = 2;
  constexpr size_t kMostBytesAround = 32;
  const bool in_text = last >= reference_words_;
  const std::string_view source = in_text ? text_ : reference_;
  const size_t lowest = in_text ? reference_words_ : 0;
  const size_t beyond = in_text ? words_.size() : reference_words_;
  const auto start_of = [&](size_t word) { return word == beyond ? source.size() : words_.at(word).source; };
  const auto starts_apart = [&](size_t word) { return word == beyond || words_.at(word).after_space; };

  first = std::max(first, lowest);
  size_t begin = first;
  for (int spaces = 0; begin > lowest && start_of(first) - start_of(begin - 1) <= kMostBytesAround; --begin) {
    if (starts_apart(begin) && spaces++ == kSpacesAround) break;
  }
  size_t end = last + 1;
  for (int spaces = 0; end < beyond && start_of(end + 1) - start_of(last + 1) <= kMostBytesAround; ++end) {
    if (starts_apart(end) && spaces++ == kSpacesAround) break;
  }
  constexpr size_t kMostBytes = 160;
  while (end > begin + 1 && start_of(end) - start_of(begin) > kMostBytes) --end;
  const std::string_view excerpt = source.substr(start_of(begin), start_of(end) - start_of(begin));
  return excerpt.substr(0, excerpt.find_last_not_of(" \t\r\n") + 1);
}

void Remittance::FindRepeatOfReference() {
  if (reference_words_ == 0) return;
  const std::string_view reference = words_.Joined(0, reference_words_ - 1);
  for (size_t i = reference_words_; i + 1 < words_.size(); ++i) {
    if (words_[i] != "eref" || !words_.Joined(i + 1, words_.size() - 1).starts_with(reference)) continue;
    repeat_begin_ = repeat_end_ = i + 1;
    while (words_.at(repeat_end_).end < words_.at(i).end + reference.size()) ++repeat_end_;
    ++repeat_end_;
    return;
  }
}

void Remittance::MarkFigures() {
  for (size_t first = 0; first < words_.size(); ++first) {
    if (!words_.at(first).is_number) continue;
    size_t last = EndOfIban(words_, first);
    const bool is_iban = last != first;
    while (!is_iban && last + 1 < words_.size() && words_.at(last + 1).is_number && !words_.at(last + 1).after_space)
      ++last;
    if (is_iban || (last > first && IsDateOrAmount(words_, first, last))) {
      for (size_t i = first; i <= last; ++i) roles_[i] = NumberRole::kFigure;
    }
    first = last;
  }
}

void Remittance::MarkLabelled() {
  NumberRole role = NumberRole::kBare;
  for (size_t i = 0; i < words_.size(); ++i) {
    if (i == reference_words_ || roles_[i] == NumberRole::kFigure) role = NumberRole::kBare;
    if (roles_[i] == NumberRole::kFigure) continue;
    if (words_.at(i).is_number) {
      // A label reaches along a list of invoices, and no further than one number of another kind.
      const bool follows_number = i > 0 && words_.at(i - 1).is_number;
      const bool goes_on = role == NumberRole::kInvoice ? words_.at(i).mark != 0 : !words_.at(i).after_space;
      if (follows_number && !goes_on) role = NumberRole::kBare;
      roles_[i] = role;
      continue;
    }
    const auto label = LabelOf(words_[i]);
    if (label == Label::kNumber || (label == Label::kAnd && role == NumberRole::kInvoice)) continue;
    role = label == Label::kInvoice   ? NumberRole::kInvoice
           : label == Label::kForeign ? NumberRole::kForeign
                                      : NumberRole::kBare;
  }
}

}  // namespace reckon::rules
