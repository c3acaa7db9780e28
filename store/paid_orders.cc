#include "store/paid_orders.h"

#include "domain/lists.h"
#include "domain/repair_strategies.h"
#include "store/repeated_orders.h"
#include "store/sql/differences.h"

namespace reckon::store {
namespace {

// A payment without an order_ref has no print of its order, and each day that it is sought on costs a lookup.
constexpr int kDaysToSeekByReference = 7;

PlacesByPrint PlacesByOrder(Connection& db, const OrderChannels& channels, const LostOrders& lost_orders) {
  PlacesByPrint places = PlacesOfOrders(
      db, Pluck(lost_orders, [](const auto& entry) { return PrintOf(entry.second.OrderOrReference()); }));
  // An unpaid record on a day of its own has left no print, so nobody has looked for its order yet.
  PrintSet unprinted(lost_orders.size());
  engine::DateRange dates;
  for (const auto& [id, lost] : lost_orders) {
    if (!lost.booked || lost.booked->order_ref.empty() || lost.booked->date == lost.billed->date) continue;
    unprinted.Add(PrintOf(lost.order()));
    dates.Include(lost.billed->date - lost.rules->within_days);
    dates.Include(lost.billed->date + lost.rules->within_days);
  }
  if (dates.empty()) return places;
  for (auto& [print, found] : FindOrderPrints(db, channels, PrintsOf::kOrders, unprinted, dates))
    places[print] = std::move(found);
  return places;
}

// Where a payment would lie that has the order as its own reference.
PlacesByPrint PlacesByReference(const OrderChannels& channels, const LostOrders& lost_orders) {
  PlacesByPrint places;
  for (const auto& [id, lost] : lost_orders) {
    const std::string_view order = lost.OrderOrReference();
    for (const auto& [channel_id, other] : channels) {
      const bool is_its_own_key = &other.rules == lost.rules && order == lost.billed->merchant_ref;
      if (!is_its_own_key && other.channel->rules.keys.match_on == MatchOn::kMerchantRef)
        places[PrintOf(order)].push_back({channel_id, lost.billed->date, HashReference(order)});
    }
  }
  return places;
}

}  // namespace

Trades LoadPaymentsNear(Connection& db, const OrderChannels& channels, OrderTrades& trades,
                        const LostOrders& lost_orders) {
  Trades payments = trades.LoadPayments(PlacesByOrder(db, channels, lost_orders));
  std::ranges::copy(trades.LoadPayments(PlacesByReference(channels, lost_orders), kDaysToSeekByReference),
                    std::back_inserter(payments));
  return payments;
}

std::map<int64_t, std::string> FindPaidOrders(Pool& pool, const OrderChannels& channels, int channel_id,
                                              std::span<const Difference> differences,
                                              const std::function<void()>& keep_going) {
  const OrderRules& rules = channels.at(channel_id).rules;
  LostOrders lost_orders;
  for (const Difference& difference : differences) {
    const auto action = AutomaticActionFor(difference.finding);
    if (!action || !BooksMoney(*action)) continue;
    Trade lost(rules, difference.finding.channel, difference.finding.internal);
    if (!lost.OrderOrReference().empty()) lost_orders.emplace(difference.id, std::move(lost));
  }
  if (lost_orders.empty() || rules.within_days == 0) return {};

  const auto db = pool.Get();
  {
    // Another day's second level may have opened these a moment ago.
    const NamedLock lock(*db, kRepeatedOrdersLock, keep_going);
    FindRepeatedOrders(*db, channels, keep_going);
  }
  OrderTrades trades(*db, channels);
  std::multimap<std::string_view, const Trade*> by_name;
  for (const Trade* payment : LoadPaymentsNear(*db, channels, trades, lost_orders)) {
    for (const auto name : Distinct(payment->Names())) by_name.emplace(name, payment);
  }
  std::map<int64_t, Trades> others;
  Trades all;
  for (const auto& [id, lost] : lost_orders) {
    for (auto [at, end] = by_name.equal_range(lost.OrderOrReference()); at != end; ++at) {
      if (PaysTheSameOrder(lost, *at->second)) others[id].push_back(all.emplace_back(at->second));
    }
  }
  trades.LoadReturnsOf(all);
  std::map<int64_t, std::string> paid;
  for (const auto& [id, payments] : others) {
    if (auto text = DescribeAsAlreadyPaid(lost_orders.at(id), payments, trades.ReturnsOf(payments)))
      paid[id] = *std::move(text);
  }
  return paid;
}

void NotePaidOrders(Pool& pool, const OrderChannels& channels, int channel_id,
                    std::span<const std::string_view> merchant_refs, const std::function<void()>& keep_going) {
  const auto db = pool.Get();
  InSlices(merchant_refs, [&](auto references) {
    const auto ids = db->Column<int64_t>(
        {"SELECT id FROM recon_diff FORCE INDEX (by_merchant_ref) WHERE merchant_ref IN (?) AND channel_id = ?",
         references, channel_id});
    const auto waiting = FindDifferencesAmong(*db, ids, {"status = ?", DiffStatus::kWaitManualReview});
    const auto paid = FindPaidOrders(pool, channels, channel_id, waiting, keep_going);
    std::vector<DiffChange> notes;
    for (const Difference& difference : waiting) {
      const auto text = paid.find(difference.id);
      if (text == paid.end() || text->second == difference.note) continue;
      notes.emplace_back(Advance(difference, DiffEvent::kAnnotate, text->second)).after.note = text->second;
    }
    TryChanges(*db, *channels.at(channel_id).channel, std::move(notes));
  });
}

std::string ChannelNameOfFile(Connection& db, uint32_t file_id) {
  return db
      .Scalar<std::string>(
          {"SELECT c.name FROM recon_source_file f JOIN recon_channel c ON c.id = f.channel_id WHERE f.id = ?",
           file_id})
      .value_or("");
}

}  // namespace reckon::store
