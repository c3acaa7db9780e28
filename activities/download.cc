#include <fmt/core.h>

#include "activities/activities.h"
#include "activities/payout_reports.h"
#include "activities/settlement.h"
#include "channels/statement_source.h"
#include "domain/errors.h"
#include "intake/imported_statement.h"
#include "intake/same_statement.h"
#include "intake/source_file.h"
#include "store/fetched_files.h"
#include "store/imported_days.h"
#include "store/rechecks.h"

namespace reckon::activities {
namespace {

struct Statement {
  std::vector<SourceFile> files;
  std::optional<store::ImportedAs> imported;
};

Statement StoredStatement(const StageCall& call) {
  const auto db = call.Db();
  const auto current = store::CurrentBatch(*db, call.channel, call.batch.date);
  return current ? Statement{store::FilesOfBatch(*db, current->id), store::HowImported(*db, current->id)} : Statement();
}

// Rows that the day has already are taken from the file that it has them from, so that no new revision is made.
Statement StatementOf(const StageCall& call, const store::ImportedDay& due) {
  const auto current = store::CurrentBatch(*call.Db(), call.channel, call.batch.date);
  if (!current || current->import_id != due.revision_import_id)
    return {store::FilesOf(*call.Db(), due), static_cast<const store::ImportedAs&>(due)};
  const Statement stored = StoredStatement(call);
  return {stored.files, store::ImportedAs{due.import_id, stored.imported && stored.imported->is_cut}};
}

Statement Fetch(const StageCall& call, const SourceContext& context) {
  const store::StatementOrigin origin = store::DayRow(*call.Db(), call.channel, call.batch.date).Read().origin;
  if (origin == store::StatementOrigin::kEmptyDay) return {};
  Statement stored = StoredStatement(call);
  if (origin == store::StatementOrigin::kStore) return stored;
  std::vector<DownloadedFile> files;
  try {
    files = OpenStatementSource(context)->Download(call.batch.date);
  } catch (const SourceNotReady&) {
    if (!stored.imported) throw;
    return stored;
  }
  const bool is_no_news = IsSameStatement(call.files(), call.config, stored.files, files, call.KeepGoing()) ||
                          ImportStandsAgainst(files, call.files(), *context.pool, call.config, call.channel,
                                              call.batch.date, call.KeepGoing());
  return is_no_news ? stored : Statement{Pluck(files, AsSourceFile)};
}

std::string Describe(const std::vector<SourceFile>& files) {
  std::string text;
  for (const SourceFile& file : files) {
    text += fmt::format("{}{} bytes, {} checked", text.empty() ? "" : "; ", file.size,
                        file.verified_checksum.empty() ? "no checksum" : file.verified_checksum);
  }
  return text.empty() ? "no file" : text;
}

}  // namespace

StageResult Download(const StageCall& call) {
  const SourceContext context{call.config, &call.files(), &call.environment.resources.pool(), call.channel.id,
                              call.KeepGoing()};
  const auto due = store::DueImport(*call.Db(), call.channel, call.batch.date);
  Statement statement;
  std::optional<std::string> payout_reports;
  try {
    statement = due ? StatementOf(call, *due) : Fetch(call, context);
    // An import must not depend on the source. A later run catches up on the reports.
    if (!due) payout_reports = FetchPayoutReports(call, context);
  } catch (const PermanentFailure&) {
    throw;
  } catch (const std::runtime_error& error) {
    call.activity.ThrowIfStopped();
    // A broken transfer gets a few quick tries. After those, or if the file has changed, it is back to waiting.
    constexpr int kQuickTries = 3;
    if (dynamic_cast<const SourceNotReady*>(&error) == nullptr && call.activity.info().attempt < kQuickTries) throw;
    return call.Wait(error.what());
  }
  // If the day's statement is the same as before, no later stage runs that would use the reports.
  const bool was_run = store::CurrentBatch(*call.Db(), call.channel, call.batch.date).has_value();
  if (payout_reports && was_run) SettlePayouts(call);
  return call.Finish([&](store::Connection& db) {
    store::SetLookProblem(db, call.channel, call.batch.date, std::nullopt);
    store::SetHowImported(db, call.batch.id, statement.imported);
    const std::vector<SourceFile>& files = statement.files;
    const auto known = store::FilesOfBatch(db, call.batch.id);
    if (!std::ranges::equal(known, files, {}, &SourceFile::sha256, &SourceFile::sha256)) {
      store::ReplaceFilesOfDraft(db, call.channel, call.batch.id, files);
      store::SetContentKey(db, call.batch.id, "");
    }
    return Describe(files) + (payout_reports ? "; " + *payout_reports : "");
  });
}

}  // namespace reckon::activities
