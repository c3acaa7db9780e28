#include "operations/report.h"

#include <fmt/core.h>

#include "config/run_kind.h"
#include "jobs/chosen_channels.h"
#include "jobs/commands/commands.h"
#include "jobs/interruption.h"
#include "jobs/session.h"
#include "jobs/views.h"
#include "messages/spreadsheet.h"
#include "operations/match_rates.h"
#include "operations/record_caveats.h"

namespace reckon::jobs {
namespace {

using json::Spreadsheet;

using operations::ReportRow;

Cell ShareOf(int64_t part, int64_t whole) {
  if (whole == 0) return {};
  return RawJson{fmt::format("{:.8f}", static_cast<double>(part) / static_cast<double>(whole))};
}

Fields FieldsOf(const ReportRow& row) {
  const operations::Figures& f = row.figures;
  const auto amount = [&](Tally tally) {
    return row.currency ? Cell(Amount{tally.amount_minor, *row.currency}) : Cell();
  };
  // A day without results has no counts, which differs from a day without records.
  const bool known = row.currency || row.state == BatchState::kFinished;
  const auto count = [&](int64_t number) { return known ? Cell(number) : Cell(); };
  const auto rate = [&](Tally tally) { return ShareOf(tally.count, f.base); };
  return {{"scope", row.date      ? "day"
                    : row.channel ? "channel"
                                  : "all"},
          {"channel", row.channel},
          {"date", row.date},
          {"state", row.date && !row.state ? Cell("NOT_RUN") : Cell(row.state)},
          {"currency", row.currency},
          {"statement_count", count(f.statement.count)},
          {"+statement_amount_minor", amount(f.statement)},
          {"+internal_count", count(f.internal.count)},
          {"+internal_amount_minor", amount(f.internal)},
          {"+matched_count", count(f.matched.count)},
          {"+matched_amount_minor", amount(f.matched)},
          {"+suspended_count", count(f.suspended)},
          {"open_count", count(f.open.count)},
          {"+open_amount_minor", amount(f.open)},
          {"+lost_order_count", count(f.lost_orders.count)},
          {"+lost_order_amount_minor", amount(f.lost_orders)},
          {"lost_order_rate", rate(f.lost_orders)},
          {"+overpayment_count", count(f.overpayments.count)},
          {"+overpayment_amount_minor", amount(f.overpayments)},
          {"overpayment_rate", rate(f.overpayments)},
          {"+mismatch_count", count(f.mismatches.count)},
          {"+mismatch_amount_minor", amount(f.mismatches)},
          {"mismatch_rate", rate(f.mismatches)},
          {"+compared_statement_count", count(f.compared_statement.count)},
          {"compared_statement_amount_minor", amount(f.compared_statement)},
          {"+compared_internal_count", count(f.compared_internal.count)},
          {"compared_internal_amount_minor", amount(f.compared_internal)},
          {"+set_apart_count", count(f.set_apart.count)},
          {"set_apart_amount_minor", amount(f.set_apart)}};
}

std::vector<std::string> Columns() { return Pluck(FieldsOf({}), &Fields::value_type::first); }
std::vector<Cell> CellsOf(const ReportRow& row) { return Pluck(FieldsOf(row), &Fields::value_type::second); }

// It has no figures, and the totals are without it.
std::vector<Cell> CellsOf(const UncheckedChannel& channel) {
  Fields fields = FieldsOf({.channel = channel.name});
  std::ranges::find(fields, "state", &Fields::value_type::first)->second = channel.state;
  return Pluck(fields, &Fields::value_type::second);
}

// A file keeps each column in its place, for programs. A table shows the two sides before the rates.
template <class T>
std::vector<T> Arranged(OutputFormat format, std::vector<T> row) {
  static const std::vector<std::string> columns = Columns();
  const auto at = [&](std::string_view name) {
    return row.begin() + (std::ranges::find(columns, name) - columns.begin());
  };
  if (format == OutputFormat::kTable) std::rotate(at("open_count"), at("+compared_statement_count"), row.end());
  return row;
}

void AddDifferences(Spreadsheet& file, store::Connection& db, const std::vector<store::Channel>& channels,
                    DayRange range) {
  std::vector<std::string> columns = DifferenceColumns();
  columns.insert(columns.begin(), "channel");
  file.AddSheet("Differences", columns);
  for (const store::Channel& channel : channels) {
    ForEachDifferenceRow(db, channel, {.from = range.from, .to = range.to}, [&](std::vector<Cell> row) {
      ThrowIfInterrupted();
      row.emplace(row.begin(), channel.name);
      file.AddRow(row);
    });
  }
}

const std::vector<std::string> kRuleColumns = {"channel",          "rule",       "matches", "rows",
                                               "rows_that_differ", "match_rate", "broken",  "broken_rate"};

std::vector<std::vector<Cell>> RowsByRule(store::Connection& db, const std::vector<store::Channel>& channels,
                                          DayRange range) {
  std::vector<std::vector<Cell>> rows;
  for (const store::Channel& channel : channels) {
    const auto rates = operations::ReadMatchRates(db, channel, {range.from, range.to});
    for (const operations::MatchRate& r : rates.by_rule) {
      rows.push_back({channel.name, r.rule, r.matches, r.rows, r.rows_that_differ, ShareOf(r.rows, rates.rows),
                      r.broken, r.broken ? ShareOf(*r.broken, *r.broken + *r.matches) : Cell()});
    }
  }
  return rows;
}

// A line for each day whose figures are not the whole truth.
std::vector<std::string> CaveatsOn(const std::vector<ReportRow>& rows, store::Connection& db,
                                   const std::vector<store::Channel>& channels, DayRange range) {
  std::vector<std::string> lines;
  for (const store::Channel& channel : channels) {
    std::map<ReconDate, int64_t> suspended;
    for (const ReportRow& row : rows) {
      if (row.date && row.channel == channel.name) suspended[*row.date] += row.figures.suspended;
    }
    const operations::RecordCaveats caveats(db, channel, range.from, range.to);
    for (const auto& [date, count] : suspended) {
      if (const std::string remark = caveats.RemarkOn(date, count); !remark.empty())
        lines.push_back(fmt::format("{} of {}: {}", FormatDate(date), channel.name, remark));
    }
  }
  return lines;
}

DayRange DaysOf(const Invocation& call) {
  const bool bounded = call.Has("--from") && call.Has("--to");
  if (int{call.Has("--date")} + int{call.Has("--month")} + int{bounded} != 1 || call.Has("--from") != call.Has("--to"))
    throw UsageError("give one of --date, --month, or --from with --to");
  const DayRange range = RangeOf(call, call.Month("--month").value_or(kAllDays));
  RequireAtMostTenYears(range);
  return range;
}

Exit Report(const Invocation& call) {
  const DayRange range = DaysOf(call);
  const auto resources = OpenDatabase(call);
  const ChosenChannels chosen(call, *resources);
  auto names = chosen.usable;
  if (!call.Has("--channel"))
    std::erase_if(names,
                  [&](const std::string& name) { return !TraitsOf(resources->config().Channel(name)).adds_to_totals; });
  const auto channels = Pluck(names, [&](const std::string& name) { return resources->Channel(name); });
  std::optional<Spreadsheet> file;
  if (const auto path = call.Text("--xlsx")) file.emplace(*path);

  std::vector<ReportRow> rows;
  std::vector<std::vector<Cell>> by_rule;
  std::vector<std::string> caveats;
  const auto db = resources->pool().Get();
  store::ReadSnapshot(*db, [&] {
    rows = operations::MakeReport(*db, channels, range.from, range.to);
    caveats = CaveatsOn(rows, *db, channels, range);
    if (file || call.Has("--by-rule")) by_rule = RowsByRule(*db, channels, range);
    if (!file) return;
    file->AddSheet("Report", Columns());
    for (const ReportRow& row : rows) file->AddRow(CellsOf(row));
    for (const UncheckedChannel& channel : chosen.unchecked) file->AddRow(CellsOf(channel));
    AddDifferences(*file, *db, channels, range);
    file->AddSheet("Rules", kRuleColumns);
    for (const auto& row : by_rule) file->AddRow(row);
  });
  if (file) file->Save();

  if (call.Has("--by-rule")) {
    Listing listing(call.output, kRuleColumns);
    for (const auto& row : by_rule) listing.Add(row);
    listing.Finish("No channel has results.");
  } else {
    Listing listing(call.output, Arranged(call.output, Columns()));
    for (const ReportRow& row : rows) listing.Add(Arranged(call.output, CellsOf(row)));
    for (const UncheckedChannel& channel : chosen.unchecked) listing.Add(Arranged(call.output, CellsOf(channel)));
    listing.Finish("These days are before the start_date.");
  }
  for (const std::string& caveat : caveats) PrintProgress(caveat);
  return chosen.Finish();
}

}  // namespace

Commands ReportCommand() {
  return {{"report", "Totals and rates for each channel, day and currency",
           WithRangeOptions(
               {{"--channel", "NAME", "The channels to report on (default: all)", Option::kAny},
                {"--month", "MONTH", "A calendar month, as 2026-08"},
                {"--by-rule", "", "Give the match rate of each rule instead, and how often people broke its matches"},
                {"--xlsx", "FILE", "Also write a workbook, with the differences and the rules on further sheets"}}),
           Report}};
}

}  // namespace reckon::jobs
