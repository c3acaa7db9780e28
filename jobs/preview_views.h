#pragma once

#include "engine/judgements.h"
#include "jobs/command.h"
#include "jobs/output.h"
#include "operations/previews.h"

namespace reckon::jobs {

inline const Option kTryImportOption{"--dry-run", "", "Only say what it would do, and store nothing"};

// `key`, followed by the counts and sums.
Fields WithRowSums(Fields key, const operations::RowSums& sums, Currency currency);
Part RowsPart(const operations::RowsByDay& rows);

// `counts` are those that the import itself prints. What it would do to differences comes after them and the parts.
void PrintPreview(OutputFormat format, Fields counts, std::vector<Part> parts, const engine::JudgementCounts& judged,
                  const operations::DifferencesByDay& differences);

}  // namespace reckon::jobs
