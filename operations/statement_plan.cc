#include "operations/statement_plan.h"

#include <fmt/core.h>

#include "domain/errors.h"
#include "domain/statement_day.h"
#include "store/closes.h"
#include "store/parsed_statement.h"
#include "store/sealed_days.h"

namespace reckon::operations {
namespace {

constexpr int kMostDays = 3660;

// A dashboard gives these for any range of time, so a row of another day is never one that was settled late.
bool IsDownloadedByRange(const statements::Format& format) {
  return format.name == "stripe_itemized" || format.name == "paypal_activity";
}

// A file that a source could have given for the day counts whole, as it would then.
std::optional<StatementPlan> PlanWholeDay(const StatementSubject& subject, ReconDate date) {
  StatementPlan plan;
  plan.statements.push_back({{{}, date}, {subject.file}});
  plan.whole =
      std::make_unique<DaySpool>(subject.files.ScratchFolder(), CoveredDays{date, date}, subject.channel.rules.keys);
  int64_t of_other_days = 0;
  try {
    of_other_days = AddWholeFile(subject, subject.file, date, *plan.whole, plan.read);
  } catch (const InputRefused&) {
    // If the fault is in the file and not in its days, cutting it says so too.
    return std::nullopt;
  }
  if (plan.read.records > 0) RequireNotOnAnotherDay(subject, date);
  if (of_other_days == 0) return plan;
  plan.warnings.push_back(fmt::format("{} rows have the time of another day, and count for {}, whose statement this is",
                                      of_other_days, FormatDate(date)));
  if (of_other_days == plan.read.records) plan.doubts.push_back("none of its rows is of " + FormatDate(date));
  return plan;
}

// The rows of a cut file that lie outside its days.
class Strays {
 public:
  Strays(CoveredDays covers, absl::TimeZone zone) : covers_(covers), zone_(zone) {}

  void Note(const RecordView& row) {
    seen_.Include(row.date);
    if (row.kind == Kind::kPayment) payments_.Include(row.date);
    if (covers_.Contains(row.date)) {
      ++inside_;
      return;
    }
    rows_[{row.date, row.kind, row.currency}].Add(row);
    ++(row.date < covers_.first ? before_ : after_);
    // The midnight of another zone is less than a day away.
    if (row.date >= covers_.first - 1 && row.date <= covers_.last + 1) return;
    ++far_;
    const bool undoes = row.kind != Kind::kPayment && !row.settlement_only && row.date < covers_.first;
    if (undoes && (!earliest_undoing_ || row.date < earliest_undoing_->date)) earliest_undoing_ = row;
  }

  void AddTo(StatementPlan& plan) && {
    plan.left_out = std::move(rows_);
    if (before_ + after_ == 0) return;
    const std::string first = FormatDate(covers_.first);
    const std::string last = FormatDate(covers_.last);
    plan.warnings.push_back(
        fmt::format("{} rows are left out, and count for no day: {} before {} and {} after {}, in {}", before_ + after_,
                    before_, first, after_, last, zone_.name()));
    if (inside_ == 0 || far_ > inside_) {
      plan.doubts.push_back(fmt::format("its rows are of {} to {}, and {} of {} lie in {}..{}", FormatDate(seen_.first),
                                        FormatDate(seen_.last), inside_, inside_ + before_ + after_, first, last));
    } else if (const auto& row = earliest_undoing_; row && (payments_.empty() || row->date < payments_.first)) {
      plan.doubts.push_back(fmt::format(
          "the {} in line {} is of {}, before any payment of the file. If it carries its payment's time, its own day "
          "cannot be told, and it would be left out; a file of one day takes such rows",
          Name(row->kind), row->line, FormatDate(row->date)));
    }
    if ((before_ == 0) == (after_ == 0)) return;
    plan.maybe_incomplete = before_ > 0 ? covers_.last : covers_.first;
    plan.warnings.push_back(
        fmt::format("if the download was cut at another zone's midnight, it lacks the {} hours of {}; download a day "
                    "more at each end",
                    before_ > 0 ? "last" : "first", FormatDate(*plan.maybe_incomplete)));
  }

 private:
  CoveredDays covers_;
  absl::TimeZone zone_;
  RowsByDay rows_;
  engine::DateRange seen_;
  engine::DateRange payments_;
  int64_t inside_ = 0;
  int64_t before_ = 0;
  int64_t after_ = 0;
  int64_t far_ = 0;
  std::optional<RecordFigures> earliest_undoing_;
};

}  // namespace

bool ComesInBatches(const ChannelConfig& config) {
  return config.first_batch || config.format->name == "adyen_settlement";
}

void RequireImportable(Resources& resources, const store::Channel& channel, CoveredDays days) {
  if (days.last < days.first || days.last - days.first >= kMostDays)
    throw UsageError(fmt::format("a file can cover 1 to {} days", kMostDays));
  const MatchRules& rules = channel.rules;
  if (days.first < rules.start_date) {
    throw UsageError(fmt::format("{} is before the start_date of {}, {}", FormatDate(days.first), channel.name,
                                 FormatDate(rules.start_date)));
  }
  const auto db = resources.pool().Get();
  if (const ReconDate today = DateOf(store::Now(*db), rules.zone); days.last >= today) {
    throw UsageError(
        fmt::format("no statement can be complete for {}, which has not ended in {}; the last day that has is {}",
                    FormatDate(days.last), rules.zone.name(), FormatDate(today - 1)));
  }
  const engine::SealedDays sealed = store::ReadSealedDays(*db);
  std::set<ReconDate> all;
  for (ReconDate date = days.first; date <= days.last; ++date) {
    sealed.RequireOpen(date);
    all.insert(date);
  }
  store::RequireNoneClosed(*db, channel, all);
}

int64_t AddWholeFile(const StatementSubject& subject, const SourceFile& file, ReconDate date, DaySpool& rows,
                     statements::ReadResult& read) {
  const FileStore& files = file.sha256 == subject.file.sha256 ? subject.files : subject.resources.files();
  StatementDayCheck check(date, subject.channel.rules, subject.config.format->spans_days);
  DayOfRow day_of(subject.channel.rules.zone);
  int64_t of_other_days = 0;
  read = ReadStoredStatement(files, subject.config, file, date, [&](RecordView row) {
    subject.keep_going();
    check.Add(row);
    if (day_of(row) != date) ++of_other_days;
    row.date = date;
    rows.Add(row);
  });
  check.Finish();
  return of_other_days;
}

void RequireNotOnAnotherDay(const StatementSubject& subject, ReconDate date) {
  const auto user =
      store::BatchWithSameFile(*subject.resources.pool().Get(), subject.channel, {.date = date}, subject.file);
  if (user) throw InputRefused(fmt::format("{}: the same file is already part of {}", subject.file.name, *user));
}

StatementPlan PlanDays(const StatementSubject& subject, CoveredDays covers) {
  if (covers.first == covers.last && !IsDownloadedByRange(*subject.config.format)) {
    if (auto plan = PlanWholeDay(subject, covers.first)) return std::move(*plan);
  }
  StatementPlan plan;
  Strays strays(covers, subject.channel.rules.zone);
  plan.cut =
      std::make_unique<StatementCut>(subject.files, subject.config, subject.file, covers, [&](const RecordView& row) {
        subject.keep_going();
        strays.Note(row);
      });
  plan.read = plan.cut->result();
  std::move(strays).AddTo(plan);
  for (ReconDate date = covers.first; date <= covers.last; ++date)
    plan.statements.push_back({{{.is_cut = true}, date}, {subject.file}});
  return plan;
}

}  // namespace reckon::operations
