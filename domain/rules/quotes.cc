#include "domain/rules/quotes.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <tuple>

namespace reckon::rules {
namespace {

// A spelling that more of our records share within the window names none of them.
constexpr size_t kMostWithOneSpelling = 12;
// Longer references are found only in the statement's own reference.
constexpr size_t kLongestInText = 64;
constexpr size_t kUnmistakableDigits = 8;
constexpr size_t kLongDigits = 5;
constexpr size_t kShortDigits = 3;

size_t OutlineOf(std::string_view spelling) {
  const size_t size = std::min(spelling.size(), kLongestInText + 1);
  return (size * 2 + (absl::ascii_isdigit(spelling.back()) ? 1 : 0)) * 256 + static_cast<uint8_t>(spelling.front());
}

// A tag holds the extent of a spelling, and which of a record's references it is of.
uint32_t TagOf(Extent extent, size_t reference) {
  return static_cast<uint32_t>(extent) * 2 + static_cast<uint32_t>(reference);
}

// Whether `a` explains the words of `b` better: they are only part of it, or spell less of a reference.
bool Outdoes(const Quote& a, const Quote& b) {
  if (a.first > b.first || a.last < b.last || a.party < std::min(b.party, Likeness::kAlike)) return false;
  return a.first == b.first && a.last == b.last ? a.extent > b.extent : a.strength >= b.strength;
}

}  // namespace

// The quotes of one record of the statement.
class Quotes::Finder {
 public:
  Finder(const Quotes& all, Place theirs, uint64_t scope, int days)
      : all_(all),
        loose_(all.loose_),
        scope_(scope),
        window_(loose_.Around(theirs, days)),
        written_(loose_[theirs], loose_.rules().keys),
        remittance_(written_.remittance()),
        words_(remittance_.words()) {}

  void AppendTo(std::vector<Quote>& quotes) {
    for (size_t first = 0; first < words_.size(); ++first) ReadFrom(first);
    if (loose_.rules().payers_choose_references) WeighReferenceAgainstText();
    const auto begin = static_cast<ptrdiff_t>(quotes.size());
    for (const Quote& quote : found_) {
      if (!IsOutdone(quote)) quotes.push_back(quote);
    }
    std::ranges::sort(quotes.begin() + begin, quotes.end(), [](const Quote& a, const Quote& b) {
      return std::tie(a.ours, b.is_deliberate, b.is_reference, b.strength, a.first, a.last) <
             std::tie(b.ours, a.is_deliberate, a.is_reference, a.strength, b.first, b.last);
    });
    quotes.erase(std::ranges::unique(quotes.begin() + begin, quotes.end(), {}, &Quote::ours).begin(), quotes.end());
  }

 private:
  void ReadFrom(size_t first) {
    without_zeros_.clear();
    for (size_t last = first; last < words_.size() && (last == first || remittance_.MayJoin(last)); ++last) {
      without_zeros_ += WithoutLeadingZeros(words_[last]);
      if (without_zeros_.size() > (first == 0 ? all_.longest_ : std::min(all_.longest_, kLongestInText))) break;
      const std::string_view as_written = words_.Joined(first, last);
      LookUp(as_written, first, last);
      if (without_zeros_.size() != as_written.size()) LookUp(without_zeros_, first, last);
    }
    if (const auto structured = remittance_.StructuredAt(first)) ReadStructured(first, *structured);
    if (!words_.at(first).is_number) return;
    ReadShortenedAfter(first);
    ReadRangeFrom(first);
  }

