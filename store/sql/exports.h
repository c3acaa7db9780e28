#pragma once

#include <map>

#include "adapters/mysql/connection.h"
#include "engine/delivery.h"
#include "store/channels.h"

// The files that the merchant's records came in. The two conditions leave out those that were undone.
namespace reckon::store {

// A condition on recon_export as `e`: the earlier files of this export for any of its days.
mysql::Sql Overlapping(const Channel& channel, const engine::Export& now);
// "tables WHERE conditions": each file of records as `f`, with its export, if it is one, as `e`.
mysql::Sql FilesOfRecords(const Channel& channel);

// As engine::VersionStore describes them.
void AddExport(Connection& db, const Channel& channel, uint32_t file_id, const engine::Export& added,
               CoveredDays reach);
std::map<uint32_t, engine::Delivery> ReadDeliveries(Connection& db, std::span<const uint32_t> ids);
std::optional<uint32_t> FindImportInForce(Connection& db, const Channel& channel, const SourceFile& file,
                                          const std::optional<engine::Export>& as_export);
bool WasExportedBefore(Connection& db, const Channel& channel, const SourceFile& file, const engine::Export& now);

}  // namespace reckon::store
