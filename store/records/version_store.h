#pragma once

#include <filesystem>
#include <set>

#include "engine/version_store.h"
#include "store/channels.h"
#include "store/pool.h"

namespace reckon::store {

// A rebuild stores at the feed's next position in many transactions, and moves the feed there only when it ends.
// A trial is an import that will be rolled back, which takes longer than storing does. So it leaves out the versions,
// which only later deliveries read.
enum class VersionWriter : uint8_t { kImport, kRebuild, kTrial };

// For one delivery, inside a transaction of `db`. It must end before that does. It sorts in `scratch`.
// `days_without_rows` is for a trial, which leaves out the records of these days too.
// With a `staging_pool`, new rows are stored on its connections, as store/records/staged_rows.h describes.
std::unique_ptr<engine::VersionStore> OpenVersionStore(Connection& db, const Channel& channel,
                                                       const std::filesystem::path& scratch,
                                                       VersionWriter writer = VersionWriter::kImport,
                                                       std::set<ReconDate> days_without_rows = {},
                                                       Pool* staging_pool = nullptr);

}  // namespace reckon::store
