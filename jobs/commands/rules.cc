#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "domain/lists.h"
#include "jobs/commands/commands.h"
#include "jobs/interruption.h"
#include "jobs/judge_again.h"
#include "jobs/session.h"
#include "operations/rule_matches.h"
#include "operations/rule_trial.h"

namespace reckon::jobs {
namespace {

using operations::TriedMatch;

constexpr size_t kChangesShown = 100;

std::string RecordsOf(const store::ListedRuleMatch& match, Side side) {
  std::vector<std::string> records;
  for (const store::ListedRecord& r : match.records) {
    if (r.side == side)
      records.push_back(fmt::format("{} ({})", r.reference(), FormatMoney(r.amount_minor, r.currency)));
  }
  return absl::StrJoin(records, ", ");
}

Fields FieldsOf(const TriedMatch& tried) {
  const store::ListedRuleMatch& m = tried.match;
  Fields fields = {{"change", tried.change},
                   {"rule", m.rule},
                   {"outcome", m.outcome},
                   {"+match_id", m.id != 0 ? Cell(m.id) : Cell()},
                   {"date", m.date},
                   {"statement", RecordsOf(m, Side::kChannel)},
                   {"yours", RecordsOf(m, Side::kInternal)},
                   {"evidence", m.evidence}};
  if (!tried.contradicts.empty()) fields.emplace_back("contradicts", tried.contradicts);
  return fields;
}

Exit Test(const Invocation& call) {
  const DayRange range = RangeOf(call, kAllDays);
  const auto resources = OpenDatabase(call);
  const store::Channel& channel = resources->Channel(*call.Text("--channel"));
  Part contradictions{"contradictions"};
  Part changes{"changes"};
  const auto note = [&](const TriedMatch& tried) {
    if (!tried.contradicts.empty()) {
      contradictions.rows.push_back(FieldsOf(tried));
    } else if (call.Has("--all") || changes.rows.size() < kChangesShown) {
      changes.rows.push_back(FieldsOf(tried));
    }
  };
  std::map<std::string, operations::TriedRule> tried;
  const auto db = resources->pool().Get();
  store::ReadSnapshot(
      *db, [&] { tried = operations::TryRules(*db, channel, {range.from, range.to}, note, ThrowIfInterrupted); });

  Part by_rule{"rules"};
  int64_t would_match = 0;
  int64_t would_part = 0;
  for (const auto& [name, rule] : tried) {
    would_match += rule.would_match;
    would_part += rule.would_part;
    by_rule.rows.push_back({{"rule", name},
                            {"matches_now", rule.matches_now},
                            {"matches_after", rule.matches_after},
                            {"would_match", rule.would_match},
                            {"would_part", rule.would_part},
                            {"agrees_with_people", rule.agrees},
                            {"contradicts_people", rule.contradicts}});
  }
  const bool is_cut = changes.rows.size() == kChangesShown && would_match + would_part > std::ssize(changes.rows);
  PrintDocument(call.output,
                {{"channel", channel.name},
                 {"would_match", would_match},
                 {"would_part", would_part},
                 {"contradicts_people", std::ssize(contradictions.rows)}},
                {by_rule, contradictions, changes});
  if (is_cut) PrintProgress(fmt::format("only the first {} changes are listed; --all lists them all", kChangesShown));
  PrintProgress("nothing was changed");
  return Exit::kDone;
}

Exit Apply(const Invocation& call) {
  const auto resources = OpenDatabase(call);
  const store::Channel& channel = resources->Channel(*call.Text("--channel"));
  const auto count_matches = [&] {
    int64_t matches = 0;
    for (const auto& [rule, counts] :
         store::CountByRule(*resources->pool().Get(), channel, {kAllDays.from, kAllDays.to}))
      matches += counts.matches;
    return matches;
  };
  const int64_t before = count_matches();
  JudgeAgain(call, *resources, channel.name);
  if (!operations::IsJudgedByItsRules(*resources->pool().Get(), channel))
    throw UsageError(
        "a worker with other rules took the work; restart `reckon up` and all workers, and apply them again");
  PrintDocument(call.output, {{"channel", channel.name}, {"matches_before", before}, {"matches", count_matches()}});
  return Exit::kDone;
}

}  // namespace

Commands RulesCommand() {
  return {
      {"rules", "Work with the rules that match what the key leaves"},
      {"rules test", "Try the rules of the configuration on past days, and change nothing",
       WithRangeOptions({kChannelOption, {"--all", "", "List every match that would come or go, not the first 100"}}),
       Test},
      {"rules apply",
       "Judge the reconciled days by the rules of the configuration now, instead of at the next run",
       {kChannelOption},
       Apply}};
}

}  // namespace reckon::jobs
