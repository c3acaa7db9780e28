#include "store/feed_batches.h"

#include <vector>

#include "adapters/files/compressed_text.h"
#include "adapters/mysql/connection.h"
#include "store/feed.h"
#include "store/sealed_days.h"

namespace reckon::store {
namespace {

// Well below any server's max_allowed_packet.
constexpr size_t kBytesPerPart = 1 << 20;

std::optional<uint32_t> FindSameDeclaration(Connection& db, const Channel& channel, const Declaration& d) {
  return db.Scalar<uint32_t>(
      {"SELECT STRAIGHT_JOIN i.id FROM recon_import i FORCE INDEX (by_declaration)"
       " JOIN recon_source_file f ON f.id = i.id WHERE i.channel_id = ? AND vouches_until BETWEEN ? AND ?"
       " AND source = ? AND vouches_from = ? AND undone_at IS NULL AND (vouches_until = ? OR location = ?) LIMIT 1",
       channel.id, Instant(d.span.end - d.clock_skew), d.span.end, d.feed, d.span.begin, d.span.end, d.batch.location});
}

}  // namespace

void KeepRowsOfBatch(Connection& db, const Channel& channel, uint32_t import_id, std::string_view kept_with,
                     std::string_view rows) {
  const std::string packed = Compress(rows);
  for (size_t at = 0; at < packed.size(); at += kBytesPerPart) {
    db.Execute({"INSERT INTO recon_feed_rows VALUES (?, ?, ?, ?, ?, ?)", import_id, at / kBytesPerPart, channel.id,
                kept_with, rows.size(), std::string_view(packed).substr(at, kBytesPerPart)});
  }
}

std::map<uint32_t, KeptBatch> BatchesWithKeptRows(Connection& db, const Channel& channel) {
  std::map<uint32_t, KeptBatch> batches;
  db.Query({"SELECT i.id, source, kept_with FROM recon_feed_rows r JOIN recon_import i ON i.id = r.import_id"
            " WHERE r.channel_id = ? AND part = 0",
            channel.id},
           [&](mysql::Row& row) {
             KeptBatch& batch = batches[row.Next<uint32_t>()];
             row.Read(batch.feed, batch.kept_with);
           });
  return batches;
}

std::string KeptRowsOfBatch(Connection& db, uint32_t import_id) {
  int64_t size = 0;
  std::string packed;
  db.Query({"SELECT size_bytes, content FROM recon_feed_rows WHERE import_id = ? ORDER BY part", import_id},
           [&](mysql::Row& row) {
             row.Read(size);
             packed += row.Next<std::string_view>();
           });
  return Decompress(packed, size);
}

void ForgetRowsOfSealedBatches(Connection& db, const std::function<void()>& keep_going) {
  const engine::SealedDays sealed = ReadSealedDays(db);
  std::vector<uint32_t> ids;
  // A batch of nothing but deletions has no days, and counts for the day on which it came.
  db.Query(
      "SELECT i.id, COALESCE(first_day, DATE(imported_at)), COALESCE(last_day, DATE(imported_at))"
      " FROM recon_feed_rows r JOIN recon_import i ON i.id = r.import_id WHERE part = 0",
      [&](mysql::Row& row) {
        uint32_t id = 0;
        CoveredDays days;
        row.Read(id, days.first, days.last);
        if (sealed.ContainsAll(days.first, days.last)) ids.push_back(id);
      });
  InSlices(ids, [&](auto slice) {
    keep_going();
    db.Transact([&] { db.Execute({"DELETE FROM recon_feed_rows WHERE import_id IN (?)", slice}); });
  });
}

bool IsRecentBatch(Connection& db, const Channel& channel, std::string_view feed, std::string_view place) {
  return db.Exists(
      {"SELECT 1 FROM (SELECT id, undone_at FROM recon_import WHERE channel_id = ? AND kind = 'FEED'"
       " AND source = ? ORDER BY id DESC LIMIT 100) i JOIN recon_source_file f ON f.id = i.id"
       " WHERE i.undone_at IS NULL AND f.location = ?",
       channel.id, feed, place});
}

void DeclareWithBatch(Connection& db, const Channel& channel, const Declaration& declaration) {
  const Span span = declaration.span;
  if (span.end <= span.begin) return;
  DeclareCoverage(db, channel, declaration.feed, span);
  if (const auto id = declaration.import_id ? declaration.import_id : FindSameDeclaration(db, channel, declaration)) {
    db.Execute({"UPDATE recon_import SET vouches_from = ?, vouches_until = ? WHERE id = ?", span.begin, span.end, id});
    return;
  }
  AddImport(db, {.id = AddSourceFile(db, channel, std::nullopt, declaration.batch),
                 .channel_id = channel.id,
                 .kind = ImportKind::kFeed,
                 .source = declaration.feed,
                 .vouches = span,
                 .read = 0,
                 .added = 0,
                 .changed = 0,
                 .withdrawn = 0});
}

}  // namespace reckon::store
