#pragma once

#include <filesystem>

#include "engine/version_store.h"
#include "store/channels.h"

namespace reckon::store {

// It sorts their ids in `scratch`.
std::unique_ptr<engine::EarlierRecords> ReadEarlierRecords(Connection& db, const Channel& channel,
                                                           const engine::Delivery& an_export,
                                                           const std::filesystem::path& scratch);

}  // namespace reckon::store
