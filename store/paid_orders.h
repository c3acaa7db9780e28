#pragma once

#include "store/order_prints.h"
#include "store/pool.h"

namespace reckon::store {

// For those of a channel's differences that are lost orders or lost callbacks: which other payment has paid the order
// already, in words for people, by the difference's id.
std::map<int64_t, std::string> FindPaidOrders(Pool& pool, const OrderChannels& channels, int channel_id,
                                              std::span<const Difference> differences,
                                              const std::function<void()>& keep_going);

// Puts that into the notes of the lost orders with these references that went to people before the other payment was
// known.
void NotePaidOrders(Pool& pool, const OrderChannels& channels, int channel_id,
                    std::span<const std::string_view> merchant_refs, const std::function<void()>& keep_going);

}  // namespace reckon::store
