#pragma once

#include <optional>
#include <vector>

#include "store/imports.h"

// Statement files that people import, and which days they give a statement.
namespace reckon::store {

// How a revision came from such a file.
struct ImportedAs {
  uint32_t import_id = 0;
  // Only those rows of the file count whose time is on the day.
  bool is_cut = false;
};

struct ImportedDay : ImportedAs {
  ReconDate date;
  std::optional<int64_t> batch_number;
  // No run has taken it up yet.
  bool due = true;
  // The import of the revision that has its rows, whichever file brought them first.
  std::optional<uint32_t> revision_import_id;
};

struct ImportedStatement {
  ImportedDay day;
  std::vector<SourceFile> files;
};

// Inside a transaction. Returns the import's id.
uint32_t AddStatementFile(Connection& db, const Channel& channel, Import import,
                          const std::vector<ImportedStatement>& statements);

// Of the imports in force, in order of import and date.
std::vector<ImportedDay> ImportedDays(Connection& db, const Channel& channel, engine::DateRange days);
// Empty if the import is of another kind.
std::vector<ImportedDay> DaysOfStatementFile(Connection& db, uint32_t import_id);
// What the day's next run must take: its latest import, unless a run has had that.
std::optional<ImportedDay> DueImport(Connection& db, const Channel& channel, ReconDate date);
std::vector<SourceFile> FilesOf(Connection& db, const ImportedDay& day);

// Unset for a batch whose statement came from its source.
std::optional<ImportedAs> HowImported(Connection& db, uint32_t batch_id);
void SetHowImported(Connection& db, uint32_t draft_id, const std::optional<ImportedAs>& how);
inline bool IsCut(Connection& db, uint32_t batch_id) { return HowImported(db, batch_id).value_or(ImportedAs()).is_cut; }
// If the batch came from an imported file, notes that this revision has that file's rows of the day.
void NoteImportRun(Connection& db, const Batch& batch, uint32_t revision_import_id);

// The imports of the revisions that the file made, as far as they are in force.
std::vector<Import> PartsOf(Connection& db, const Import& file);
// The file's import, for one of its parts.
std::optional<uint32_t> WholeOf(Connection& db, uint32_t import_id);
// If another file in force had the same rows as this import's revisions, makes them that file's, and returns true.
bool PassToFileWithSameRows(Connection& db, const Channel& channel, const Import& of_revision);
// Marks as undone the files whose days have all been withdrawn one by one.
void MarkFilesWithoutDaysUndone(Connection& db, const Channel& channel, std::string_view actor,
                                std::string_view reason);

}  // namespace reckon::store
