#pragma once

#include <memory>

#include "intake/statement_cut.h"
#include "operations/statement_files.h"
#include "store/imported_days.h"

// Which statement an imported file gives each of its days.
namespace reckon::operations {

struct StatementPlan {
  // One for each day, in order.
  std::vector<store::ImportedStatement> statements;
  // The file itself, with all its rows.
  statements::ReadResult read;
  // One of the two holds the rows of the statements.
  std::unique_ptr<StatementCut> cut;
  std::unique_ptr<DaySpool> whole;
  RowsByDay left_out;
  std::vector<std::string> warnings;
  // Why it is taken only with `replace`.
  std::vector<std::string> doubts;
  // A day at one end, whose first or last hours the file may lack.
  std::optional<ReconDate> maybe_incomplete;

  const DaySpool& rows() const { return cut ? cut->rows() : *whole; }
  CoveredDays days() const { return {statements.front().day.date, statements.back().day.date}; }
};

struct StatementSubject {
  Resources& resources;
  const store::Channel& channel;
  const ChannelConfig& config;
  // It has `file`, and need not be the lasting store.
  const FileStore& files;
  SourceFile file;
  const std::function<void()>& keep_going;
};

// Whether the channel's files are batches, each of which belongs to one day whatever the days of its rows.
bool ComesInBatches(const ChannelConfig& config);
// Throws unless all of the days can get a statement now.
void RequireImportable(Resources& resources, const store::Channel& channel, CoveredDays days);

// Both throw InputRefused.
StatementPlan PlanDays(const StatementSubject& subject, CoveredDays covers);
StatementPlan PlanBatch(const StatementSubject& subject, std::optional<CoveredDays> covers);

// Adds a file that counts whole to `rows`, after the checks of a run. Returns how many rows are of other days.
int64_t AddWholeFile(const StatementSubject& subject, const SourceFile& file, ReconDate date, DaySpool& rows,
                     statements::ReadResult& read);
// The same rows on two days would all be reported as duplicates.
void RequireNotOnAnotherDay(const StatementSubject& subject, ReconDate date);

}  // namespace reckon::operations
