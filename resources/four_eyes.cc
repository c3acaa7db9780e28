#include "resources/four_eyes.h"

#include <algorithm>

#include "config/console_config.h"
#include "store/users.h"

namespace reckon {

bool TakesTwoPeople(const Config& config, store::Connection& db, const OpenMoney& cleared, bool withdraws_evidence) {
  const bool over_limit = std::ranges::any_of(cleared.at_risk_minor, [&](const auto& money) {
    return money.second > config.console->write_off_limit.MinorUnits(money.first);
  });
  // Without users, whoever can do this can as well import records that clear the same differences.
  return over_limit && (withdraws_evidence || !store::AllUsers(db).empty());
}

}  // namespace reckon
