#pragma once

#include "activities/stage.h"

namespace reckon::activities {

// Takes what is new at the source of the channel's bank, if there is one.
StageResult FetchBankStatements(const Call& call, const messages::ChannelRequest& request);
// Judges the payouts of the channel, and of all others that pay into its bank.
StageResult SettlePayouts(const Call& call, const messages::ChannelRequest& request = {});

}  // namespace reckon::activities
