#pragma once

#include <optional>
#include <string>
#include <vector>

#include "domain/completeness.h"
#include "domain/rounding.h"

namespace reckon {

// What a refund gives back of its payment's fee.
enum class FeeOnRefund : uint8_t { kKept, kPercentage, kWhole };
constexpr auto NamesOf(FeeOnRefund) { return Names("kept", "percentage", "whole"); }

// Percentages and amounts are in units of 10^-kSettingExponent. Amounts are in the currency of the fee.
struct FeeRate {
  Kind kind = Kind::kPayment;
  // Left out, these two suit any.
  std::string method;
  std::optional<Currency> currency;
  // The first and the last day on which it applies.
  std::optional<ReconDate> from;
  std::optional<ReconDate> until;

  int64_t percent = 0;
  int64_t fixed = 0;
  int64_t minimum = 0;
  std::optional<int64_t> cap;
  Rounding rounding = Rounding::kHalfUp;
  FeeOnRefund on_refund = FeeOnRefund::kKept;

  int64_t FeeOn(int64_t amount_minor, Currency fee_currency) const;
};

class FeeSchedule {
 public:
  // Throws UsageError if two rates would suit a record equally well.
  FeeSchedule(std::vector<FeeRate> rates, int64_t tolerance_minor);

  int64_t tolerance_minor() const { return tolerance_minor_; }
  // What the statement's record should have cost. Empty if no rate suits it.
  std::optional<int64_t> ExpectedFee(const RecordView& billed, std::string_view method, ReconDate date) const;
  // All that bears on records up to that day, so that a rate for later days leaves it as it is.
  std::string TextUpTo(ReconDate last) const;

 private:
  const FeeRate* Find(Kind kind, std::string_view method, Currency currency, ReconDate date) const;

  // The most specific first, and then the latest.
  std::vector<FeeRate> rates_;
  int64_t tolerance_minor_;
};

// The currency of a record's fee, tax and net.
inline Currency FeeCurrencyOf(const RecordFigures& record) {
  return record.settlement_currency.value_or(record.currency);
}

// What the record's net should be, if it is something else by more than rounding explains.
std::optional<int64_t> CorrectedNet(const RecordFigures& billed);

// The part of the rules by which a statement of that day has its fees and nets judged.
std::string DescribeFeeRules(const MatchRules& rules, ReconDate date);

}  // namespace reckon
