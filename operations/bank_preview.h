#pragma once

#include "engine/judgements.h"
#include "operations/bank_statements.h"
#include "operations/previews.h"
#include "store/payouts.h"

namespace reckon::operations {

// Both amounts are positive.
struct MoneyMoved {
  Tally in;
  Tally out;
};

struct PayoutChange {
  std::string channel;
  // As it would be.
  store::StoredPayout payout;
  PayoutState state_now = PayoutState::kAwaited;
};

struct BankPreview {
  // Its import_id is 0 unless the file repeats that import.
  store::BankImportResult result;
  // In the order of `result.outcomes`.
  std::vector<BankStatement> statements;
  // All that the file has, new or not.
  std::map<std::pair<ReconDate, Currency>, MoneyMoved> entries;
  // Those whose state would change.
  std::vector<PayoutChange> payouts;
  engine::JudgementCounts judged;
  // Of all the bank's channels.
  DifferencesByDay differences;
};

// What ImportBankFile and the judging after it would do. It throws what that would, and stores nothing.
BankPreview PreviewBankFile(Resources& resources, const std::string& bank, const std::filesystem::path& file,
                            std::string_view actor, const std::function<void()>& keep_going,
                            std::optional<CoveredDays> covers = std::nullopt,
                            const std::optional<FileLabel>& label = std::nullopt);

}  // namespace reckon::operations
