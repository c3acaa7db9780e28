#include "intake/imported_statement.h"

#include "domain/errors.h"
#include "intake/row_prints.h"
#include "intake/same_statement.h"
#include "intake/source_file.h"
#include "intake/statement_cut.h"
#include "store/imported_days.h"

namespace reckon {
namespace {

// A numbered source that has none of these for their day has put them on another.
bool HasBatchOfSource(store::Connection& db, const ChannelConfig& config, const store::Channel& channel,
                      ReconDate date) {
  return config.first_batch &&
         std::ranges::any_of(store::ImportedDays(db, channel, {date, date}),
                             [&](const auto& day) { return day.batch_number >= config.first_batch; });
}

}  // namespace

bool ImportStandsAgainst(const std::vector<DownloadedFile>& fetched, const FileStore& files, store::Pool& pool,
                         const ChannelConfig& config, const store::Channel& channel, ReconDate date,
                         const std::function<void()>& keep_going) {
  const auto current = store::CurrentBatch(*pool.Get(), channel, date);
  if (!current || !store::HowImported(*pool.Get(), current->id)) return false;
  if (fetched.empty()) return !HasBatchOfSource(*pool.Get(), config, channel, date);

  const auto revisions = store::BatchesOfDays(*pool.Get(), channel, date, date);
  for (const store::Batch& replaced : revisions) {
    if (replaced.is_draft() || store::HowImported(*pool.Get(), replaced.id)) continue;
    const auto its_files = store::FilesOfBatch(*pool.Get(), replaced.id);
    if (IsSameStatement(files, config, its_files, fetched, keep_going)) return true;
  }

  RowPrints rows;
  const auto add = [&](const RecordView& row) {
    keep_going();
    rows.Add(row);
  };
  try {
    for (const DownloadedFile& file : fetched) ReadStoredStatement(files, config, AsSourceFile(file), date, add);
  } catch (const InputRefused&) {
    // Parsing will say so.
    return false;
  }
  return ChangesNothing(
      std::move(rows).ChangesSince(RowPrints::OfRevision(*pool.Get(), channel, *current, keep_going)));
}

}  // namespace reckon
