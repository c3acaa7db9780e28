#include "engine/confirmed_payouts.h"

#include <fmt/core.h>

#include <map>

namespace reckon::engine {
namespace {

// Where an entry has no reference at all, its row has one made of its account, day and place.
bool HasItsReferences(const RecordView& row, const ConfirmedPayout& entry) {
  if (!entry.bank_ref.empty()) return row.channel_ref == entry.bank_ref;
  if (!entry.customer_ref.empty()) return row.merchant_ref == entry.customer_ref;
  return row.merchant_ref.empty() &&
         row.channel_ref.find(fmt::format("/{}/", FormatDate(entry.booked_on))) != std::string_view::npos;
}

}  // namespace

void SetPayoutsAside(const RecordPool& pool, std::span<const ConfirmedPayout> payouts, absl::TimeZone zone,
                     std::vector<RuleMatch>& matches) {
  if (payouts.empty()) return;
  std::multimap<std::pair<int64_t, ReconDate>, size_t> by_money;
  for (size_t i = 0; i < payouts.size(); ++i)
    by_money.emplace(std::pair(payouts[i].signed_minor, payouts[i].booked_on), i);
  std::vector<bool> matched(pool.size());
  for (const RuleMatch& match : matches) {
    for (const RecordPool::Index member : match.members) matched[member] = true;
  }

  std::vector<std::vector<RecordPool::Index>> rows_of(payouts.size());
  for (RecordPool::Index index = 0; index < pool.size(); ++index) {
    const RecordView row = pool[index];
    if (matched[index] || row.side != Side::kChannel) continue;
    const std::pair money(row.net_minor.value_or(row.signed_amount_minor()), DateOf(row.occurred_at, zone));
    for (auto [at, end] = by_money.equal_range(money); at != end; ++at) {
      const ConfirmedPayout& entry = payouts[at->second];
      if (entry.currency == row.currency && HasItsReferences(row, entry)) rows_of[at->second].push_back(index);
    }
  }
  // Each entry accounts for one row, even where several look alike.
  for (size_t i = 0; i < payouts.size(); ++i) {
    std::erase_if(rows_of[i], [&](RecordPool::Index index) { return matched[index]; });
    if (rows_of[i].empty()) continue;
    const auto row = std::ranges::min(rows_of[i], {}, [&](RecordPool::Index index) { return IdentityOf(pool[index]); });
    matched[row] = true;
    matches.push_back({kPayoutRuleName, {row}, "it is a confirmed payout of " + payouts[i].paid_by_channel});
  }
}

}  // namespace reckon::engine
