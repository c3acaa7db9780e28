#pragma once

#include "store/order_prints.h"

namespace reckon::store {

// Whoever stores the intent to refund holds this named lock from the objection on, whatever the channel.
inline constexpr std::string_view kRefundsLock = "refunds";

// Why the payment of a finding may not be refunded, by what has gone back for its order on any channel. It only reads.
std::optional<std::string> FindObjectionToRefund(Connection& db, const OrderChannels& channels, int channel_id,
                                                 const Finding& finding);

}  // namespace reckon::store
