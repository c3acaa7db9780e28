#include "store/duplicate_payments.h"

#include <fmt/core.h>

#include "adapters/mysql/connection.h"
#include "store/batches.h"
#include "store/findings.h"
#include "store/order_trades.h"
#include "store/paid_orders.h"
#include "store/repeated_orders.h"
#include "store/sealed_days.h"

namespace reckon::store {
namespace {

std::string ScopeOf(Print order) { return fmt::format("order/{:010x}", order); }

// By channel.
using Corrections = std::map<int, engine::Correction>;

// Judges some orders: as many as fit in memory.
class OrderJudge {
 public:
  OrderJudge(Connection& db, const OrderChannels& channels) : db_(db), channels_(channels), trades_(db, channels) {}

  // Returns those that must wait.
  std::set<Print> Read(std::span<const Print> orders) {
    PlacesByPrint places = PlacesOfOrders(db_, orders);
    std::set<Print> waiting;
    for (const Print order : orders) {
      const auto is_unusable = [&](const OrderPlace& place) { return !channels_.contains(place.channel_id); };
      const auto is_pruned = [&](const OrderPlace& place) { return sealed_.LostRowsWithin(place.date, place.date); };
      if (std::ranges::any_of(places[order], is_unusable)) waiting.insert(order);
      // An order that has lost records to pruning stays as it was last judged.
      if (waiting.contains(order) || std::ranges::any_of(places[order], is_pruned)) {
        places.erase(order);
      } else {
        findings_.try_emplace(order);
      }
    }
    FindDuplicates(places);
    return waiting;
  }

  // Outside a transaction, each channel's part commits by itself, and takes only that channel's lock.
  engine::CorrectionEffects Store(Pool& pool, const std::function<void()>& keep_going,
                                  const Corrections& corrections = {}) {
    std::map<std::string, Print> by_scope;
    for (const auto& [order, by_channel] : findings_) by_scope[ScopeOf(order)] = order;
    db_.Query(
        {"SELECT scope, channel_id FROM recon_subject FORCE INDEX (PRIMARY) WHERE channel_id IN (?) AND scope IN (?)",
         Pluck(channels_, [](const auto& entry) { return entry.first; }),
         Pluck(by_scope, [](const auto& entry) { return entry.first; })},
        [&](mysql::Row& row) {
          auto& by_channel = findings_.at(by_scope.at(row.Next<std::string>()));
          by_channel.try_emplace(row.Next<int>());
        });
    std::set<int> changed;
    engine::CorrectionEffects effects;
    for (const auto& [order, by_channel] : findings_) {
      // The channel that loses a difference comes first, so that the order never has two.
      for (const bool loses : {true, false}) {
        for (const auto& [id, findings] : by_channel) {
          if (findings.empty() != loses) continue;
          keep_going();
          const engine::Correction* correction = corrections.contains(id) ? &corrections.at(id) : nullptr;
          const std::string cause =
              correction != nullptr ? correction->cause : "a change in the order's payments or refunds";
          effects +=
              StoreFindings(db_, pool, *channels_.at(id).channel, ScopeOf(order), findings, cause, correction).effects;
          changed.insert(id);
        }
      }
    }
    for (const int id : changed) RefreshBatchStates(db_, *channels_.at(id).channel);
    return effects;
  }

  void NoteOnLostOrders(Pool& pool, const std::function<void()>& keep_going) const {
    for (const auto& [id, references] : unbooked_) NotePaidOrders(pool, channels_, id, references, keep_going);
  }

