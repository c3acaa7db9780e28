#include "store/order_refunds.h"

#include "domain/lists.h"
#include "domain/refund_guard.h"
#include "domain/repair_strategies.h"
#include "engine/repair.h"
#include "store/feed.h"
#include "store/order_trades.h"
#include "store/paid_orders.h"
#include "store/records/day_rows.h"
#include "store/repeated_orders.h"

namespace reckon::store {
namespace {

Trades CandidatesFor(Connection& db, const OrderChannels& channels, OrderTrades& trades, const Finding& finding,
                     const Trade& payment) {
  if (payment.rules->within_days == 0 || payment.OrderOrReference().empty()) return {};
  if (finding.run_type != RunType::kOrders) return LoadPaymentsNear(db, channels, trades, {{0, payment}});
  return trades.LoadPayments(PlacesOfOrders(db, std::array{PrintOf(payment.order())}));
}

// No index leads to these records, so the days are read only of a channel that has ever had such a return.
std::vector<Trade> RecordedReturnsOf(Connection& db, const OrderChannels& channels, const Trades& payments) {
  std::vector<std::string_view> names;
  engine::DateRange dates;
  for (const Trade* payment : payments) {
    std::ranges::copy(payment->Names(), std::back_inserter(names));
    dates.Include(payment->lead().date - 1);
  }
  const auto keys = Pluck(names, [](std::string_view name) { return ReturnKey(Kind::kPayment, name); });
  const mysql::Sql names_one(
      "kind IN (?) AND (order_ref IN (?) OR order_ref = '' AND (merchant_ref IN (?) OR channel_ref IN (?)))",
      std::vector{Kind::kRefund, Kind::kChargeback, Kind::kPaymentReversal}, names, names, names);
  std::vector<Trade> returns;
  for (const auto& [id, channel] : channels) {
    if (!db.Exists({"SELECT 1 FROM recon_returned WHERE channel_id = ? AND return_key IN (?)", id, keys})) continue;
    const engine::ChannelView view = ReadChannelView(db, *channel.channel);
    RecordSet records;
    for (const auto& [date, position] : view.record_days) {
      if (date >= dates.first) DayRows::RecordsOf(date, *channel.channel, view.position).Read(db, names_one, records);
    }
    for (const RecordView& record : records.records()) {
      if (ReturnedBy(record)) returns.emplace_back(channel.rules, std::nullopt, Own(record));
    }
  }
  return returns;
}

std::vector<SentRefund> SentRefundsOf(Connection& db, const OrderTrades& trades, const Trades& payments) {
  std::vector<SentRefund> sent;
  for (const Trade* payment : payments) {
    const Channel& channel = trades.ChannelOf(*payment);
    // A re-issued statement may have moved the row to another day.
    const auto near = engine::DateRange::Around(payment->billed->date, channel.rules.lookback_days);
    const uint64_t claim = ClaimOf(View(*payment->billed));
    const auto number = db.Scalar<std::string>(
        {"SELECT repair_no FROM recon_repair_record WHERE channel_id = ? AND recon_date BETWEEN ? AND ? AND claim = ?"
         " AND action = ? AND state <> ? LIMIT 1",
         channel.id, near.first, near.last, claim, RepairAction::kRefund, engine::RepairState::kRefused});
    if (number) sent.push_back({*number, payment->rules, claim});
  }
  return sent;
}

}  // namespace

std::optional<std::string> FindObjectionToRefund(Connection& db, const OrderChannels& channels, int channel_id,
                                                 const Finding& finding) {
  const std::vector<Trade> own = PaymentsIn(finding, channels.at(channel_id).rules);
  Trades payments = Pluck(own, [](const Trade& payment) { return &payment; });
  OrderTrades trades(db, channels);
  // A payment may be found both by its order and by its reference.
  std::set<std::tuple<const OrderRules*, Instant, uint64_t>> seen;
  for (const Trade* other : CandidatesFor(db, channels, trades, finding, own.front())) {
    if (IsOfTheSameOrder(own.front(), *other) &&
        seen.emplace(other->rules, other->billed->occurred_at, ClaimOf(View(*other->billed))).second) {
      payments.push_back(other);
    }
  }
  trades.LoadReturnsOf(payments);
  return ObjectionToRefund(
      finding, payments,
      {trades.ReturnsOf(payments), RecordedReturnsOf(db, channels, payments), SentRefundsOf(db, trades, payments)});
}

}  // namespace reckon::store
