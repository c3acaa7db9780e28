#include "store/imported_days.h"

#include "store/sql/batches.h"
#include "store/sql/imports.h"

namespace reckon::store {
namespace {

using mysql::Sql;

std::vector<ImportedDay> FindImportedDays(Connection& db, const Sql& condition) {
  std::vector<ImportedDay> days;
  db.Query({"SELECT import_id, is_cut, recon_date, batch_number, due, revision_import_id FROM recon_imported_day d"
            " WHERE ? ORDER BY import_id, recon_date",
            condition},
           [&](mysql::Row& row) {
             ImportedDay& d = days.emplace_back();
             row.Read(d.import_id, d.is_cut, d.date, d.batch_number, d.due, d.revision_import_id);
           });
  return days;
}

}  // namespace

uint32_t AddStatementFile(Connection& db, const Channel& channel, Import import,
                          const std::vector<ImportedStatement>& statements) {
  import.id = AddSourceFile(db, channel, std::nullopt, import.file);
  AddImport(db, import);
  db.Execute({"UPDATE recon_import SET has_parts = TRUE WHERE id = ?", import.id});
  mysql::RowInserter days(db, "INSERT INTO recon_imported_day");
  mysql::RowInserter day_files(db, "INSERT INTO recon_imported_day_file");
  for (const auto& [day, files] : statements) {
    days.Add(import.id, day.date, channel.id, day.is_cut, day.batch_number, day.due, day.revision_import_id);
    int position = 0;
    for (const SourceFile& file : files) {
      // The rows of other files may go with the draft that has them.
      const uint32_t id =
          file.sha256 == import.file.sha256 ? import.id : AddSourceFile(db, channel, std::nullopt, file);
      day_files.Add(import.id, day.date, position++, channel.id, id);
    }
  }
  days.Flush();
  day_files.Flush();
  return import.id;
}

std::vector<ImportedDay> ImportedDays(Connection& db, const Channel& channel, engine::DateRange days) {
  return FindImportedDays(db, {"channel_id = ? AND recon_date BETWEEN ? AND ? AND ?", channel.id, days.first, days.last,
                               IsNotUndone("d.import_id")});
}

std::vector<ImportedDay> DaysOfStatementFile(Connection& db, uint32_t import_id) {
  return FindImportedDays(db, {"import_id = ?", import_id});
}

std::optional<ImportedDay> DueImport(Connection& db, const Channel& channel, ReconDate date) {
  const auto imports = ImportedDays(db, channel, {date, date});
  return !imports.empty() && imports.back().due ? std::optional(imports.back()) : std::nullopt;
}

std::vector<SourceFile> FilesOf(Connection& db, const ImportedDay& day) {
  const auto ids = db.Column<uint32_t>(
      {"SELECT file_id FROM recon_imported_day_file WHERE import_id = ? AND recon_date = ? ORDER BY position",
       day.import_id, day.date});
  return Pluck(ids, [&](uint32_t id) { return FilesWithIds(db, {id}).at(0); });
}

std::optional<ImportedAs> HowImported(Connection& db, uint32_t batch_id) {
  std::optional<ImportedAs> how;
  db.Query({"SELECT file_import_id, is_cut FROM recon_batch WHERE id = ? AND file_import_id IS NOT NULL", batch_id},
           [&](mysql::Row& row) {
             how = ImportedAs();
             row.Read(how->import_id, how->is_cut);
           });
  return how;
}

void SetHowImported(Connection& db, uint32_t draft_id, const std::optional<ImportedAs>& how) {
  UpdateBatch(db, draft_id,
              how ? Sql("file_import_id = ?, is_cut = ?", how->import_id, how->is_cut)
                  : Sql("file_import_id = NULL, is_cut = FALSE"));
}

void NoteImportRun(Connection& db, const Batch& batch, uint32_t revision_import_id) {
  const auto how = HowImported(db, batch.id);
  if (!how) return;
  db.Execute(
      {"UPDATE recon_imported_day SET due = FALSE, revision_import_id = ? WHERE import_id = ? AND recon_date = ?",
       revision_import_id, how->import_id, batch.date});
}

std::vector<Import> PartsOf(Connection& db, const Import& file) {
  return SelectImports(db, {"i.channel_id = ? AND kind IN (?) AND part_of = ? AND undone_at IS NULL ORDER BY i.id",
                            file.channel_id, std::array{ImportKind::kStatement, ImportKind::kEmptyDay}, file.id});
}

std::optional<uint32_t> WholeOf(Connection& db, uint32_t import_id) {
  return db.Scalar<uint32_t>({"SELECT part_of FROM recon_import WHERE id = ? AND part_of IS NOT NULL", import_id});
}

bool PassToFileWithSameRows(Connection& db, const Channel& channel, const Import& of_revision) {
  const ReconDate date = of_revision.reach.value().first;
  const auto others = ImportedDays(db, channel, {date, date});
  const auto heir = std::ranges::find(others, of_revision.id, &ImportedDay::revision_import_id);
  if (heir == others.end()) return false;
  // The old import stays listed as undone, so the revisions need a new one. Its time keeps their order.
  const uint32_t id = AddSourceFile(db, channel, std::nullopt, of_revision.file);
  db.Execute(
      {"INSERT INTO recon_import (id, part_of, channel_id, kind, imported_by, imported_at, first_day, last_day)"
       " SELECT ?, ?, channel_id, kind, imported_by, imported_at, first_day, last_day FROM recon_import WHERE id = ?",
       id, heir->import_id, of_revision.id});
  db.Execute(
      {"UPDATE recon_batch SET import_id = ?, file_import_id = ? WHERE channel_id = ? AND recon_date = ?"
       " AND import_id = ?",
       id, heir->import_id, channel.id, date, of_revision.id});
  db.Execute(
      {"UPDATE recon_imported_day SET revision_import_id = ? WHERE channel_id = ? AND recon_date = ?"
       " AND revision_import_id = ?",
       id, channel.id, date, of_revision.id});
  return true;
}

void MarkFilesWithoutDaysUndone(Connection& db, const Channel& channel, std::string_view actor,
                                std::string_view reason) {
  for (const uint32_t id : db.Column<uint32_t>(
           {"SELECT import_id FROM recon_imported_day d WHERE channel_id = ? GROUP BY import_id HAVING NOT MAX(?)",
            channel.id, IsNotUndone("d.revision_import_id")})) {
    MarkUndone(db, id, actor, reason);
  }
}

}  // namespace reckon::store
