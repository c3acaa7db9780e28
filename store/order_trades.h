#pragma once

#include <deque>

#include "store/order_prints.h"

namespace reckon::store {

// Reads the payments of some orders, and their returns, from any channel. The trades last as long as it does.
class OrderTrades {
 public:
  OrderTrades(Connection& db, const OrderChannels& channels) : db_(db), channels_(channels) {}

  // Of the groups under these places. `lookback_days`, if given, shortens the channels' own.
  Trades LoadPayments(const PlacesByPrint& places, std::optional<int> lookback_days = std::nullopt);
  // For ReturnsOf.
  void LoadReturnsOf(const Trades& payments);
  // Those that bear a name of one of the payments, and their reversals.
  Trades ReturnsOf(const Trades& payments) const;

  const Channel& ChannelOf(const Trade& trade) const;

 private:
  Trades Load(const PlacesByPrint& places, bool (*is_wanted)(Kind), std::optional<int> lookback_days);

  Connection& db_;
  const OrderChannels& channels_;
  std::deque<Trade> trades_;
  std::multimap<std::string_view, const Trade*> returns_by_name_;
};

}  // namespace reckon::store
