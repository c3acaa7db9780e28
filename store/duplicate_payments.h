#pragma once

#include "engine/correction.h"
#include "store/order_prints.h"
#include "store/pool.h"

namespace reckon::store {

// Brings the DUPLICATE_PAYMENTs of all channels up to what their second levels have committed. Call it while holding
// no lock. An order that has a payment on a channel which is not among `channels` waits until that is usable.
void JudgeOrders(Pool& pool, const OrderChannels& channels, const std::function<void()>& keep_going);

// The same inside the transaction of an undo on one channel, so that its effects are known before it commits.
// `correction` is null for what was due before. It takes no named lock, and so leaves the orders due for JudgeOrders.
engine::CorrectionEffects JudgeOrdersInUndo(Connection& db, Pool& pool, const OrderChannels& channels, int channel_id,
                                            const engine::Correction* correction,
                                            const std::function<void()>& keep_going);

}  // namespace reckon::store
