#include "domain/kept_payments.h"

#include <algorithm>
#include <set>

namespace reckon::kept {
namespace {

using References = std::vector<std::string_view>;

bool Overlap(const References& a, const References& b) { return std::ranges::find_first_of(a, b) != a.end(); }

void SortByTime(Trades& trades) {
  std::ranges::sort(trades, {}, [](const Trade* trade) {
    const Record& r = trade->lead();
    return std::tie(r.occurred_at, trade->rules->channel, r.merchant_ref, r.channel_ref, r.amount_minor);
  });
}

bool MayReturn(const Trade& back, const Trade& payment) {
  // A day earlier, since two channels may cut their days in different zones.
  if (back.lead().date < payment.lead().date - 1 || !MayHaveOneTenant(back, payment)) return false;
  return Overlap(back.Names(), back.rules == payment.rules ? payment.Names() : References{payment.order()});
}

}  // namespace

bool IsSettled(const std::optional<Record>& record) { return record && record->settled(); }

bool IsReturn(Kind kind) {
  return kind == Kind::kRefund || kind == Kind::kChargeback || kind == Kind::kPaymentReversal;
}

std::string_view TenantOf(const Trade& trade) {
  return trade.booked && !trade.booked->tenant.empty() ? trade.booked->tenant : trade.rules->tenant;
}

// Without a record of ours, only its channel tells.
bool MayHaveOneTenant(const Trade& a, const Trade& b) {
  return TenantOf(a) == TenantOf(b) || ((!a.booked || !b.booked) && a.rules->tenant == b.rules->tenant);
}

Identity IdentityOf(const Trade& payment) {
  const Record& row = payment.lead();
  return row.channel_ref.empty() ? Identity({}, row.merchant_ref, row.occurred_at) : Identity(row.channel_ref, {}, {});
}

std::vector<Payment> DistinctPayments(Trades trades) {
  SortByTime(trades);
  std::set<Identity> seen;
  std::vector<Payment> payments;
  for (const Trade* trade : trades) {
    if (IsSettled(trade->billed) && trade->billed->amount_minor > 0 && seen.insert(IdentityOf(*trade)).second)
      payments.push_back({trade, trade->billed->amount_minor});
  }
  return payments;
}

std::vector<std::pair<const Trade*, int64_t>> StandingReturns(Trades trades) {
  std::erase_if(trades, [](const Trade* trade) { return !trade->lead().settled(); });
  SortByTime(trades);
  std::vector<std::pair<const Trade*, int64_t>> returns;
  for (const Trade* trade : trades) {
    if (IsReturn(trade->lead().kind)) returns.emplace_back(trade, trade->lead().amount_minor);
  }
  for (const Trade* reversal : trades) {
    if (IsReturn(reversal->lead().kind)) continue;
    const Kind reversed = reversal->lead().kind == Kind::kRefundReversal ? Kind::kRefund : Kind::kChargeback;
    int64_t left_minor = reversal->lead().amount_minor;
    for (auto& [trade, minor] : returns) {
      if (trade->rules != reversal->rules || trade->lead().kind != reversed) continue;
      if (!Overlap(trade->References(), reversal->References()) && !Overlap(trade->Names(), reversal->Names()))
        continue;
      const int64_t part = std::min(minor, left_minor);
      minor -= part;
      left_minor -= part;
    }
  }
  return returns;
}

void TakeBack(const Trade& back, int64_t minor, std::vector<Payment>& payments) {
  std::vector<Payment*> candidates;
  for (Payment& payment : payments) {
    if (MayReturn(back, *payment.trade)) candidates.push_back(&payment);
  }
  const auto fit = [&](const Payment* payment) {
    const References own = payment->trade->References();
    return std::tuple(back.rules == payment->trade->rules,
                      Overlap(back.Names(), own) || Overlap(back.References(), own), payment->kept_minor == minor,
                      payment);
  };
  std::ranges::sort(candidates, std::greater(), fit);
  for (Payment* payment : candidates) {
    if (minor <= 0) return;
    // In another currency nothing says how much of it that is.
    const bool comparable = back.lead().currency == payment->trade->lead().currency;
    const int64_t part = comparable ? std::min(minor, payment->kept_minor) : payment->kept_minor;
    payment->kept_minor -= part;
    minor = comparable || part == 0 ? minor - part : 0;
  }
}

}  // namespace reckon::kept
