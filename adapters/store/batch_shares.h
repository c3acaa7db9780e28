#pragma once

#include <functional>

#include "adapters/store/channels.h"
#include "domain/settlement.h"

namespace reckon::store {

// What the channel's statements that count say about its payouts. Each statement's rows are summed once, and the sums
// kept. Throws InputRefused for one with more payouts or batches than can be meant.
ChannelStatements ReadChannelStatements(Connection& db, const Channel& channel,
                                        const std::function<void()>& keep_going);

}  // namespace reckon::store