  // Our number is all of a creditor's reference, or the end of a QR reference after some zeros.
  void ReadStructured(size_t first, const StructuredReference& structured) {
    const auto add = [&](std::string_view number) {
      const auto holders = Holders(number);
      for (const KeyIndex::Entry& entry : holders) {
        const auto extent = static_cast<Extent>(entry.tag / 2);
        const bool is_long = number.size() >= kLongDigits;
        const bool is_clear = is_long && !structured.is_qr && extent != Extent::kSerial;
        const Strength otherwise = is_long ? Strength::kLong : Strength::kShort;
        Quote& quote = Add(entry.place, loose_[entry.place], first, structured.last_word, Extent::kSerial,
                           is_clear ? Strength::kClear : otherwise);
        quote.is_deliberate = is_clear;
      }
      return !holders.empty();
    };
    const std::string_view body = structured.body;
    if (add(WithoutLeadingZeros(body)) || !structured.is_qr) return;
    for (size_t at = 2; at + kShortDigits <= body.size(); ++at) {
      if (body[at] != '0' && body.substr(at - 2, 2) == "00" && add(body.substr(at))) return;
    }
  }

  // A payer's software may send an old reference, or a number of its own that happens to be ours.
  void WeighReferenceAgainstText() {
    const auto in_text = [this](const Quote& quote) { return remittance_.IsInText(quote.first); };
    if (std::ranges::all_of(found_, in_text)) return;
    Strength own_in_text = Strength::kImplied;
    for (const Quote& quote : found_) {
      if (in_text(quote) && quote.party >= Likeness::kAlike) own_in_text = std::max(own_in_text, quote.strength);
    }
    for (Quote& quote : found_) {
      if (in_text(quote)) continue;
      const bool overruled = own_in_text >= std::clamp(quote.strength, Strength::kShort, Strength::kLong);
      // Where the text names this record too, that quote stands for it.
      const auto is_named_in_text = [&] {
        return std::ranges::any_of(found_,
                                   [&](const Quote& other) { return other.ours == quote.ours && in_text(other); });
      };
      if (overruled && !is_named_in_text()) {
        quote.strength = Strength::kImplied;
        quote.is_reference = quote.is_deliberate = false;
      } else if (quote.is_deliberate && quote.party == Likeness::kDifferent && TextContradicts(quote)) {
        quote.is_deliberate = false;
      }
    }
  }

  bool TextContradicts(const Quote& quote) const {
    const Reference ours(ReferencesOf(loose_[quote.ours], loose_.rules().keys).front());
    return ours.IsContradictedBy(Remittance({}, written_.record().text));
  }

  // "41001/02" also names 41002.
  void ReadShortenedAfter(size_t word) {
    std::string number(words_[word]);
    if (number.size() < kShortDigits || LooksLikeYear(number)) return;
    for (size_t next = word + 1; next < words_.size() && words_.at(next).is_number; ++next) {
      const std::string_view end = words_[next];
      if (words_.at(next).mark == 0 || end.size() >= WithoutLeadingZeros(words_[word]).size()) break;
      number.replace(number.size() - end.size(), end.size(), end);
      AddImplied(WithoutLeadingZeros(number));
      if (end.size() >= kShortDigits) break;
    }
  }

  // "41001-41003" and "41001 to 41003" also name 41002.
  void ReadRangeFrom(size_t word) {
    constexpr int64_t kLongestRange = 12;
    if (word + 1 == words_.size()) return;
    const bool worded = words_[word + 1] == "to" || words_[word + 1] == "bis";
    const size_t end = word + (worded ? 2 : 1);
    if (end == words_.size() || (!worded && words_.at(end).mark != '-') || words_[end].size() != words_[word].size())
      return;
    const auto from = ParseDecimal(words_[word], 0);
    const auto to = ParseDecimal(words_[end], 0);
    if (!from || !to || *to - *from > kLongestRange || remittance_.RoleOf(word) == NumberRole::kFigure) return;
    for (int64_t number = *to - 1; number > *from; --number) AddImplied(std::to_string(number));
  }

  // A number that is not written out has no words, so it gets a place of its own beyond them.
  void AddImplied(std::string_view number) {
    const size_t nowhere = words_.size() + implied_++;
    for (const KeyIndex::Entry& entry : Holders(number))
      Add(entry.place, loose_[entry.place], nowhere, nowhere, Extent::kSerial, Strength::kImplied);
  }

