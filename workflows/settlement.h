#pragma once

#include <string>

#include "workflows/catalog.h"

// The names of the workflows that follow payouts outside a day's run. Both take a ChannelRequest.
namespace reckon::workflows {

inline constexpr const char* kSettleChannel = "SettleChannel";
inline constexpr const char* kFetchBank = "FetchBank";
inline constexpr const char* kSettlePayouts = "settle_payouts";
inline constexpr const char* kFetchBankStatements = "fetch_bank_statements";

inline temporal::StartOptions SettleWorkflow(const std::string& channel) {
  return {kSettleChannel, "settle/" + channel, kWorkflowQueue};
}
inline temporal::StartOptions FetchBankWorkflow(const std::string& bank) {
  return {kFetchBank, "bank/" + bank, kWorkflowQueue};
}

}  // namespace reckon::workflows
