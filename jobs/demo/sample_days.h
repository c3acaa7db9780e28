#pragma once

#include <filesystem>
#include <string>

#include "domain/calendar.h"

namespace reckon::jobs {

inline constexpr int kSampleDays = 3;
inline constexpr const char* kSampleLostOrder = "LOST-ORDER";

// Writes bills/<date>.csv with checksums, the merchant's records.csv, and trades.csv for the channel's answers.
// Beside a few thousand clean payments, each fault has a reference that names it.
void WriteSampleDays(const std::filesystem::path& folder, ReconDate first_day);

void WriteTextFile(const std::filesystem::path& file, std::string_view text);

}  // namespace reckon::jobs
