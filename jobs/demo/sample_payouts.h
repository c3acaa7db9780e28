#pragma once

#include <filesystem>

#include "domain/calendar.h"

namespace reckon::jobs {

inline constexpr const char* kSampleBankAccount = "DE00100000000000000001";

// Writes one day of an Adyen account: adyen/<date>.csv, the merchant's adyen-records.csv, and bank/<date>.xml for the
// day after, on which the payout arrives less the bank's fee.
void WriteSamplePayout(const std::filesystem::path& folder, ReconDate day);

}  // namespace reckon::jobs
