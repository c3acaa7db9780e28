#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "domain/bank_series.h"

namespace reckon {
namespace {

class GapFinder {
 public:
  explicit GapFinder(absl::TimeZone zone) : zone_(zone) {}

  // Each series is held against the one that reaches furthest so far.
  void Check(const std::vector<BankSeries>& all) {
    std::set<ReconDate> without_balances;
    for (const BankSeries& series : all) {
      if (!series.has_balances()) without_balances.insert(series.last_day());
    }
    const BankSeries* furthest = nullptr;
    for (const BankSeries& series : all) {
      if (!series.has_balances()) continue;
      if (furthest != nullptr && furthest->Overlaps(series)) {
        Compare(*furthest, series);
      } else if (furthest != nullptr && furthest->back().closing_minor != series.front().opening_minor) {
        const auto between = without_balances.upper_bound(furthest->last_day());
        if (between == without_balances.end() || *between > series.front().last_day)
          ReportGap(furthest->back(), series.front());
      }
      if (furthest == nullptr || series.last_day() >= furthest->last_day()) furthest = &series;
    }
  }

  void ReportUnread(const BankStatement& statement) {
    int64_t turnover_minor = 0;
    for (const auto& [day, booked] : statement.days) turnover_minor = CheckedAdd(turnover_minor, booked.turnover_minor);
    Report(fmt::format("unread {} {}", NameOf(statement), statement.opening_minor.value_or(0)), statement.last_day,
           RecordOf(statement, turnover_minor), {},
           fmt::format("the bank's statement of {} could not be read again with this version's parser, so a return in "
                       "it may be missed; import it again ({})",
                       FormatDate(statement.last_day), statement.unread_cause));
  }

  // Once for each day, whichever files had the entries.
  void ReportUnconfirmed(std::span<const BankStatement> statements) {
    std::map<std::pair<ReconDate, Currency>, std::vector<const BankLine*>> days;
    for (const BankStatement& statement : statements) {
      for (const BankLine& entry : statement.unconfirmed) days[{entry.day, entry.currency}].push_back(&entry);
    }
    for (const auto& [key, entries] : days) {
      const auto& [day, currency] = key;
      BankDay total;
      std::vector<Record> shown;
      for (const BankLine* entry : entries) {
        total += BankDay::Of(entry->signed_minor);
        if (shown.size() < kMostOtherRecords) shown.push_back(entry->AsRecord(zone_));
      }
      const BankStatement place{.number = "unconfirmed entries",
                                .currency = currency,
                                .last_day = day,
                                .file_id = entries.front()->file_id,
                                .line = entries.front()->line};
      Report(fmt::format("unconfirmed {} {}", currency.code(), FormatDate(day)), day,
             RecordOf(place, total.turnover_minor), std::move(shown),
             fmt::format("an interim report or a download has entries of {} that a file of the whole day lacks, so "
                         "they do not count: {} in all, for {}",
                         FormatDate(day), entries.size(), FormatMoney(total.turnover_minor, currency)));
    }
  }

  // Holds each download against the one that has most of a day. A bank that limits its rows cuts into the first day.
  void CompareDownloads(std::span<const BankStatement> statements) {
    std::map<Currency, std::map<ReconDate, const BankStatement*>> fullest;
    for (const BankStatement& download : statements) {
      if (download.kind != BankStatementKind::kDownload) continue;
      for (const auto& [day, booked] : download.days) {
        const BankStatement*& most = fullest[download.currency][day];
        const auto rank = [](const BankDay& d) { return std::pair(d.turnover_minor, d.digest); };
        if (most == nullptr || rank(most->days.at(day)) < rank(booked)) most = &download;
      }
    }
    for (const BankStatement& download : statements) {
      if (!download.complete_to) continue;
      const auto& days = fullest[download.currency];
      for (auto at = days.upper_bound(download.first_day); at != days.end() && at->first <= *download.complete_to;
           ++at) {
        const auto& [day, most] = *at;
        const BankDay own = download.days.contains(day) ? download.days.at(day) : BankDay();
        if (own == most->days.at(day)) continue;
        Report(fmt::format("downloads {} {}", download.currency.code(), FormatDate(day)), day,
               RecordOf(*most, most->days.at(day).turnover_minor), {RecordOf(download, own.turnover_minor)},
               fmt::format("the downloads that end on {} and {} list other entries for {}, and those of both count; "
                           "undo the import of the wrong one",
                           FormatDate(download.last_day), FormatDate(most->last_day), FormatDate(day)));
        break;
      }
    }
  }

  std::vector<SubjectFinding> Finish() && {
    std::vector<SubjectFinding> findings;
    findings.reserve(found_.size());
    for (auto& [subject, finding] : found_) findings.push_back({subject, std::move(finding)});
    return findings;
  }

