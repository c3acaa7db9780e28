#include "domain/rules/reference.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace reckon::rules {
namespace {

constexpr size_t kYearDigits = 4;
// Among shorter numbers, every one is a slip away from many.
constexpr size_t kShortestMistyped = 3;

bool IsDigit(char c) { return absl::ascii_isdigit(c); }

bool LooksLikeYearOrDate(std::string_view number) {
  if (number.size() == kYearDigits) return LooksLikeYear(number);
  const bool dated = (number.size() == 6 || number.size() == 8) && LooksLikeYear(number.substr(0, kYearDigits));
  return dated && number.substr(kYearDigits, 2) >= "01" && number.substr(kYearDigits, 2) <= "12";
}

bool DiffersOnlyInDigits(std::string_view a, std::string_view b) {
  return a != b && std::ranges::equal(a, b, [](char x, char y) { return x == y || (IsDigit(x) && IsDigit(y)); });
}

bool MayBeReference(const Remittance& written, size_t word) {
  return written.RoleOf(word) == NumberRole::kBare || written.RoleOf(word) == NumberRole::kInvoice;
}

// The first run of words that is about `size` long and that `fits`. Numbers that spaces part are not joined.
template <class Fits>
std::optional<std::pair<size_t, size_t>> FindRun(const Remittance& written, size_t size, Fits fits) {
  const Words& words = written.words();
  for (size_t first = 0; first < words.size(); ++first) {
    if (!MayBeReference(written, first)) continue;
    for (size_t last = first; last < words.size(); ++last) {
      const bool parted = words.at(first).is_number && words.at(last).after_space;
      const std::string_view run = words.Joined(first, last);
      if (run.size() > size + 1 || (last > first && (parted || !written.MayJoin(last)))) break;
      if (run.size() + 1 >= size && !LooksLikeYear(run) && fits(run, first)) return std::pair(first, last);
    }
  }
  return std::nullopt;
}

}  // namespace

Reference::Reference(std::string_view reference) : words_(reference) { FindSerial(); }

void Reference::FindSerial() {
  constexpr size_t kMostWords = 7;
  if (words_.size() > kMostWords) return;
  const auto rank = [this](size_t i) { return std::pair(!LooksLikeYearOrDate(words_[i]), words_[i].size()); };
  for (size_t i = 0; i < words_.size(); ++i) {
    if (!words_.at(i).is_number) continue;
    if (!serial_word_) first_number_ = i;
    last_number_ = i;
    if (!serial_word_ || rank(i) >= rank(*serial_word_)) serial_word_ = i;
  }
}

std::string Reference::WithoutZeros(size_t first, size_t last) const {
  std::string text;
  for (size_t i = first; i <= last; ++i) text += WithoutLeadingZeros(words_[i]);
  return text;
}

absl::InlinedVector<Reference::Spelling, 5> Reference::Spellings() const {
  absl::InlinedVector<Spelling, 5> spellings;
  const auto add = [&](std::string_view text, Extent extent) {
    if (!text.empty() && std::ranges::count(spellings, text, &Spelling::text) == 0)
      spellings.push_back({std::string(text), extent});
  };
  if (words_.size() == 0) return spellings;
  add(words_.joined(), Extent::kWhole);
  add(WithoutZeros(0, words_.size() - 1), Extent::kWhole);
  if (!serial_word_) return spellings;
  if (first_number_ != last_number_) {
    add(words_.Joined(first_number_, last_number_), Extent::kDigits);
    add(WithoutZeros(first_number_, last_number_), Extent::kDigits);
  }
  const std::string_view serial = words_[*serial_word_];
  add(WithoutLeadingZeros(serial), Extent::kSerial);
  // A year, or the check digits of a creditor's reference, may be written in one with the number.
  if (serial.size() >= 2 * kYearDigits && LooksLikeYear(serial.substr(0, kYearDigits)))
    add(WithoutLeadingZeros(serial.substr(kYearDigits)), Extent::kSerial);
  if (words_[0] == "rf" && words_.joined().size() > 4)
    add(WithoutLeadingZeros(words_.joined().substr(4)), Extent::kSerial);
  return spellings;
}

std::vector<std::string> Reference::Swaps() const {
  std::vector<std::string> swaps;
  const std::string_view whole = words_.joined();
  for (size_t i = 1; i < whole.size(); ++i) {
    if (!IsDigit(whole[i - 1]) || !IsDigit(whole[i]) || whole[i - 1] == whole[i]) continue;
    std::string& swapped = swaps.emplace_back(whole);
    std::swap(swapped[i - 1], swapped[i]);
  }
  return swaps;
}

