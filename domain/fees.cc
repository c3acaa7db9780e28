#include "domain/fees.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "domain/errors.h"

namespace reckon {
namespace {

auto Precedence(const FeeRate& rate) { return std::tie(rate.kind, rate.method, rate.currency, rate.from); }

// The amount in the currency of the fee, at the stated rate. Money in is positive.
std::optional<int64_t> GrossAtStatedRate(const RecordFigures& record) {
  if (!record.exchange_rate) {
    return record.settlement_currency ? std::nullopt : std::optional(record.signed_amount_minor());
  }
  const int shift = kRateExponent + record.currency.exponent() - FeeCurrencyOf(record).exponent();
  return Scale(record.signed_amount_minor(), *record.exchange_rate, PowerOfTen(shift));
}

int64_t ChargesOf(const RecordFigures& record) {
  return CheckedAdd(record.fee_minor.value_or(0), record.tax_minor.value_or(0));
}

// What a percentage is taken of: the amount in the currency of the fee.
std::optional<int64_t> FeeBaseOf(const RecordFigures& record) {
  if (!record.settlement_currency) return record.amount_minor;
  auto gross = GrossAtStatedRate(record);
  if (!gross && record.net_minor) gross = CheckedAdd(*record.net_minor, ChargesOf(record));
  return gross ? std::optional(*gross * DirectionOf(record.kind)) : std::nullopt;
}

}  // namespace

int64_t FeeRate::FeeOn(int64_t amount_minor, Currency fee_currency) const {
  const int64_t share = PercentOf(amount_minor, percent, rounding);
  // The part of a payment that was not captured takes back its share, and nothing else.
  if (amount_minor < 0) return share;
  const auto minor = [&](int64_t setting) { return SettingInMinorUnits(setting, fee_currency); };
  const int64_t fee = std::max(CheckedAdd(share, minor(fixed)), minor(minimum));
  return cap ? std::min(fee, minor(*cap)) : fee;
}

FeeSchedule::FeeSchedule(std::vector<FeeRate> rates, int64_t tolerance_minor)
    : rates_(std::move(rates)), tolerance_minor_(tolerance_minor) {
  std::ranges::sort(rates_, std::greater(), Precedence);
  if (const auto twin = std::ranges::adjacent_find(rates_, {}, Precedence); twin != rates_.end()) {
    throw UsageError(fmt::format("two rates for {} have the same method, currency and first day", Name(twin->kind)));
  }
}

const FeeRate* FeeSchedule::Find(Kind kind, std::string_view method, Currency currency, ReconDate date) const {
  const auto found = std::ranges::find_if(rates_, [&](const FeeRate& rate) {
    return rate.kind == kind && (rate.method.empty() || rate.method == method) &&
           rate.currency.value_or(currency) == currency && rate.from.value_or(date) <= date &&
           date <= rate.until.value_or(date);
  });
  return found != rates_.end() ? &*found : nullptr;
}

std::optional<int64_t> FeeSchedule::ExpectedFee(const RecordView& billed, std::string_view method,
                                                ReconDate date) const {
  const auto base = FeeBaseOf(billed);
  if (!base) return std::nullopt;
  const Currency currency = FeeCurrencyOf(billed);
  const FeeRate* own = Find(billed.kind, method, currency, date);
  const FeeRate* paid = billed.kind == Kind::kRefund ? Find(Kind::kPayment, method, currency, date) : nullptr;
  if (own == nullptr && paid == nullptr) return std::nullopt;

  const int64_t charged = own != nullptr ? own->FeeOn(*base, currency) : 0;
  if (paid == nullptr || paid->on_refund == FeeOnRefund::kKept) return charged;
  const int64_t whole = paid->FeeOn(*base, currency);
  const int64_t share = std::min(whole, PercentOf(*base, paid->percent, paid->rounding));
  return CheckedAdd(charged, -(paid->on_refund == FeeOnRefund::kWhole ? whole : share));
}

std::string FeeSchedule::TextUpTo(ReconDate last) const {
  const auto decimal = [](int64_t setting) { return FormatDecimal(setting, kSettingExponent); };
  std::string text = fmt::format("tolerance_minor={}", tolerance_minor_);
  for (const FeeRate& r : rates_) {
    if (r.from > last) continue;
    text += fmt::format(" [{} \"{}\" {} {}..{} {}%+{} minimum={} cap={} {} on_refund={}]", Name(r.kind),
                        absl::CHexEscape(r.method), r.currency ? r.currency->code() : "any",
                        r.from ? FormatDate(*r.from) : "", r.until.value_or(last) < last ? FormatDate(*r.until) : "",
                        decimal(r.percent), decimal(r.fixed), decimal(r.minimum), r.cap ? decimal(*r.cap) : "none",
                        Name(r.rounding), Name(r.on_refund));
  }
  return text;
}

std::optional<int64_t> CorrectedNet(const RecordFigures& billed) {
  if (!billed.net_minor || !billed.fee_minor || !billed.settled()) return std::nullopt;
  const auto gross = GrossAtStatedRate(billed);
  if (!gross) return std::nullopt;
  const int64_t expected = CheckedAdd(*gross, -ChargesOf(billed));
  // The channel may round a conversion either way.
  const int64_t slack = billed.settlement_currency ? 1 : 0;
  return std::abs(CheckedAdd(expected, -*billed.net_minor)) > slack ? std::optional(expected) : std::nullopt;
}

std::string DescribeFeeRules(const MatchRules& rules, ReconDate date) {
  const ReconDate last = DateOf(SpanOf(date, rules.zone).end + rules.cutoff_window - Duration(1), rules.zone);
  return fmt::format("check_net={}{} fees=({})", rules.check_net, rules.payers_choose_references ? " bank_account" : "",
                     rules.fees ? rules.fees->TextUpTo(last) : "");
}

}  // namespace reckon