  std::span<const KeyIndex::Entry> Holders(std::string_view spelling) const {
    if (!all_.outlines_[OutlineOf(spelling)]) return {};
    const auto holders = all_.spellings_.Find(KeyFor(spelling, scope_), window_);
    return holders.size() <= kMostWithOneSpelling ? holders : holders.first(0);
  }

  void LookUp(std::string_view spelling, size_t first, size_t last) {
    for (const KeyIndex::Entry& entry : Holders(spelling)) {
      const auto extent = static_cast<Extent>(entry.tag / 2);
      const auto strength = StrengthOf(first, last, extent);
      if (!strength) continue;
      const RecordView ours = loose_[entry.place];
      if (extent != Extent::kWhole &&
          Reference(ReferencesOf(ours, loose_.rules().keys)[entry.tag % 2]).IsOtherAt(remittance_, first, last, extent))
        continue;
      Quote& quote = Add(entry.place, ours, first, last, extent, *strength);
      quote.is_deliberate = (quote.is_reference && spelling.size() >= kShortDigits) || IsDeliberate(quote);
    }
  }

  Quote& Add(Place place, const RecordView& ours, size_t first, size_t last, Extent extent, Strength strength) {
    return found_.emplace_back(Quote{place, static_cast<uint16_t>(first), static_cast<uint16_t>(last), extent, strength,
                                     written_.LikenessTo(ours.party),
                                     extent == Extent::kWhole && remittance_.IsReference(first, last)});
  }

  // A bare number among other words may be a postcode, a date or a member's number. A short one may be anybody's
  // invoice.
  bool IsDeliberate(const Quote& quote) const {
    if (quote.strength != Strength::kClear) return false;
    const std::string_view run = words_.Joined(quote.first, quote.last);
    if (!std::ranges::all_of(run, absl::ascii_isdigit)) return true;
    if (quote.extent == Extent::kSerial && WithoutLeadingZeros(run).size() < kLongDigits) return false;
    if (remittance_.RoleOf(quote.first) == NumberRole::kInvoice || remittance_.IsAllOfText(quote.first, quote.last))
      return true;
    return quote.extent != Extent::kSerial && words_.at(quote.last).mark != 0 && quote.last > quote.first &&
           !IsAttachedToNumber(quote.first) && !IsAttachedToNumber(quote.last + 1);
  }

  // Empty if those words are something else.
  std::optional<Strength> StrengthOf(size_t first, size_t last, Extent extent) const {
    const std::string_view run = words_.Joined(first, last);
    const auto digits = static_cast<size_t>(std::ranges::count_if(run, absl::ascii_isdigit));
    const bool alone = remittance_.IsReference(first, last) || remittance_.IsAllOfText(first, last);
    if (digits == 0) return alone && run.size() >= kLongDigits ? Strength::kLong : Strength::kFaint;
    if (digits < run.size()) return run.size() > kShortDigits ? Strength::kClear : Strength::kShort;

    const NumberRole role = remittance_.RoleOf(first);
    const bool is_figure = role == NumberRole::kFigure || remittance_.RoleOf(last) == NumberRole::kFigure;
    const bool whole_run = extent == Extent::kWhole && (last > first || alone) && !IsAttachedToNumber(first) &&
                           !IsAttachedToNumber(last + 1);
    if (role == NumberRole::kForeign || (is_figure && !whole_run)) return std::nullopt;
    bool spaced = false;
    for (size_t i = first + 1; i <= last; ++i) {
      if (extent == Extent::kSerial && words_.at(i).mark != 0) return std::nullopt;
      spaced |= words_.at(i).after_space;
    }
    if (LooksLikeYear(run) && (role != NumberRole::kInvoice || IsAttachedToNumber(last + 1))) return Strength::kFaint;
    if (is_figure) return Strength::kShort;
    if (digits >= kUnmistakableDigits || (role == NumberRole::kInvoice && !spaced)) return Strength::kClear;
    // As in "K41001", which is some other number.
    if (first > 0 && !words_.at(first).after_space && words_.at(first).mark == 0 &&
        absl::ascii_isalpha(words_[first - 1].front()))
      return digits >= kShortDigits ? Strength::kShort : Strength::kFaint;
    if (digits >= kLongDigits) return alone ? Strength::kClear : Strength::kLong;
    return digits >= kShortDigits ? Strength::kShort : Strength::kFaint;
  }

