#include "domain/causes/traits.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <cstdlib>

#include "domain/fees.h"

namespace reckon::causes {
namespace {

constexpr int kFactorExponent = 2;
constexpr int64_t kFactorOne = 100;
constexpr int64_t kLargestFactor = 1'000'000;

// In hundredths, if `product` is `base` times such a factor, rounded to a minor unit.
std::optional<int64_t> FactorOf(int64_t product, int64_t base) {
  if (base <= 0 || product == 0 || std::abs(product / base) > kLargestFactor || std::abs(product) > INT64_MAX / 2)
    return std::nullopt;
  const int64_t factor = Scale(product, kFactorOne, base);
  return Scale(base, factor, kFactorOne) == product ? std::optional(factor) : std::nullopt;
}

std::vector<Pattern> CompareAmounts(const Record& ours, const Record& theirs) {
  std::vector<Pattern> traits;
  const int64_t excess = CheckedAdd(ours.amount_minor, -theirs.amount_minor);
  if (theirs.fee_minor > 0 && FeeCurrencyOf(theirs) == theirs.currency && std::abs(excess) == theirs.fee_minor)
    traits.push_back({excess < 0 ? Code::kNetBooked : Code::kFeeAdded});
  traits.push_back({excess < 0 ? Code::kOursLower : Code::kOursHigher,
                    {{"amount", FormatMoney(std::abs(excess), theirs.currency)}}});

  const auto our_factor = FactorOf(ours.amount_minor, theirs.amount_minor);
  const auto their_factor = excess < 0 ? FactorOf(theirs.amount_minor, ours.amount_minor) : std::nullopt;
  // Small amounts fit a factor each way, so a whole one goes first.
  const bool use_theirs = their_factor && (*their_factor % kFactorOne == 0 || !our_factor);
  if (const auto factor = use_theirs ? their_factor : our_factor) {
    // Where all amounts are equal, a constant explains them as well, and only a whole factor is likelier.
    traits.insert(
        *factor % kFactorOne == 0 ? traits.end() - 1 : traits.end(),
        {use_theirs ? Code::kTheirMultiple : Code::kOurMultiple, {{"factor", ShortDecimal(*factor, kFactorExponent)}}});
  }
  return traits;
}

// Empty unless one side has the same settled amount several times, and the other at most once.
std::optional<Pattern> CountRepeats(const Finding& finding) {
  std::array<int64_t, 2> settled{};
  int64_t seen = 0;
  bool alike = true;
  const auto count = [&](const Record& record) {
    ++seen;
    if (!record.settled()) return;
    ++settled.at(static_cast<size_t>(record.side));
    alike &= record.amount_minor == finding.lead().amount_minor && record.currency == finding.lead().currency;
  };
  if (finding.channel) count(*finding.channel);
  if (finding.internal) count(*finding.internal);
  std::ranges::for_each(finding.others, count);
  const auto [theirs, ours] = settled;
  if (!alike || seen != finding.record_count || (ours > 1) == (theirs > 1)) return std::nullopt;
  return Pattern{ours > 1 ? Code::kOursRepeated : Code::kTheirsRepeated,
                 {{"times", std::to_string(std::max(ours, theirs))}}};
}

Pattern Pair(Code code, std::string_view ours, std::string_view theirs) {
  return {code, {{"ours", std::string(ours)}, {"theirs", std::string(theirs)}}};
}

std::vector<Pattern> ListOf(std::optional<Pattern> trait) {
  return trait ? std::vector{*std::move(trait)} : std::vector<Pattern>();
}

bool IsInsideCharacter(std::string_view text, size_t at) {
  return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80;
}

}  // namespace

std::vector<Pattern> TraitsOf(const Finding& finding) {
  if (finding.run_type != RunType::kMatching) return {};
  if (finding.type == DiffType::kDuplicateRecord) return ListOf(CountRepeats(finding));
  if (!finding.channel || !finding.internal) return {};
  const Record& ours = *finding.internal;
  const Record& theirs = *finding.channel;
  // A rule match may hold further records, of which these two say nothing.
  if (!finding.rule.empty() && std::ranges::any_of(finding.others, &Record::settled)) return {};
  switch (finding.type) {
    case DiffType::kAmountMismatch: return CompareAmounts(ours, theirs);
    case DiffType::kStatusMismatch: return {Pair(Code::kStatusPair, Name(ours.status), Name(theirs.status))};
    case DiffType::kCurrencyMismatch: return {Pair(Code::kCurrencyPair, ours.currency.code(), theirs.currency.code())};
    case DiffType::kMerchantMismatch: return {Pair(Code::kAccountPair, ours.account, theirs.account)};
    case DiffType::kAmbiguousMatch:
      // Money that differs too must not be decided as a matter of spelling.
      if (ours.amount_minor != theirs.amount_minor || ours.currency != theirs.currency || ours.status != theirs.status)
        return {};
      return ListOf(ours.merchant_ref != theirs.merchant_ref ? CompareReferences(ours.merchant_ref, theirs.merchant_ref)
                                                             : CompareReferences(ours.channel_ref, theirs.channel_ref));
    default: return {};
  }
}

std::optional<Pattern> CompareReferences(std::string_view ours, std::string_view theirs) {
  if (ours == theirs) return std::nullopt;
  if (absl::EqualsIgnoreCase(std::string(ours), std::string(theirs))) return Pattern{Code::kReferenceCase};
  auto same_start = static_cast<size_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
  auto same_end = static_cast<size_t>(std::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend()).first -
                                      ours.rbegin());
  while (same_start > 0 && IsInsideCharacter(ours, same_start)) --same_start;
  while (same_end > 0 && IsInsideCharacter(ours, ours.size() - same_end)) --same_end;
  if (same_start == 0 && same_end == 0) return std::nullopt;
  if (same_start > same_end) return Pair(Code::kReferenceSuffix, ours.substr(same_start), theirs.substr(same_start));
  return Pair(Code::kReferencePrefix, ours.substr(0, ours.size() - same_end),
              theirs.substr(0, theirs.size() - same_end));
}

std::optional<Pattern> PartyOf(const Finding& finding) {
  const std::string_view party = finding.Either(&Record::party);
  if (party.empty()) return std::nullopt;
  return Pattern{Code::kParty, {{"party", std::string(party)}, {"type", std::string(Name(finding.type))}}};
}

}  // namespace reckon::causes
