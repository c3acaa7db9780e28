#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "domain/names.h"

namespace reckon::causes {

enum class Code : uint8_t {
  kFeeRate,
  kFeeRounding,
  kNetBooked,
  kFeeAdded,
  kOurMultiple,
  kTheirMultiple,
  kOursHigher,
  kOursLower,
  kStatusPair,
  kCurrencyPair,
  kAccountPair,
  kOursRepeated,
  kTheirsRepeated,
  kReferenceCase,
  kReferencePrefix,
  kReferenceSuffix,
  kOursLater,
  kOursEarlier,
  kNoRecords,
  kNoRows,
  kFewRecords,
  kFewRows,
  kParty,
  kType,
};
constexpr auto NamesOf(Code) {
  return Names("fee_rate", "fee_rounding", "net_booked", "fee_added", "our_multiple", "their_multiple", "ours_higher",
               "ours_lower", "status_pair", "currency_pair", "account_pair", "ours_repeated", "theirs_repeated",
               "reference_case", "reference_prefix", "reference_suffix", "ours_later", "ours_earlier", "no_records",
               "no_rows", "few_records", "few_rows", "party", "type");
}

// Fewer differences than this share nothing but their type.
inline constexpr size_t kFewestMembers = 3;

// What some differences share. "Ours" is the merchant's side, and "theirs" the statement's.
struct Pattern {
  Code code = Code::kType;
  // What fills the code's sentence, in no language: "1.00%", "14:02", "SUCCESS".
  std::map<std::string, std::string> values;

  // Equal patterns have equal keys, in any process. Never zero.
  uint64_t Key() const;
  // In English.
  std::string Sentence(int64_t count) const;
};

// A key as people see it, in 12 hex digits.
std::string FormatKey(uint64_t key);
std::optional<uint64_t> ParseKey(std::string_view text);

// With no more decimals than it needs, but at least `fewest_decimals`.
std::string ShortDecimal(int64_t units, int exponent, int fewest_decimals = 0);

}  // namespace reckon::causes
