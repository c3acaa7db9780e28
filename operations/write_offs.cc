#include "operations/write_offs.h"

#include <fmt/core.h>

#include "config/console_config.h"
#include "operations/signed_in.h"
#include "store/write_offs.h"

namespace reckon::operations {
namespace {

using store::Allowance;

// Not the calendar day, at whose end the limit could be used twice within a minute.
constexpr auto kCountedFor = std::chrono::hours(24);

std::optional<std::string> WhyOverLimit(const Config& config, store::Connection& db, const Caller& caller,
                                        Allowance allowance, const Amounts& amounts_minor) {
  if (amounts_minor.empty()) return std::nullopt;
  Amounts earlier_minor = store::UsedWithin(db, caller.name, allowance, kCountedFor);
  for (const auto& [currency, minor] : amounts_minor) {
    const int64_t limit_minor = config.console->write_off_limit.MinorUnits(currency);
    if (minor == 0 || CheckedAdd(earlier_minor[currency], minor) <= limit_minor) continue;
    const std::string besides =
        earlier_minor[currency] == 0
            ? ""
            : fmt::format(", with the {} that {} has {} in the last 24 hours,",
                          FormatMoney(earlier_minor[currency], currency), caller.name, Name(allowance));
    return fmt::format("{}{} is over the write-off limit of {}", FormatMoney(minor, currency), besides,
                       FormatMoney(limit_minor, currency));
  }
  return std::nullopt;
}

std::optional<std::string> WhyOverLimit(const Config& config, store::Connection& db, const Caller& caller,
                                        const Amounts& amounts_minor, const Amounts& matched_minor) {
  const auto why = WhyOverLimit(config, db, caller, Allowance::kWrittenOff, amounts_minor);
  return why ? why : WhyOverLimit(config, db, caller, Allowance::kMatched, matched_minor);
}

}  // namespace

bool MayWriteOffAlone(const Config& config, store::Connection& db, const Caller& caller, const Amounts& amounts_minor,
                      const Amounts& matched_minor) {
  return !WhyOverLimit(config, db, caller, amounts_minor, matched_minor);
}

bool TryWriteOffAlone(const Config& config, store::Connection& db, const Caller& caller, const Amounts& amounts_minor,
                      const Amounts& matched_minor) {
  store::LockAllowances(db, caller.name);
  if (const auto why = WhyOverLimit(config, db, caller, amounts_minor, matched_minor)) {
    if (!caller.signed_in) throw Unauthenticated(fmt::format("{}, and {}", *why, kProveWhoYouAre));
    return false;
  }
  store::UseAllowance(db, caller.name, Allowance::kWrittenOff, amounts_minor);
  store::UseAllowance(db, caller.name, Allowance::kMatched, matched_minor);
  return true;
}

}  // namespace reckon::operations
