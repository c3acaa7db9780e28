#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "config/settlement_config.h"
#include "domain/record_versions.h"
#include "intake/local_files.h"
#include "resources/resources.h"
#include "store/bank_statements.h"

namespace reckon::operations {

// Throws UsageError if the bank is not configured, or its payouts cannot be judged.
const BankConfig& UsableBank(Resources& resources, const std::string& bank);

// Keeps the file and imports it, whole or not at all. Afterwards a channel of the bank needs a Runs::Settle.
store::BankImportResult ImportBankFile(Resources& resources, const std::string& bank, const std::filesystem::path& file,
                                       std::string_view actor, const std::function<void()>& keep_going,
                                       std::optional<CoveredDays> covers = std::nullopt,
                                       const std::optional<FileLabel>& label = std::nullopt);

// The parts of a booking stand in its place, so that the list sums to what moved.
std::vector<BankLine> ListBankEntries(Resources& resources, const std::string& bank, ReconDate from, ReconDate to);

}  // namespace reckon::operations
