#include "operations/month_state.h"

#include <fmt/format.h>

#include "adapters/files/digest.h"
#include "config/books_config.h"
#include "config/ledger_config.h"
#include "domain/books/roll_forward.h"
#include "resources/books.h"
#include "resources/shared_banks.h"
#include "store/books/postings.h"
#include "store/closes.h"
#include "store/rebuilds.h"
#include "store/stored_channels.h"

namespace reckon::operations {
namespace {

using store::MonthState;

void AddLedger(store::Connection& db, const store::Channel& channel, const books::LedgerRules& rules, ReconDate last,
               Digest& digest) {
  for (const auto& [currency, minor] : rules.opening_balance) digest.Update(FormatMoney(minor, currency));
  store::ReadSnapshot(db, [&] {
    const auto covered = store::CountingImports(db, channel, {rules.from, last});
    for (const books::LedgerBalance& stated : store::ReadStatedBalances(db, channel, covered))
      digest.Update(
          fmt::format("{} opens {}\n", FormatDate(stated.date), FormatMoney(stated.amount_minor, stated.currency)));
    store::ForEachPostedAmount(db, covered, [&](ReconDate date, Currency currency, int64_t minor) {
      digest.Update(fmt::format("{} {}\n", FormatDate(date), FormatMoney(minor, currency)));
    });
  });
}

}  // namespace

std::vector<ReconDate> DaysOfMonth(const store::Channel& channel, Month month) {
  std::vector<ReconDate> days;
  for (ReconDate day = std::max(ReconDate(month), channel.rules.start_date); day <= LastDayOf(month); ++day)
    days.push_back(day);
  return days;
}

std::string FiguresKeyOf(Resources& resources, const store::Channel& channel, Month month) {
  Digest digest(DigestKind::kSha256);
  const books::ChannelBooks books = ReadBooks(resources, channel, FollowedRows::kOfPayouts);
  const books::RollForward rolled = books::RollBalancesForward(books, ReconDate(month), LastDayOf(month));
  for (const auto& conversion : rolled.conversions)
    digest.Update(FormatMoney(conversion.gain_minor.value_or(0), conversion.to));
  for (const auto& balance : rolled.balances) {
    digest.Update(fmt::format("{} {} {}\n", balance.currency.code(), balance.opening_minor,
                              fmt::join(balance.movements.minor, " ")));
  }
  const LedgerConfig* ledger = FindLedger(resources.config().Channel(channel.name));
  if (ledger != nullptr && ledger->rules.from <= LastDayOf(month))
    AddLedger(*resources.pool().Get(), channel, ledger->rules, LastDayOf(month), digest);
  return digest.FinishHex();
}

bool HasChanged(Resources& resources, store::Connection& db, const store::MonthClose& close,
                const store::Channel& channel) {
  const auto& [figures_key, month_before_id] = close.channels.at(channel.id);
  if (month_before_id && store::MonthCloseWithId(db, *month_before_id).value().state != MonthState::kClosed)
    return true;
  for (const store::Close& day : store::FindCloses(db, channel, ReconDate(close.month), LastDayOf(close.month))) {
    if (store::StateOf(db, channel, day) == store::CloseState::kChanged) return true;
  }
  return FiguresKeyOf(resources, channel, close.month) != figures_key;
}

std::optional<store::MonthClose> StandingMonthClose(Resources& resources, store::Connection& db,
                                                    const store::Channel& channel, Month month) {
  for (const store::MonthClose& close : store::FindMonthCloses(db, {month, channel.id})) {
    if (close.state == MonthState::kClosed && !HasChanged(resources, db, close, channel)) return close;
  }
  return std::nullopt;
}

std::vector<std::string> ChannelNamesOf(store::Connection& db, const store::MonthClose& close) {
  return Distinct(
      Pluck(close.channels, [&](const auto& entry) { return store::ReadStoredChannel(db, entry.first).name; }));
}

std::string SettingsKeyOf(Resources& resources, const std::string& channel) {
  return resources.ProblemWith(channel) ? "" : resources.config().Channel(channel).books->fingerprint;
}

void JudgeMoneyAgain(Resources& resources, const std::vector<std::string>& channels,
                     const std::function<void()>& keep_going) {
  std::set<std::string> settled;
  for (const std::string& name : channels) {
    if (resources.ProblemWith(name) || store::HoldOfRebuild(*resources.pool().Get(), resources.Channel(name))) continue;
    const auto& settlement = resources.config().Channel(name).settlement;
    if (settlement && !ProblemWithBank(resources, settlement->bank.get())) {
      const store::Settling settling = SettlingOf(resources, resources.Channel(name));
      if (settled.insert(settling.LockName()).second)
        store::RunSettlement(resources.pool(), settling, resources.files().ScratchFolder(), keep_going);
    }
    CheckBooks(resources, resources.Channel(name), keep_going);
  }
}

}  // namespace reckon::operations
