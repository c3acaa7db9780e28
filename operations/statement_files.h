#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "domain/record_versions.h"
#include "intake/local_files.h"
#include "operations/previews.h"
#include "operations/runs.h"

// Statements that a person brings as a file, of one day or of many.
namespace reckon::operations {

struct StatementFile {
  std::string channel;
  std::filesystem::path path;
  // The whole days for which the file is complete. Only a format whose files span days goes without.
  std::optional<CoveredDays> covers;
  // Takes it even if it seems to be of other days, or takes most of a day's rows away.
  bool replace = false;
  bool repair = false;
  std::optional<FileLabel> label;
};

// What a file does to a day's statement.
enum class DayChange : uint8_t { kNew, kChanged, kSame };
constexpr auto NamesOf(DayChange) { return Names("NEW", "CHANGED", "SAME"); }

struct StatementDay {
  ReconDate date;
  DayChange change = DayChange::kNew;
  // `now` are those of the day's current revision.
  NowAndAfter<int64_t> rows;
  // Only in a preview: the rows that need a match, and those of them that match the records held.
  int64_t to_match = 0;
  int64_t would_match = 0;
};

struct StatementImport {
  // Unset in a preview, unless the file only repeats that import.
  std::optional<uint32_t> import_id;
  bool repeated = false;
  // OK or ABSENT.
  std::string control_totals;
  // In order, with those that have no rows.
  std::vector<StatementDay> days;
  RowsByDay rows;
  // The rows of days outside `covers`. They count for no day.
  RowsByDay left_out;
  // Sentences for the person who imports it.
  std::vector<std::string> warnings;
  // Runs the days. Unset in a preview, and if no day has to be run.
  std::optional<temporal::WorkflowRef> backfill;
};

// What ImportStatementFile would do. It throws what that would, and stores nothing.
StatementImport PreviewStatementFile(Resources& resources, const StatementFile& file,
                                     const std::function<void()>& keep_going);

// Keeps the file, whole or not at all, and starts the runs of its days without waiting for them. Throws UsageError for
// a mistake in the request, and InputRefused for a file that cannot count.
StatementImport ImportStatementFile(Resources& resources, const Runs& runs, const StatementFile& file,
                                    std::string_view actor, const std::function<void()>& keep_going);

}  // namespace reckon::operations