 private:
  void FindDuplicates(const PlacesByPrint& places) {
    std::map<std::string_view, Trades> by_order;
    for (const Trade* payment : trades_.LoadPayments(places)) {
      const std::string_view order = payment->OrderOrReference();
      if (!places.contains(PrintOf(order))) continue;
      Watch(PrintOf(order), *payment);
      if (payment->billed && !(payment->booked && payment->booked->settled()))
        unbooked_[trades_.ChannelOf(*payment).id].emplace_back(payment->billed->merchant_ref);
      if (!payment->order().empty()) by_order[order].push_back(payment);
    }
    // Returns can only lessen a surplus, so they are sought only where there is one.
    std::erase_if(by_order, [](const auto& entry) { return FindDuplicatePayments(entry.second, {}).empty(); });
    Trades all;
    for (const auto& [order, payments] : by_order) all.insert(all.end(), payments.begin(), payments.end());
    trades_.LoadReturnsOf(all);
    for (const auto& [order, payments] : by_order) {
      const Trades returns = trades_.ReturnsOf(payments);
      for (const Trade* back : returns) Watch(PrintOf(order), *back);
      for (DuplicatePayment& duplicate : FindDuplicatePayments(payments, returns))
        findings_.at(PrintOf(order))[trades_.ChannelOf(*duplicate.payment).id].push_back(std::move(duplicate.found));
    }
    WatchOrders(db_, watched_places_, watched_names_);
  }

  void Watch(Print order, const Trade& trade) {
    const Channel& channel = trades_.ChannelOf(trade);
    for (const auto* record : {&trade.billed, &trade.booked}) {
      if (*record)
        watched_places_[order].push_back({channel.id, (*record)->date, HashOf(View(**record), channel.rules.keys)});
    }
    watched_names_.emplace(order, order);
    for (const auto reference : trade.References()) watched_names_.emplace(PrintOf(reference), order);
  }

  Connection& db_;
  const OrderChannels& channels_;
  const engine::SealedDays sealed_ = ReadSealedDays(db_);
  OrderTrades trades_;
  PlacesByPrint watched_places_;
  std::set<std::pair<Print, Print>> watched_names_;
  // By channel: the references of the payments that our records lack.
  std::map<int, std::vector<std::string_view>> unbooked_;
  // By order, and then by channel.
  std::map<Print, std::map<int, std::vector<SubjectFinding>>> findings_;
};

}  // namespace

void JudgeOrders(Pool& pool, const OrderChannels& channels, const std::function<void()>& keep_going) {
  const auto db = pool.Get();
  const NamedLock judging(*db, "orders", keep_going);
  {
    const NamedLock lock(*db, kRepeatedOrdersLock, keep_going);
    FindRepeatedOrders(*db, channels, keep_going);
  }
  std::map<Print, std::vector<int64_t>> due;
  db->Query("SELECT order_print, id FROM recon_order_due", [&](mysql::Row& row) {
    std::vector<int64_t>& ids = due[row.Next<Print>()];
    ids.push_back(row.Next<int64_t>());
  });
  InSlices(Pluck(due, [](const auto& entry) { return entry.first; }), [&](std::span<const Print> orders) {
    OrderJudge judge(*db, channels);
    std::set<Print> waiting;
    {
      // Else a refund could be looked at after it was sought here, and before its name is watched.
      const NamedLock lock(*db, kRepeatedOrdersLock, keep_going);
      waiting = judge.Read(orders);
    }
    judge.Store(pool, keep_going);
    judge.NoteOnLostOrders(pool, keep_going);
    std::vector<int64_t> done;
    for (const Print order : orders) {
      if (!waiting.contains(order)) done.insert(done.end(), due.at(order).begin(), due.at(order).end());
    }
    InSlices(done, [&](auto ids) { db->Execute({"DELETE FROM recon_order_due WHERE id IN (?)", ids}); });
  });
}

engine::CorrectionEffects JudgeOrdersInUndo(Connection& db, Pool& pool, const OrderChannels& channels, int channel_id,
                                            const engine::Correction* correction,
                                            const std::function<void()>& keep_going) {
  Corrections corrections;
  if (correction != nullptr) {
    for (const auto& [id, channel] : channels) {
      corrections[id] = *correction;
      // The import was the latest word only on its own channel's days.
      if (id != channel_id) corrections[id].latest_word_until.clear();
    }
  }
  FindRepeatedOrders(db, channels, keep_going);
  engine::CorrectionEffects effects;
  InSlices(db.Column<Print>("SELECT DISTINCT order_print FROM recon_order_due"), [&](std::span<const Print> orders) {
    OrderJudge judge(db, channels);
    judge.Read(orders);
    effects += judge.Store(pool, keep_going, corrections);
  });
  return effects;
}

}  // namespace reckon::store
