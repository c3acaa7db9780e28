#pragma once

#include <map>

#include "store/batches.h"

// Looking at the sources of statements again, after their runs.
namespace reckon::store {

// The current revisions that were made since then, and the first revisions that were fetched since then and failed at
// their download or parsing. In order of date.
std::vector<Batch> BatchesToRecheck(Connection& db, const Channel& channel, Instant since);
std::vector<Batch> WithdrawnBatches(Connection& db, const Channel& channel, ReconDate date);

// Why the last look at the day's source failed. Empty if it did not.
void SetLookProblem(Connection& db, const Channel& channel, ReconDate date, const std::optional<std::string>& problem);
std::map<ReconDate, std::string> LookProblems(Connection& db, const Channel& channel, ReconDate from, ReconDate to);
int64_t CountLookProblems(Connection& db, const Channel& channel);

// For a day without a current revision: a hash of the files that a look last started a run for.
std::string TriedContent(Connection& db, const Channel& channel, ReconDate date);
void SetTriedContent(Connection& db, const Channel& channel, ReconDate date, const std::string& content);

}  // namespace reckon::store
