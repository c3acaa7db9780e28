#pragma once

#include "store/order_trades.h"
#include "store/pool.h"

namespace reckon::store {

// By the id of their difference.
using LostOrders = std::map<int64_t, Trade>;

// Every payment that may be of the same order as one of these, and some that are not. One may come twice.
Trades LoadPaymentsNear(Connection& db, const OrderChannels& channels, OrderTrades& trades,
                        const LostOrders& lost_orders);

// For those of a channel's differences that are lost orders or lost callbacks: which other payment has paid the order
// already, in words for people, by the difference's id.
std::map<int64_t, std::string> FindPaidOrders(Pool& pool, const OrderChannels& channels, int channel_id,
                                              std::span<const Difference> differences,
                                              const std::function<void()>& keep_going);

// Puts that into the notes of the lost orders with these references that went to people before the other payment was
// known.
void NotePaidOrders(Pool& pool, const OrderChannels& channels, int channel_id,
                    std::span<const std::string_view> merchant_refs, const std::function<void()>& keep_going);

// Tells on which channel a row of a DUPLICATE_PAYMENT lies. Empty if the file is gone.
std::string ChannelNameOfFile(Connection& db, uint32_t file_id);

}  // namespace reckon::store
