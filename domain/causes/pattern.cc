#include "domain/causes/pattern.h"

#include <fmt/args.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <charconv>

#include "domain/money.h"

namespace reckon::causes {
namespace {

constexpr int kKeyDigits = 12;

std::string_view WordsOf(const Pattern& pattern) {
  switch (pattern.code) {
    case Code::kFeeRate:
      return pattern.values.contains("method") ? "{count} fees for {method} are {theirs} instead of {ours}"
                                               : "{count} fees are {theirs} instead of {ours}";
    case Code::kFeeRounding: return "{count} fees of {rate} are rounded in another way";
    case Code::kNetBooked: return "your amounts are the statement's less its fee";
    case Code::kFeeAdded: return "your amounts are the statement's plus its fee";
    case Code::kOurMultiple: return "your amounts are {factor} times the statement's";
    case Code::kTheirMultiple: return "the statement's amounts are {factor} times yours";
    case Code::kOursHigher: return "your amounts are {amount} more than the statement's";
    case Code::kOursLower: return "your amounts are {amount} less than the statement's";
    case Code::kStatusPair: return "your records say {ours} where the statement says {theirs}";
    case Code::kCurrencyPair: return "your records are in {ours} where the statement is in {theirs}";
    case Code::kAccountPair: return "your records name the account {ours} where the statement names {theirs}";
    case Code::kOursRepeated: return "your records have each of these {times} times";
    case Code::kTheirsRepeated: return "the statement has each of these {times} times";
    case Code::kReferenceCase: return "references differ only in upper and lower case";
    case Code::kReferencePrefix: return R"(your references begin with "{ours}" instead of "{theirs}")";
    case Code::kReferenceSuffix: return R"(your references end in "{ours}" instead of "{theirs}")";
    case Code::kOursLater:
      return pattern.values.at("hours") == "1" ? "times are 1 hour apart: yours are later"
                                               : "times are {hours} hours apart: yours are later";
    case Code::kOursEarlier:
      return pattern.values.at("hours") == "1" ? "times are 1 hour apart: yours are earlier"
                                               : "times are {hours} hours apart: yours are earlier";
    case Code::kNoRecords: return "no paid records of yours from {from} to {to} on {date}";
    case Code::kNoRows: return "no paid rows of the statement from {from} to {to} on {date}";
    case Code::kFewRecords: return "few paid records of yours ({paid}) from {from} to {to} on {date}";
    case Code::kFewRows: return "few paid rows of the statement ({paid}) from {from} to {to} on {date}";
    case Code::kParty: return "{count} {type} are with {party}";
    default: return "{count} {type}, grouped by type alone";
  }
}

}  // namespace

uint64_t Pattern::Key() const {
  const auto mix = [](uint64_t hash, std::string_view text) {
    return XXH3_64bits_withSeed(text.data(), text.size(), hash);
  };
  uint64_t hash = mix(0, Name(code));
  for (const auto& [name, value] : values) hash = mix(mix(hash, name), value);
  return std::max<uint64_t>(hash >> (64 - 4 * kKeyDigits), 1);
}

std::string Pattern::Sentence(int64_t count) const {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  arguments.push_back(fmt::arg("count", count));
  for (const auto& [name, value] : values) arguments.push_back(fmt::arg(name.c_str(), value));
  return fmt::vformat(WordsOf(*this), arguments);
}

std::string FormatKey(uint64_t key) { return fmt::format("{:0{}x}", key, kKeyDigits); }

std::optional<uint64_t> ParseKey(std::string_view text) {
  uint64_t key = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), key, 16);
  if (text.size() != kKeyDigits || read.ptr != text.data() + text.size()) return std::nullopt;
  return key;
}

std::string ShortDecimal(int64_t units, int exponent, int fewest_decimals) {
  for (; exponent > fewest_decimals && units % 10 == 0; --exponent) units /= 10;
  return FormatDecimal(units, exponent);
}

}  // namespace reckon::causes
