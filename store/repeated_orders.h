#pragma once

#include "store/order_prints.h"

// The orders that more than one payment has named. They are few, so each has rows that say where its records lie.
namespace reckon::store {

// The named lock under which they are found and read. Its holder waits for no other lock.
inline constexpr std::string_view kRepeatedOrdersLock = "repeated orders";

// Compares the prints that have changed with all others. Each order that this may change becomes due.
void FindRepeatedOrders(Connection& db, const OrderChannels& channels, const std::function<void()>& keep_going);

// It leaves out the orders that were never repeated.
PlacesByPrint PlacesOfOrders(Connection& db, std::span<const Print> orders);

// From now on, each order becomes due when a record changes in one of these places, or when one mentions such a name.
void WatchOrders(Connection& db, const PlacesByPrint& places,
                 const std::set<std::pair<Print, Print>>& names_and_orders);

// For a channel that is removed. Its orders become due.
void ForgetOrdersOf(Connection& db, int channel_id);

// Those whose records were all pruned. One that has some left keeps its rows, which show that it must stay as it is.
void ForgetPrunedOrders(Connection& db, const std::function<void()>& keep_going);

}  // namespace reckon::store
