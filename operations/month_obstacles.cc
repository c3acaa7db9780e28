#include "operations/month_obstacles.h"

#include <fmt/core.h>

#include "config/ledger_config.h"
#include "domain/sums.h"
#include "operations/acceptances.h"
#include "operations/day_obstacles.h"
#include "operations/month_state.h"
#include "store/activity_journals.h"
#include "store/books/postings.h"
#include "store/closes.h"
#include "store/rebuilds.h"
#include "store/summary.h"

namespace reckon::operations {
namespace {

using enum ObstacleCode;

class ChannelSurvey {
 public:
  ChannelSurvey(Resources& resources, const store::Channel& channel, Month month)
      : resources_(resources), db_(resources.pool().Get()), channel_(channel), month_(month), last_(LastDayOf(month)) {}

  std::vector<Obstacle> Run() && {
    if (const auto hold = store::HoldOfRebuild(*db_, channel_)) return {{kChannelUnusable, *hold}};
    if (DateOf(store::Now(*db_), channel_.rules.zone) <= last_)
      Add({kMonthNotOver, "the month is not over"}, last_, last_);
    CheckMonthBefore();
    for (const ReconDate day : DaysOfMonth(channel_, month_)) CheckDay(day);
    CheckBank();
    CheckDifferences(DiffType::kBalanceMismatch, kBalanceDifferences, "the balance at the channel");
    CheckDifferences(DiffType::kLedgerMismatch, kLedgerDifferences, "the ledger");
    CheckLedger();
    if (const int64_t count = store::CountUnpublishedActivity(*db_, channel_, ReconDate(month_), last_); count > 0)
      found_.push_back(
          {kJournalsUnpublished, fmt::format("{} journals of its activity are not published", count), count});
    return std::move(found_);
  }

 private:
  void Add(Obstacle obstacle, ReconDate from, ReconDate to) {
    obstacle.from = from;
    obstacle.to = to;
    found_.push_back(std::move(obstacle));
  }

  // One that counts nothing else counts its days, and goes on from the day before where it can.
  void AddOfDay(Obstacle obstacle, ReconDate day) {
    if (obstacle.count == 0) {
      const auto before = std::ranges::find_if(found_, [&](const Obstacle& known) {
        return known.code == obstacle.code && known.to == day - 1 && known.detail == obstacle.detail;
      });
      if (before != found_.end()) {
        before->to = day;
        ++before->count;
        return;
      }
      obstacle.count = 1;
    }
    Add(std::move(obstacle), day, day);
  }

  void CheckMonthBefore() {
    const auto closes = store::FindMonthCloses(*db_, {.channel_id = channel_.id, .only_signed = true});
    const Month before = month_ - 1;
    if (closes.empty() || closes.back().month > before || StandingMonthClose(resources_, *db_, channel_, before))
      return;
    Add({kMonthBeforeNotClosed, "the month before is not closed, or has changed since; close it first"},
        ReconDate(before), LastDayOf(before));
  }

  void CheckDay(ReconDate day) {
    if (const auto close = store::StandingClose(*db_, channel_, day)) {
      if (store::StateOf(*db_, channel_, *close) == store::CloseState::kChanged)
        AddOfDay({kDayChanged, "it has changed since it was closed; `reckon reopen` it"}, day);
    } else if (const auto lack = LackOfResults(*db_, channel_, day)) {
      return AddOfDay(*lack, day);
    } else {
      for (const Obstacle& obstacle : ObstaclesInResults(*db_, channel_, day)) AddOfDay(obstacle, day);
      const OpenOnDay open = ReadOpenOnDay(resources_, *db_, channel_, day);
      if (open.needs_acceptance()) AddOfDay(LackOfAcceptance(open.money), day);
    }
    if (bank_ == nullptr) return;
    store::AwaitsSettlementRun(*db_, channel_, day) ? AddOfDay(PayoutsNotJudged(), day)
                                                    : unconfirmed_.AddDay(*db_, channel_, day);
  }

  void CheckBank() {
    if (bank_ == nullptr) return;
    std::ranges::move(ObstaclesAtBank(resources_, *db_, *bank_), std::back_inserter(found_));
    const BankReach reach(*db_, *bank_);
    const ReconDate first = std::max(ReconDate(month_), channel_.rules.start_date);
    ReconDate first_lacking = last_ + 1;
    unconfirmed_.DropNotDue(reach, last_, [&](Currency currency) {
      first_lacking = std::min(first_lacking, reach.Of(currency).value_or(first - 1) + 1);
      return true;
    });
    if (first_lacking <= last_) {
      Add({kBankFilesShort, "money is on its way to the bank, and no file of the bank covers it",
           last_ - first_lacking + 1},
          first_lacking, last_);
    }
    if (const auto& payouts = unconfirmed_.payouts; !payouts.empty()) {
      found_.push_back({kPayoutsUnconfirmed, Unconfirmed{.payouts = payouts}.Sentence(), std::ssize(payouts)});
      for (const auto& payout : payouts) AddTo(found_.back().amounts_minor[payout.currency], payout.amount_minor);
    }
    if (const auto& held = unconfirmed_.held; !held.empty()) {
      found_.push_back({kHeldMoneyOverdue, Unconfirmed{.held = held}.Sentence(), std::ssize(held)});
      for (const auto& money : held) AddTo(found_.back().amounts_minor[money.currency], money.amount_minor);
    }
  }

  // These put the month's own figures in doubt, however small or old they are.
  void CheckDifferences(DiffType type, ObstacleCode code, std::string_view about) {
    OpenMoney open;
    for (const auto& total : store::ReadDifferenceTotals(*db_, channel_, channel_.rules.start_date, last_)) {
      if (total.type == type && IsOpen(total.status))
        open += {total.tally.count, {{total.currency, total.tally.amount_minor}}};
    }
    if (open.differences > 0)
      found_.push_back({code, fmt::format("{} has {}", about, open.Describe()), open.differences, open.at_risk_minor});
  }

  void CheckLedger() {
    const LedgerConfig* ledger = FindLedger(resources_.config().Channel(channel_.name));
    if (ledger == nullptr) return;
    const auto covered = store::CountingImports(*db_, channel_, {ledger->rules.from, last_});
    for (ReconDate day = ledger->rules.from; day <= last_; ++day) {
      if (!covered.contains(day)) AddOfDay({kLedgerIncomplete, "no file of the ledger covers it"}, day);
    }
  }

  Resources& resources_;
  const store::Pool::Lease db_;
  const store::Channel& channel_;
  const Month month_;
  const ReconDate last_;
  const BankConfig* const bank_ = BankOf(resources_, channel_);
  Unconfirmed unconfirmed_;
  std::vector<Obstacle> found_;
};

}  // namespace

std::vector<Obstacle> ObstaclesOfMonth(Resources& resources, Month month, const std::vector<std::string>& channels) {
  std::vector<Obstacle> all;
  for (const std::string& name : channels) {
    const auto problem = resources.ProblemWith(name);
    for (Obstacle& obstacle : problem ? std::vector<Obstacle>{{kChannelUnusable, *problem}}
                                      : ChannelSurvey(resources, resources.Channel(name), month).Run()) {
      obstacle.channel = name;
      all.push_back(std::move(obstacle));
    }
  }
  return all;
}

}  // namespace reckon::operations
