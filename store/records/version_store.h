#pragma once

#include <filesystem>
#include <set>

#include "engine/version_store.h"
#include "store/channels.h"

namespace reckon::store {

// A rebuild stores at the feed's next position in many transactions, and moves the feed there only when it ends.
enum class VersionWriter : uint8_t { kImport, kRebuild };

// For one delivery, inside a transaction of `db`. It must end before that does. It sorts in `scratch`.
// `days_without_rows` is for a delivery that will be rolled back: of their records it stores only the versions.
std::unique_ptr<engine::VersionStore> OpenVersionStore(Connection& db, const Channel& channel,
                                                       const std::filesystem::path& scratch,
                                                       VersionWriter writer = VersionWriter::kImport,
                                                       std::set<ReconDate> days_without_rows = {});

}  // namespace reckon::store