  // Whether the word and the one before are numbers with only punctuation between them.
  bool IsAttachedToNumber(size_t word) const {
    return word > 0 && word < words_.size() && words_.at(word).is_number && words_.at(word - 1).is_number &&
           !words_.at(word).after_space;
  }

  bool IsOutdone(const Quote& quote) {
    if (found_.size() == 1) return false;
    if (by_first_.empty()) {
      by_first_.assign(found_.begin(), found_.end());
      std::ranges::sort(by_first_, {}, &Quote::first);
    }
    const auto begin = std::ranges::lower_bound(by_first_, quote.last - int{kLongestInText}, {}, &Quote::first);
    const auto end = std::ranges::upper_bound(by_first_, quote.first, {}, &Quote::first);
    return begin < end &&
           std::any_of(
               begin, end, [&](const Quote& other) { return other.ours != quote.ours && Outdoes(other, quote); });
  }

  const Quotes& all_;
  const LooseRecords& loose_;
  const uint64_t scope_;
  const Places window_;
  Written written_;
  const Remittance& remittance_;
  const Words& words_;
  std::string without_zeros_;
  size_t implied_ = 0;
  absl::InlinedVector<Quote, 8> found_;
  absl::InlinedVector<Quote, 8> by_first_;
};

Quotes::Quotes(const LooseRecords& loose, int days) : loose_(loose), outlines_((kLongestInText + 2) * 2 * 256) {
  IndexSpellings();
  std::deque<KeyIndex::Entry> by_ours;
  starts_.reserve(loose.size() + 1);
  starts_.push_back(0);
  for (Place place = 0; place < loose.size(); ++place) {
    if (loose.IsTheirs(place)) Finder(*this, place, loose.ScopeOf(place), days).AppendTo(quotes_);
    starts_.push_back(static_cast<uint32_t>(quotes_.size()));
    for (const Quote& quote : By(place))
      by_ours.push_back({KeyFor(quote.ours, 0), place, static_cast<uint32_t>(quote.strength)});
  }
  by_ours_ = KeyIndex(std::move(by_ours));
}

void Quotes::IndexSpellings() {
  std::deque<KeyIndex::Entry> entries;
  for (Place place = 0; place < loose_.size(); ++place) {
    if (loose_.IsTheirs(place)) continue;
    const auto references = ReferencesOf(loose_[place], loose_.rules().keys);
    for (size_t i = 0; i < references.size(); ++i) {
      for (const auto& [text, extent] : Reference(references[i]).Spellings()) {
        entries.push_back({KeyFor(text, loose_.ScopeOf(place)), place, TagOf(extent, i)});
        outlines_[OutlineOf(text)] = true;
        longest_ = std::max(longest_, text.size());
      }
    }
  }
  spellings_ = KeyIndex(std::move(entries));
}

std::vector<Quote> Quotes::OfRefundsBy(Place theirs, int days) const {
  std::vector<Quote> quotes;
  Finder(*this, theirs, loose_.ScopeOfRefundsBeside(theirs), days).AppendTo(quotes);
  return quotes;
}

const Quote* Quotes::Find(Place theirs, Place ours) const {
  const auto quotes = By(theirs);
  const auto found = std::ranges::lower_bound(quotes, ours, {}, &Quote::ours);
  return found != quotes.end() && found->ours == ours ? &*found : nullptr;
}

std::span<const KeyIndex::Entry> Quotes::Of(Place ours, int days) const {
  return by_ours_.Find(KeyFor(ours, 0), loose_.Around(ours, days));
}

std::span<const KeyIndex::Entry> Quotes::Spelt(std::string_view spelling, Place place, int days) const {
  return spellings_.Find(KeyFor(spelling, loose_.ScopeOf(place)), loose_.Around(place, days));
}

}  // namespace reckon::rules
