#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "domain/errors.h"
#include "operations/statement_plan.h"
#include "store/fetched_files.h"

namespace reckon::operations {
namespace {

struct BatchFile {
  SourceFile file;
  // Unset if its rows name none.
  std::optional<int64_t> number;
  std::optional<ReconDate> latest_day;
};

BatchFile Identify(const StatementSubject& subject, const FileStore& files, const SourceFile& file) {
  BatchFile batch{file};
  DayOfRow day_of(subject.channel.rules.zone);
  RequireControlTotals(ReadStatement(
      *files.Open(file.sha256), file.name, subject.config.format, subject.config.statement, [&](const RecordView& row) {
        subject.keep_going();
        batch.latest_day = std::max(batch.latest_day, std::optional(day_of(row)));
        int64_t number = 0;
        if (!absl::SimpleAtoi(std::string(row.payout_batch), &number) || number == batch.number) return;
        if (batch.number) {
          throw InputRefused(
              fmt::format("it holds the batches {} and {}; import each from a file of its own", *batch.number, number));
        }
        batch.number = number;
      }));
  return batch;
}

// Finds a batch's day as the numbered source does, and the other batches of that day.
class BatchPlanner {
 public:
  explicit BatchPlanner(const StatementSubject& subject)
      : subject_(subject), batch_(Identify(subject, subject.files, subject.file)) {
    const auto db = subject.resources.pool().Get();
    imported_ = store::ImportedDays(*db, subject.channel, {subject.channel.rules.start_date, engine::kLastRecordDay});
    if (!subject.config.first_batch) return;
    store::ForEachNumberedBatch(*db, subject.channel.id, *subject.config.first_batch, [&](store::NumberedBatch batch) {
      if (!fetched_.empty()) batch.latest_day = std::max(batch.latest_day, fetched_.back().latest_day);
      fetched_.push_back(std::move(batch));
    });
  }

  StatementPlan Plan(std::optional<CoveredDays> covers) const {
    const ReconDate date = FindDay();
    if (covers && !covers->Contains(date)) {
      throw InputRefused(
          fmt::format("{}: a batch counts whole for one day, and this one's is {}, which it is not said to cover",
                      subject_.file.name, FormatDate(date)));
    }
    const CoveredDays days = covers.value_or(CoveredDays{date, date});
    RequireImportable(subject_.resources, subject_.channel, days);
    RequireNotOnAnotherDay(subject_, date);

    StatementPlan plan;
    plan.whole = std::make_unique<DaySpool>(subject_.files.ScratchFolder(), days, subject_.channel.rules.keys);
    for (ReconDate day = days.first; day <= days.last; ++day) {
      // A batch says nothing against those of other days.
      const auto files = day == date ? WithThisBatch(KnownFiles(day)) : Pluck(KnownFiles(day), &BatchFile::file);
      plan.statements.push_back({{{}, day, day == date ? batch_.number : std::nullopt}, files});
      for (const SourceFile& file : files) {
        statements::ReadResult read;
        AddWholeFile(subject_, file, day, *plan.whole, read);
        if (file.sha256 == subject_.file.sha256) plan.read = read;
      }
    }
    return plan;
  }

 private:
  // That of its latest row, or that of an earlier batch if that is later.
  ReconDate FindDay() const {
    if (!batch_.latest_day) throw InputRefused(subject_.file.name + ": the batch has no rows, so it is of no day");
    ReconDate date = *batch_.latest_day;
    if (!batch_.number) return date;
    std::multimap<int64_t, ReconDate> days;
    for (const auto& day : imported_) {
      if (day.batch_number) days.emplace(*day.batch_number, day.date);
    }
    for (const auto& batch : fetched_) {
      if (batch.latest_day) days.emplace(batch.number, *batch.latest_day);
    }
    for (const auto& [number, day] : days) {
      if (number < *batch_.number) date = std::max(date, day);
      if (number != *batch_.number || day == date) continue;
      throw InputRefused(fmt::format("{}: batch {} is held for {}, and this file would count it again for {}",
                                     subject_.file.name, number, FormatDate(day), FormatDate(date)));
    }
    return date;
  }

  // Those that the day has or is about to get, and then any others that the source has given for it.
  std::vector<BatchFile> KnownFiles(ReconDate date) const {
    std::vector<SourceFile> files;
    {
      const auto db = subject_.resources.pool().Get();
      const auto due = store::DueImport(*db, subject_.channel, date);
      files = due ? store::FilesOf(*db, *due) : store::FilesOfCurrentRevision(*db, subject_.channel.id, date);
    }
    for (const auto& batch : fetched_) {
      if (batch.latest_day == date) files.push_back(batch.file);
    }
    std::vector<BatchFile> known;
    for (const SourceFile& file : files) AddUnlessThere(Identify(subject_, subject_.resources.files(), file), known);
    std::ranges::stable_sort(known, {}, &BatchFile::number);
    return known;
  }

  std::vector<SourceFile> WithThisBatch(const std::vector<BatchFile>& known) const {
    std::vector<BatchFile> all = {batch_};
    for (const BatchFile& other : known) AddUnlessThere(other, all);
    std::ranges::stable_sort(all, {}, &BatchFile::number);
    return Pluck(all, &BatchFile::file);
  }

  static void AddUnlessThere(const BatchFile& batch, std::vector<BatchFile>& list) {
    const auto is_it = [&](const BatchFile& other) {
      return other.file.sha256 == batch.file.sha256 || (batch.number && other.number == batch.number);
    };
    if (std::ranges::none_of(list, is_it)) list.push_back(batch);
  }

  const StatementSubject& subject_;
  BatchFile batch_;
  std::vector<store::ImportedDay> imported_;
  // Each with the day that it belongs to as its `latest_day`.
  std::vector<store::NumberedBatch> fetched_;
};

}  // namespace

StatementPlan PlanBatch(const StatementSubject& subject, std::optional<CoveredDays> covers) {
  return BatchPlanner(subject).Plan(covers);
}

}  // namespace reckon::operations
