#include "store/sql/exports.h"

#include "adapters/mysql/connection.h"
#include "store/sql/imports.h"

namespace reckon::store {
namespace {

using engine::Export;
using mysql::Sql;

Sql HasContentOf(const SourceFile& file) { return {"f.sha256 = ? AND f.read_with = ?", file.sha256, file.read_with}; }

std::optional<uint32_t> LatestSameExport(Connection& db, const Channel& channel, const SourceFile& file,
                                         const Export& now) {
  return db.Scalar<uint32_t>(
      {"SELECT MAX(f.id) FROM recon_export e JOIN recon_source_file f ON f.id = e.file_id"
       " WHERE ? AND e.covers_from = ? AND e.covers_to = ? AND ?",
       Overlapping(channel, now), now.covers.first, now.covers.last, HasContentOf(file)});
}

}  // namespace

Sql Overlapping(const Channel& channel, const Export& now) {
  return {"e.channel_id = ? AND e.feed = ? AND e.covers_to >= ? AND e.covers_from <= ? AND ?",
          channel.id,
          now.feed,
          now.covers.first,
          now.covers.last,
          IsNotUndone("e.file_id")};
}

Sql FilesOfRecords(const Channel& channel) {
  return {
      "recon_source_file f LEFT JOIN recon_export e ON e.file_id = f.id"
      " WHERE f.channel_id = ? AND f.batch_id IS NULL AND f.sha256 > '' AND ?",
      channel.id, IsNotUndone("f.id")};
}

void AddExport(Connection& db, const Channel& channel, uint32_t file_id, const Export& added, CoveredDays reach) {
  db.Execute({"INSERT INTO recon_export VALUES (?, ?, ?, ?, ?, ?, ?)", file_id, channel.id, added.feed,
              added.covers.first, added.covers.last, reach.first, reach.last});
}

std::map<uint32_t, engine::Delivery> ReadDeliveries(Connection& db, std::span<const uint32_t> ids) {
  std::map<uint32_t, engine::Delivery> deliveries;
  InSlices(ids, [&](auto file_ids) {
    db.Query({"SELECT f.id, f.sha256, f.name, f.read_with, e.feed, e.covers_from, e.covers_to FROM recon_source_file f"
              " LEFT JOIN recon_export e ON e.file_id = f.id WHERE f.id IN (?)",
              file_ids},
             [&](mysql::Row& row) {
               engine::Delivery& delivery = deliveries[row.Next<uint32_t>()];
               row.Read(delivery.file.sha256, delivery.file.name, delivery.file.read_with);
               if (!row.rest().front()) return;
               Export& as_export = delivery.as_export.emplace();
               row.Read(as_export.feed, as_export.covers.first, as_export.covers.last);
             });
  });
  return deliveries;
}

std::optional<uint32_t> FindImportInForce(Connection& db, const Channel& channel, const SourceFile& file,
                                          const std::optional<Export>& as_export) {
  const Sql files = FilesOfRecords(channel);
  const auto same =
      as_export
          ? LatestSameExport(db, channel, file, *as_export)
          : db.Scalar<uint32_t>({"SELECT MAX(f.id) FROM ? AND e.file_id IS NULL AND ?", files, HasContentOf(file)});
  // A partial file can speak of any day.
  const Sql rival = as_export ? Sql("e.file_id IS NULL OR ?", Overlapping(channel, *as_export)) : Sql("TRUE");
  return same && !db.Exists({"SELECT 1 FROM ? AND f.id > ? AND (?)", files, same, rival}) ? same : std::nullopt;
}

bool WasExportedBefore(Connection& db, const Channel& channel, const SourceFile& file, const Export& now) {
  return LatestSameExport(db, channel, file, now).has_value();
}

}  // namespace reckon::store
