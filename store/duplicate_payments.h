#pragma once

#include "store/order_prints.h"
#include "store/pool.h"

namespace reckon::store {

// Brings the DUPLICATE_PAYMENTs of all channels up to what their second levels have committed. Call it while holding
// no lock. An order that has a payment on a channel which is not among `channels` waits until that is usable.
void JudgeOrders(Pool& pool, const OrderChannels& channels, const std::function<void()>& keep_going);

}  // namespace reckon::store
