#include <fmt/core.h>

#include "domain/lists.h"
#include "jobs/commands/commands.h"
#include "jobs/covers_option.h"
#include "jobs/interruption.h"
#include "jobs/preview_views.h"
#include "jobs/retry_notices.h"
#include "jobs/session.h"
#include "operations/inspection.h"
#include "operations/statement_files.h"
#include "store/imported_days.h"
#include "workflows/catalog.h"

namespace reckon::jobs {
namespace {

using operations::StatementDay;
using operations::StatementImport;

int64_t CountOf(const operations::RowsByDay& rows) {
  int64_t count = 0;
  for (const auto& [key, sums] : rows) count += sums.settled.count + sums.other.count;
  return count;
}

Fields FileFields(const StatementImport& import) {
  return {{"import_id", import.import_id},
          {"covers", FormatDate(import.days.front().date) + ".." + FormatDate(import.days.back().date)},
          {"rows_counted", CountOf(import.rows)},
          {"rows_left_out", CountOf(import.left_out)},
          {"control_totals", import.control_totals}};
}

Fields DayFields(const StatementDay& day, const Fields& more) {
  Fields fields = {{"date", day.date}, {"change", day.change}, {"rows_before", day.rows.now}, {"rows", day.rows.after}};
  fields.insert(fields.end(), more.begin(), more.end());
  return fields;
}

Part LeftOutPart(const StatementImport& import) { return {"left_out", RowsPart(import.left_out).rows}; }

void PrintRemarks(const StatementImport& import) {
  for (const std::string& warning : import.warnings) PrintProgress(warning);
  if (import.repeated) PrintProgress(fmt::format("this repeats import {}", *import.import_id));
}

Exit Preview(const Invocation& call, const operations::StatementFile& file) {
  const StatementImport import = operations::PreviewStatementFile(*OpenDatabase(call), file, ThrowIfInterrupted);
  Part days{"days"};
  for (const StatementDay& day : import.days)
    days.rows.push_back(DayFields(day, {{"to_match", day.to_match}, {"would_match", day.would_match}}));
  Fields fields = FileFields(import);
  fields.emplace_back("+dry_run", true);
  PrintDocument(call.output, fields, {days, RowsPart(import.rows), LeftOutPart(import)});
  PrintRemarks(import);
  PrintProgress("nothing was stored");
  return Exit::kDone;
}

// A day that was waiting for its statement is run by its own workflow, and not by the backfill.
void AwaitDays(Session& session, const std::string& channel, const StatementImport& import) {
  PrintProgress(fmt::format("import {}: running {} {} as {}", *import.import_id, import.days.size(),
                            import.days.size() == 1 ? "day" : "days", import.backfill->id));
  const std::vector<std::string> days = Pluck(
      import.days, [&](const StatementDay& day) { return workflows::DayWorkflow(channel, FormatDate(day.date)).id; });
  std::vector<std::string> all = days;
  all.push_back(import.backfill->id);
  RetryNotices notices(session, std::move(all));
  session.Await(*import.backfill, [&] { notices.Show(); });
  for (const std::string& id : days) {
    const auto run = session.runs().Describe(id);
    if (!run || run->status != temporal::WorkflowStatus::kRunning) continue;
    while (session.temporal().Wait({id}, Duration(200)).status == temporal::WorkflowStatus::kRunning) {
      ThrowIfInterrupted();
      notices.Show();
    }
  }
  session.DeliverEvents();
}

// Returns how many days have failed.
int PrintDays(const Invocation& call, Resources& resources, const std::string& channel, const StatementImport& import) {
  const auto statuses = operations::InspectDays(resources, channel, import.days.front().date, import.days.back().date);
  Part days{"days"};
  int failed = 0;
  for (size_t i = 0; i < statuses.size(); ++i) {
    const operations::DayStatus& status = statuses[i];
    const bool is_due = store::DueImport(*resources.pool().Get(), resources.Channel(channel), status.date).has_value();
    const store::Batch* batch = status.batches.empty() ? nullptr : &status.batches.back();
    const bool was_run = batch != nullptr && !(is_due && batch->summed_up());
    const bool is_done = was_run && batch->summed_up();
    if (!is_done) ++failed;
    days.rows.push_back(DayFields(
        import.days[i], {{"+batch_no", was_run ? Cell(batch->batch_no) : Cell()},
                         {"state", was_run ? Cell(batch->state) : Cell("NOT_RUN")},
                         {"matched", is_done ? Cell(status.Count(Side::kChannel, Outcome::kMatched)) : Cell()},
                         {"suspended", is_done ? Cell(status.Count({}, Outcome::kSuspended)) : Cell()},
                         {"open_differences", is_done ? Cell(status.OpenDifferences()) : Cell()},
                         {"remark", status.Remark()}}));
  }
  PrintDocument(call.output, FileFields(import), {days, LeftOutPart(import)});
  return failed;
}

Exit Import(const Invocation& call) {
  const operations::StatementFile file{*call.Text("--channel"), *call.Text("file"), CoveredDaysOf(call),
                                       call.Has("--replace"), call.Has("--repair")};
  if (!std::filesystem::exists(file.path)) throw UsageError("there is no file " + file.path.string());
  if (call.Has(kTryImportOption.name)) return Preview(call, file);

  Session session(call);
  session.HostWorkerUnlessDeclined();
  const StatementImport import =
      operations::ImportStatementFile(session.resources(), session.runs(), file, call.Actor(), ThrowIfInterrupted);
  if (import.backfill) AwaitDays(session, file.channel, import);
  const int failed = PrintDays(call, session.resources(), file.channel, import);
  PrintRemarks(import);
  if (failed == 0) return Exit::kDone;
  throw std::runtime_error(
      fmt::format("{} of {} days failed; the same command goes on with them", failed, import.days.size()));
}

}  // namespace

Commands StatementsCommand() {
  return {{"statements", "A channel's statements"},
          {"statements import",
           "Load a statement of one day or of many, and reconcile its days",
           {{"file", "FILE", "In the channel's format", Option::kRequired},
            kChannelOption,
            {"--covers", "FROM..TO", "The file has all of the channel's rows of these days. An Adyen batch needs none"},
            {"--replace", "", "It is right even where it seems to be of other days, or takes most of a day away"},
            {"--repair", "", "Repair what may be repaired; without it, nothing is"},
            kTryImportOption,
            kByOption,
            kNoWorkerOption},
           Import}};
}

}  // namespace reckon::jobs
