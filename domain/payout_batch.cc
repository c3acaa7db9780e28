#include "domain/payout_batch.h"

#include <algorithm>
#include <deque>

#include "domain/sums.h"

namespace reckon {
namespace {

int64_t& PartOf(BatchSums& sums, Kind kind) {
  switch (kind) {
    case Kind::kPayment:
    case Kind::kPaymentReversal: return sums.payments_minor;
    case Kind::kRefund:
    case Kind::kRefundReversal: return sums.refunds_minor;
    case Kind::kChargeback:
    case Kind::kChargebackReversal: return sums.chargebacks_minor;
    case Kind::kFee: return sums.fees_minor;
    default: return sums.adjustments_minor;
  }
}

// The batches of one currency that are not yet paid out, oldest first. All have the same sign.
using Unpaid = std::deque<PayoutBatch*>;

void SetOff(PayoutBatch& batch, Unpaid& older) {
  while (!older.empty() && batch.unpaid_minor() != 0) {
    const int64_t old = older.front()->unpaid_minor();
    const int64_t room = -batch.unpaid_minor();
    if ((old < 0) != (room < 0)) return;
    older.front()->CarryTo(batch, old < 0 ? std::max(old, room) : std::min(old, room));
    older.front()->days.insert(batch.date);
    if (older.front()->unpaid_minor() == 0) older.pop_front();
  }
}

void Draw(PayoutBatch::Drawing& drawing, Unpaid& unpaid) {
  while (drawing.minor > 0 && !unpaid.empty() && unpaid.front()->unpaid_minor() > 0) {
    PayoutBatch& oldest = *unpaid.front();
    const int64_t taken = std::min(drawing.minor, oldest.unpaid_minor());
    drawing.minor -= taken;
    drawing.payout->days.insert(oldest.days.begin(), oldest.days.end());
    oldest.paid_minor += taken;
    oldest.rule = TieRule::kOldestFirst;
    if (oldest.unpaid_minor() == 0) unpaid.pop_front();
  }
}

}  // namespace

void PayoutBatch::Add(const BatchShare& share, absl::TimeZone zone) {
  sums.count += share.count;
  AddTo(PartOf(sums, share.kind), CheckedAdd(share.net_minor, share.charges_minor));
  AddTo(sums.fees_minor, -share.charges_minor);
  AddTo(sums.net_minor, share.net_minor);
  if (first_share == nullptr) first_share = &share;
  since = std::min(since, share.date);
  days.insert(share.date);
  last_row = std::max(last_row, DateOf(share.last_at, zone));
  if (share.kind == Kind::kPayment) {
    first_payment = std::min(first_payment.value_or(ReconDate::max()), DateOf(share.first_at, zone));
  }
}

void PayoutBatch::CarryTo(PayoutBatch& later, int64_t minor) {
  later.days.insert(days.begin(), days.end());
  for (const auto& [batch, by] : {std::pair(this, -minor), std::pair(&later, minor)}) {
    AddTo(batch->sums.adjustments_minor, by);
    AddTo(batch->sums.net_minor, by);
  }
}

Record PayoutBatch::AsRow(int64_t minor, const BatchShare& share) const {
  Record row{{.kind = Kind::kPayout, .settlement_only = true, .currency = currency}};
  row.amount_minor = minor;
  row.date = date;
  row.occurred_at = share.last_at;
  row.file_id = share.file_id;
  row.line = share.line;
  row.channel_ref = row.payout_batch = name;
  return row;
}

std::string NameOfDaysBatch(ReconDate date, const SettlementRules& rules) {
  if (rules.group_by == GroupBy::kDay) return FormatDate(rules.days.After(date, rules.payout_delay));
  return "statement " + FormatDate(date);
}

void DrawOldestFirst(std::span<PayoutBatch* const> batches, bool set_off_debts) {
  std::map<Currency, Unpaid> by_currency;
  for (PayoutBatch* batch : batches) {
    Unpaid& unpaid = by_currency[batch->currency];
    if (set_off_debts) SetOff(*batch, unpaid);
    if (batch->unpaid_minor() > 0 || (set_off_debts && batch->unpaid_minor() < 0)) unpaid.push_back(batch);
    for (PayoutBatch::Drawing& drawing : batch->drawings) Draw(drawing, unpaid);
  }
}

}  // namespace reckon