 private:
  static std::string NameOf(const BankStatement& statement) {
    return fmt::format("{} {} {}", statement.currency.code(), FormatDate(statement.last_day), statement.number);
  }

  Record RecordOf(const BankStatement& statement, int64_t amount_minor) const {
    Record record{{.side = Side::kInternal, .kind = Kind::kAdjustment, .currency = statement.currency}};
    record.amount_minor = amount_minor;
    record.date = statement.last_day;
    record.occurred_at = SpanOf(record.date, zone_).begin;
    record.file_id = statement.file_id;
    record.line = statement.line;
    record.channel_ref = statement.number;
    return record;
  }

  void Report(std::string subject, ReconDate date, Record record, std::vector<Record> others, std::string explanation) {
    const int64_t record_count = 1 + std::ssize(others);
    found_.emplace(std::move(subject), Finding{.type = DiffType::kBankBalanceGap,
                                               .date = date,
                                               .internal = std::move(record),
                                               .others = std::move(others),
                                               .record_count = record_count,
                                               .run_type = RunType::kBank,
                                               .explanation = std::move(explanation)});
  }

  void ReportGap(const BankStatement& before, const BankStatement& after) {
    const auto money = [&](std::optional<int64_t> minor) { return FormatMoney(*minor, after.currency); };
    Report(fmt::format("gap {} {} {} {}", after.currency.code(), FormatDate(after.last_day), *after.opening_minor,
                       after.number),
           after.last_day, RecordOf(after, CheckedAdd(*after.opening_minor, -*before.closing_minor)),
           {RecordOf(before, *before.closing_minor)},
           fmt::format("the bank's statement of {} closes with {}, but the next, of {}, opens with {}",
                       FormatDate(before.last_day), money(before.closing_minor), FormatDate(after.last_day),
                       money(after.opening_minor)));
  }

  void Compare(const BankSeries& earlier, const BankSeries& later) {
    const ReconDate first = later.first_day();
    const ReconDate last = std::min(earlier.last_day(), later.last_day());
    // An opening balance may be that of its day's start, middle or end, so that day's entries need not all be there.
    const bool both_whole = earlier.BalanceOn(first - 1) == later.BalanceOn(first - 1);
    if (earlier.BalanceOn(first) != later.BalanceOn(first) ||
        (both_whole && later.days().contains(first) && !earlier.UnlistedUntil(first) &&
         earlier.On(first) != later.On(first))) {
      ReportContradiction(earlier, later, first);
    }
    std::set<ReconDate> days;
    for (const BankSeries* series : {&earlier, &later}) {
      const auto& booked = series->days();
      for (auto day = booked.upper_bound(first); day != booked.end() && day->first <= last; ++day)
        days.insert(day->first);
    }
    for (const ReconDate day : days) {
      if (const auto next = std::max(earlier.UnlistedUntil(day), later.UnlistedUntil(day))) {
        if (*next <= last && earlier.BalanceOn(*next) != later.BalanceOn(*next))
          ReportContradiction(earlier, later, *next);
      } else if (earlier.On(day) != later.On(day)) {
        ReportContradiction(earlier, later, day);
      }
    }
  }

  // Once for each two statements, on the first day on which they differ.
  void ReportContradiction(const BankSeries& earlier, const BankSeries& later, ReconDate day) {
    const BankStatement& one = earlier.StatementOf(day);
    const BankStatement& other = later.StatementOf(day);
    const int64_t apart_minor = CheckedAdd(later.BalanceOn(day), -earlier.BalanceOn(day));
    const int64_t turnover_minor = std::max(earlier.On(day).turnover_minor, later.On(day).turnover_minor);
    const std::string how = apart_minor == 0 ? "they list other entries"
                                             : fmt::format("one ends it with {}, and the other with {}",
                                                           FormatMoney(earlier.BalanceOn(day), one.currency),
                                                           FormatMoney(later.BalanceOn(day), one.currency));
    Report(fmt::format("overlap {} {}", NameOf(one), NameOf(other)), day,
           RecordOf(other, apart_minor != 0 ? apart_minor : turnover_minor), {RecordOf(one, earlier.BalanceOn(day))},
           fmt::format("the bank's statements of {} and {} disagree on {}: {}", FormatDate(one.last_day),
                       FormatDate(other.last_day), FormatDate(day), how));
  }

  absl::TimeZone zone_;
  std::map<std::string, Finding> found_;
};

}  // namespace

std::vector<SubjectFinding> FindBalanceGaps(std::span<const BankStatement> statements, absl::TimeZone zone) {
  GapFinder finder(zone);
  for (const auto& [currency, series] : SeriesOf(statements)) finder.Check(series);
  for (const BankStatement& statement : statements) {
    if (!statement.unread_cause.empty()) finder.ReportUnread(statement);
  }
  finder.ReportUnconfirmed(statements);
  finder.CompareDownloads(statements);
  return std::move(finder).Finish();
}

}  // namespace reckon