bool Reference::IsOtherAt(const Remittance& written, size_t first, size_t last, Extent extent) const {
  if (extent == Extent::kWhole || !serial_word_) return false;
  const Words& words = written.words();
  const auto differs_towards = [&](size_t theirs, size_t ours, bool forwards) {
    while (forwards ? theirs + 1 < words.size() && ours + 1 < words_.size() : theirs > 0 && ours > 0) {
      const bool attached = !words.at(forwards ? theirs + 1 : theirs).after_space;
      theirs = forwards ? theirs + 1 : theirs - 1;
      ours = forwards ? ours + 1 : ours - 1;
      const auto a = words[theirs];
      const auto b = words_[ours];
      if (a == b) continue;
      if (a.size() != b.size() || words.at(theirs).is_number != words_.at(ours).is_number) return false;
      return LooksLikeYear(b) ? LooksLikeYear(a) : attached && !IsLabel(a);
    }
    return false;
  };
  const bool serial = extent == Extent::kSerial;
  return differs_towards(first, serial ? *serial_word_ : first_number_, false) ||
         differs_towards(last, serial ? *serial_word_ : last_number_, true);
}

// Another last digit is the next invoice, and another year or month is an earlier one.
bool Reference::RatherMakesAnother(Slip slip) const {
  constexpr size_t kMonthDigits = 2;
  const bool changed = slip.sort == Slip::Sort::kChanged;
  if (changed && slip.at + 1 == words_.joined().size()) return true;
  if (!serial_word_) return false;
  if (changed && slip.at + 1 == words_.at(*serial_word_).end) return true;
  // Swapped, 01 is still a month and 13 still a day, but 26 is no year that anybody means.
  const std::string_view pair = words_.joined().substr(slip.at, 2);
  if (slip.sort == Slip::Sort::kSwapped && std::ranges::max(pair) > '3') return false;
  size_t word = 0;
  while (word < words_.size() && words_.at(word).end <= slip.at) ++word;
  if (word == words_.size() || !words_.at(word).is_number) return false;
  const std::string_view number = words_[word];
  if (word != *serial_word_) return LooksLikeYearOrDate(number) || number.size() <= kMonthDigits;
  if (number.size() < 2 * kYearDigits || !LooksLikeYear(number.substr(0, kYearDigits))) return false;
  const bool has_month = LooksLikeYearOrDate(number.substr(0, kYearDigits + kMonthDigits));
  return slip.at - words_.at(word).begin < kYearDigits + (has_month ? kMonthDigits : 0);
}

std::optional<Mistyping> Reference::MistypedIn(const Remittance& written) const {
  // `meant` is a part of the joined words.
  const auto slip_from = [&](std::string_view meant, bool needs_label) -> std::optional<Mistyping> {
    constexpr size_t kShortestUnlabelled = 5;
    if (meant.size() < kShortestMistyped) return std::nullopt;
    const auto offset = static_cast<size_t>(meant.data() - words_.joined().data());
    bool keeps_shape = false;
    const auto found = FindRun(written, meant.size(), [&](std::string_view run, size_t first) {
      const bool telling = written.RoleOf(first) == NumberRole::kInvoice || run.size() >= kShortestUnlabelled;
      if (!telling && (needs_label || run.size() != meant.size())) return false;
      const auto slip = SlipBetween(run, meant);
      if (!slip || RatherMakesAnother({slip->sort, offset + slip->at})) return false;
      keeps_shape = slip->sort == Slip::Sort::kChanged && IsDigit(run[slip->at]) == IsDigit(meant[slip->at]);
      return true;
    });
    return found ? std::optional(Mistyping{found->first, found->second, keeps_shape}) : std::nullopt;
  };
  if (const auto whole = slip_from(words_.joined(), false); whole || !serial_word_) return whole;
  const std::string_view serial = words_[*serial_word_];
  auto of_serial = slip_from(serial, true);
  if (!of_serial && serial.front() == '0') of_serial = slip_from(WithoutLeadingZeros(serial), true);
  return of_serial && IsOtherAt(written, of_serial->first, of_serial->last, Extent::kSerial) ? std::nullopt : of_serial;
}

bool Reference::IsContradictedBy(const Remittance& written) const {
  const std::string_view whole = words_.joined();
  const auto is_another = [&](std::string_view run, size_t first) {
    const bool telling = run.size() >= kShortestMistyped || written.RoleOf(first) == NumberRole::kInvoice;
    return telling && DiffersOnlyInDigits(run, whole);
  };
  if (FindRun(written, whole.size(), is_another)) return true;
  const std::string_view padded = serial_word_ ? words_[*serial_word_] : std::string_view();
  const std::string_view serial = WithoutLeadingZeros(padded);
  for (size_t i = 0; i < written.words().size(); ++i) {
    if (written.StructuredAt(i)) return true;
    if (!written.words().at(i).is_number || LooksLikeYear(written.words()[i])) continue;
    const std::string_view number = WithoutLeadingZeros(written.words()[i]);
    // An earlier invoice may have a digit less.
    if (number == serial || number.size() + 1 < serial.size() || number.size() > padded.size()) continue;
    if (written.RoleOf(i) == NumberRole::kInvoice) return true;
    if (number.size() >= kShortestMistyped && written.IsOnlyBareNumberOfText(i)) return true;
  }
  return false;
}

}  // namespace reckon::rules
