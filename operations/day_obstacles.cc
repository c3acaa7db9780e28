#include "operations/day_obstacles.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "resources/shared_banks.h"
#include "store/bank_rereading.h"
#include "store/bank_statements.h"
#include "store/closes.h"
#include "store/feed.h"
#include "store/open_differences.h"
#include "store/sealed_days.h"

namespace reckon::operations {
namespace {

using store::Connection;
using enum ObstacleCode;

template <class T>
std::string FirstFew(const std::vector<T>& items) {
  constexpr size_t kFew = 5;
  const auto few = std::span(items).first(std::min(kFew, items.size()));
  const std::string list = absl::StrJoin(few.begin(), few.end(), ", ");
  return items.size() > kFew ? fmt::format("{} and {} more", list, items.size() - kFew) : list;
}

}  // namespace

std::optional<Obstacle> LackOfResults(Connection& db, const store::Channel& channel, ReconDate date) {
  const auto batches = store::BatchesOfDays(db, channel, date, date);
  if (batches.empty()) return Obstacle{kDayNotRun, "it has not been run"};
  if (const store::Batch& latest = batches.back(); !latest.summed_up())
    return Obstacle{kRunUnfinished, fmt::format("its run {} is {}", latest.batch_no, Name(latest.state))};
  if (store::ReadSealedDays(db).LostRowsWithin(date, date)) return Obstacle{kDayPruned, "its rows were pruned"};
  return std::nullopt;
}

std::vector<Obstacle> ObstaclesInResults(Connection& db, const store::Channel& channel, ReconDate date) {
  std::vector<Obstacle> obstacles;
  // Without this, a day on which everything is still suspended would pass.
  if (!store::ReadFeedState(db, channel).CoverageOf(channel).Covers(SpanOf(date, channel.rules.zone)))
    obstacles.push_back({kRecordsIncomplete, "your records are not declared complete for it"});
  if (store::RecordsChangedSinceJudged(db, channel, date))
    obstacles.push_back({kRecordsChanged, "your records have changed since it was judged; run it again"});
  if (const auto urgent = store::IdsOfOpenDifferences(db, channel, date, Risk::kP0); !urgent.empty()) {
    const char* words = urgent.size() == 1 ? "a P0 difference is open: id " : "P0 differences are open: ids ";
    obstacles.push_back({kUrgentDifferences, words + FirstFew(urgent), std::ssize(urgent)});
  }
  return obstacles;
}

Obstacle LackOfAcceptance(const OpenMoney& open) {
  return {kNeedsAcceptance,
          fmt::format("it has {}, which is over the write-off limit, and no second person has accepted that",
                      open.Describe()),
          open.differences, open.at_risk_minor};
}

const BankConfig* BankOf(Resources& resources, const store::Channel& channel) {
  const auto& settlement = resources.config().Channel(channel.name).settlement;
  return settlement ? settlement->bank.get() : nullptr;
}

std::vector<Obstacle> ObstaclesAtBank(Resources& resources, Connection& db, const BankConfig& bank) {
  std::vector<Obstacle> obstacles;
  if (const auto problem = ProblemWithBank(resources, &bank))
    obstacles.push_back({kBankUnchecked, "its payouts are not checked, because " + *problem});
  if (store::AwaitsRereading(db, bank.name, bank.format->parser_version))
    obstacles.push_back({kBankUnchecked, "the bank's statements are yet to be read again; run `reckon settle`"});
  return obstacles;
}

Obstacle PayoutsNotJudged() {
  return {kPayoutsNotJudged, "the bank has not confirmed the day's payouts, until `reckon settle` has run"};
}

BankReach::BankReach(Connection& db, const BankConfig& bank) {
  for (const BankStatement& statement :
       store::BankStatementsOfDays(db, bank.name, ReconDate(1000, 1, 1), ReconDate(9999, 12, 31))) {
    const auto complete_to = statement.CompleteTo();
    if (!complete_to) continue;
    for (const Currency currency : {statement.currency, Currency()}) {
      ReconDate& last = last_days_.try_emplace(currency, *complete_to).first->second;
      last = std::max(last, *complete_to);
    }
  }
}

std::optional<ReconDate> BankReach::Of(Currency currency) const {
  const auto found = last_days_.find(last_days_.contains(currency) ? currency : Currency());
  return found != last_days_.end() ? std::optional(found->second) : std::nullopt;
}

void Unconfirmed::AddDay(Connection& db, const store::Channel& channel, ReconDate date) {
  for (const store::StoredPayout& payout : store::PayoutsOfDay(db, channel, date)) {
    if (payout.state == PayoutState::kReceived || (payout.diff_status && !IsOpen(*payout.diff_status))) continue;
    if (std::ranges::count(payouts, payout.id, &store::StoredPayout::id) == 0) payouts.push_back(payout);
  }
  for (const store::HeldMoney& money : store::HeldMoneyOfDay(db, channel, date)) {
    const auto is_same = [&](const auto& known) {
      return known.batch == money.batch && known.currency == money.currency;
    };
    if (money.amount_minor >= 0 && !money.decided() && std::ranges::none_of(held, is_same)) held.push_back(money);
  }
}

void Unconfirmed::DropInTransit(const BankReach& reach, ReconDate month_end) {
  DropNotDue(reach, month_end, [&](Currency currency) { return reach.Of(currency) >= month_end; });
}

// A payout that is still awaited although the bank's files reach its due day was paid before they begin.
void Unconfirmed::DropNotDue(const BankReach& reach, ReconDate month_end, const std::function<bool(Currency)>& drops) {
  std::erase_if(payouts, [&](const store::StoredPayout& payout) {
    return payout.state == PayoutState::kAwaited && payout.due_on > reach.Of(payout.currency) && drops(payout.currency);
  });
  std::erase_if(held, [&](const store::HeldMoney& money) {
    return !money.diff_id && money.holding.due_on > month_end && drops(money.currency);
  });
}

std::string Unconfirmed::Sentence() const {
  std::vector<std::string> names = Pluck(payouts, [](const store::StoredPayout& payout) {
    return fmt::format("payout {} of {} ({})", payout.id, FormatMoney(payout.amount_minor, payout.currency),
                       Name(payout.state));
  });
  for (const store::HeldMoney& money : held)
    names.push_back(FormatMoney(money.amount_minor, money.currency) + " that is still held at the channel");
  return "the bank has not confirmed " + FirstFew(names);
}

}  // namespace reckon::operations
