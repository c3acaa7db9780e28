#include "store/import_notes.h"

#include "adapters/mysql/bulk_load.h"
#include "adapters/mysql/connection.h"
#include "engine/export_ids.h"

namespace reckon::store {

using mysql::Sql;

std::string_view Explain(engine::ImportNoteKind note) {
  constexpr auto kExplanations =
      Names("an earlier file for its day had it, and this one does not",
            "this file lacks it, but another file or a feed does", "left out, because a later state of it is known",
            "left out, because pruning has sealed its day", "its id was of another kind",
            "it is back in a state that a later file had changed");
  static_assert(kExplanations.size() == NamesOf(engine::ImportNoteKind{}).size());
  return kExplanations.at(static_cast<size_t>(note));
}

void ForEachImportNote(Connection& db, const Channel& channel, const ImportNoteFilter& filter,
                       const std::function<void(const ImportNote&)>& visit) {
  Sql selection("n.channel_id = ?", channel.id);
  if (filter.import_id) selection.Add(" AND n.file_id = ?", filter.import_id);
  if (filter.reference) selection.Add(" AND ? IN (n.payment_id, n.merchant_ref, n.channel_ref)", filter.reference);
  selection.Add(" ORDER BY n.file_id, n.note_no");
  if (filter.limit) selection.Add(" LIMIT ?", filter.limit);
  db.Query({"SELECT STRAIGHT_JOIN f.id, f.name, f.stored_at, note, recon_date, payment_id, kind, merchant_ref,"
            " channel_ref, status, currency, amount_minor, COALESCE(line_no, 0)"
            " FROM recon_import_note n JOIN recon_source_file f ON f.id = n.file_id WHERE ?",
            selection},
           [&](mysql::Row& row) {
             ImportNote n;
             Record& r = n.record;
             row.Read(n.import_id, n.file, n.imported_at, n.note, r.date, r.payment_id, r.kind, r.merchant_ref,
                      r.channel_ref, r.status, r.currency, r.amount_minor, r.line);
             visit(n);
           });
}

void AddImportNotes(Connection& db, const Channel& channel, const engine::VersionChanges& changes,
                    int64_t notes_before) {
  mysql::BulkInserter rows(db, "recon_import_note",
                           "channel_id, file_id, note_no, note, recon_date, payment_id, kind, merchant_ref,"
                           " channel_ref, status, currency, amount_minor, line_no");
  for (size_t i = 0; i < changes.notes.size(); ++i) {
    const RecordView& r = changes.noted_records.records()[i];
    const bool lacking =
        changes.notes[i] == engine::ImportNoteKind::kWithdrawn || changes.notes[i] == engine::ImportNoteKind::kKept;
    rows.Add(channel.id, changes.file_id, ++notes_before, changes.notes[i], r.date, engine::PlainId(r.payment_id),
             r.kind, r.merchant_ref, r.channel_ref, r.status, r.currency, r.amount_minor,
             lacking ? std::nullopt : std::optional(r.line));
  }
  rows.Flush();
}

}  // namespace reckon::store
