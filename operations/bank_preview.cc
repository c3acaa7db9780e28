#include "operations/bank_preview.h"

#include "engine/delivery.h"
#include "intake/bank_file.h"
#include "intake/local_files.h"
#include "resources/shared_banks.h"
#include "store/trial.h"

namespace reckon::operations {
namespace {

using store::Connection;

void SumEntries(const BookedStatement& read, BankPreview& preview) {
  for (const BankBooking& booking : read.bookings) {
    for (const BankLine& entry : booking.parts.empty() ? std::span(&booking.whole, 1) : std::span(booking.parts)) {
      MoneyMoved& moved = preview.entries[{entry.day, entry.currency}];
      (entry.signed_minor < 0 ? moved.out : moved.in) += Tally{1, std::abs(entry.signed_minor)};
    }
  }
}

std::vector<store::DifferenceTotal> DifferencesOf(Connection& db, const store::Settling& settling) {
  std::vector<store::DifferenceTotal> totals;
  for (const auto& member : settling.channels) {
    std::ranges::copy(store::ReadDifferenceTotals(db, *member.channel, engine::kFirstRecordDay, engine::kLastRecordDay),
                      std::back_inserter(totals));
  }
  return totals;
}

// Each with its present state as both.
std::vector<PayoutChange> PayoutsOf(Connection& db, const store::Settling& settling) {
  std::vector<PayoutChange> payouts;
  for (const auto& member : settling.channels) {
    for (const store::StoredPayout& payout : store::FindPayouts(db, {.channel_ids = {member.channel->id}}))
      payouts.push_back({member.channel->name, payout, payout.state});
  }
  return payouts;
}

std::vector<PayoutChange> ChangedPayouts(const std::vector<PayoutChange>& now, std::vector<PayoutChange> after) {
  std::map<int64_t, PayoutState> states;
  for (const PayoutChange& p : now) states[p.payout.id] = p.payout.state;
  for (PayoutChange& p : after) {
    if (states.contains(p.payout.id)) p.state_now = states.at(p.payout.id);
  }
  std::erase_if(after, [](const PayoutChange& p) { return p.state_now == p.payout.state; });
  return after;
}

}  // namespace

BankPreview PreviewBankFile(Resources& resources, const std::string& bank, const std::filesystem::path& file,
                            std::string_view actor, const std::function<void()>& keep_going,
                            std::optional<CoveredDays> covers, const std::optional<FileLabel>& label) {
  const BankConfig& config = UsableBank(resources, bank);
  ScratchStore scratch(resources.files());
  const SourceFile source = PutLocalFile(scratch.files(), file, label);
  const BankFile whole = ReadStoredBankFile(scratch.files(), config, source, keep_going, covers);
  BankPreview preview{.statements = Pluck(whole.statements, &BookedStatement::statement)};
  for (const BookedStatement& read : whole.statements) SumEntries(read, preview);

  const store::Settling settling = SettlingOf(resources, resources.Channel(config.channels.front()));
  const auto db = resources.pool().Get();
  const auto judge = [&] {
    return store::JudgePayouts(*db, resources.pool(), settling, resources.files().ScratchFolder(), keep_going);
  };
  const store::NamedLock settling_lock(*db, settling.LockName(), keep_going);
  const store::NamedLock bank_lock(*db, store::BankLockName(bank), keep_going);
  store::TryAndRollBack(*db, [&] {
    ReadBankFilesAgain(*db, resources.files(), config, keep_going);
    // Time alone changes payouts, and that must not be put down to the file.
    judge();
    const auto payouts_now = PayoutsOf(*db, settling);
    const auto differences_now = DifferencesOf(*db, settling);
    preview.result = StoreBankFile(*db, config, source, whole, actor);
    preview.judged = judge();
    preview.payouts = ChangedPayouts(payouts_now, PayoutsOf(*db, settling));
    preview.differences = CompareOpenDifferences({differences_now, DifferencesOf(*db, settling)});
  });
  if (!preview.result.repeated) preview.result.import_id = 0;
  return preview;
}

}  // namespace reckon::operations
