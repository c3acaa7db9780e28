#include <absl/strings/str_join.h>

#include "domain/lists.h"
#include "domain/rules/rule.h"
#include "jobs/commands/commands.h"
#include "jobs/identity.h"
#include "jobs/interruption.h"
#include "jobs/judge_again.h"
#include "jobs/session.h"
#include "operations/rule_matches.h"

namespace reckon::jobs {
namespace {

using engine::RuleMatchState;

Listing MatchListing(OutputFormat format) {
  return {
      format,
      {"match_id", "state", "outcome", "rule", "date", "side", "+kind", "+payment_id", "merchant_ref", "channel_ref",
       "+party", "amount_minor", "currency", "diff_id", "evidence", "+broken_by", "+broken_because"}};
}

void AddRows(Listing& listing, const store::ListedRuleMatch& m) {
  for (const store::ListedRecord& r : m.records) {
    listing.Add({m.id, m.state, m.outcome, m.rule, r.date, r.side, r.kind, r.payment_id, r.merchant_ref, r.channel_ref,
                 r.party, Amount{r.amount_minor, r.currency}, r.currency, m.diff_id, m.evidence, m.broken_by,
                 m.broken_because});
  }
}

Exit List(const Invocation& call) {
  if (!call.Has("--channel")) throw UsageError("--channel is required");
  const DayRange range = RangeOf(call, kAllDays);
  const store::RuleMatchFilter filter{
      {range.from, range.to}, call.Text("--rule"), call.Choice<RuleMatchState>("--state"), call.Text("--ref")};
  const auto resources = OpenDatabase(call);
  const store::Channel& channel = resources->Channel(*call.Text("--channel"));
  Listing listing = MatchListing(call.output);
  const auto db = resources->pool().Get();
  store::ReadSnapshot(*db, [&] {
    store::ForEachRuleMatch(*db, channel, filter, [&](const store::ListedRuleMatch& match) {
      ThrowIfInterrupted();
      AddRows(listing, match);
    });
  });
  const auto names =
      channel.rules.passes ? Pluck(channel.rules.passes->rules, &Rule::name) : std::vector<std::string>();
  const bool is_unknown = filter.rule && filter.rule != kPayoutRuleName && std::ranges::count(names, *filter.rule) == 0;
  listing.Finish(is_unknown ? "No rule matches. The channel's rules are: " + absl::StrJoin(names, ", ")
                            : "No rule matches.");
  return Exit::kDone;
}

Exit Break(const Invocation& call) {
  const int64_t id = *call.Integer("id", 1, INT64_MAX);
  const auto resources = OpenDatabase(call);
  const auto broken = operations::BreakRuleMatch(*resources, CallerOf(call, *resources), id, *call.Text("--reason"));
  Listing listing = MatchListing(call.output);
  AddRows(listing, broken.match);
  listing.Finish("");
  JudgeAgain(call, *resources, broken.channel->name);
  return Exit::kDone;
}

}  // namespace

Commands MatchesCommand() {
  return {{"matches", "List what the rules have matched or set aside, and why: a row for each record",
           WithRangeOptions({{"--channel", "NAME", "A channel of the configuration"},
                             {"--rule", "NAME", "Only those of this rule"},
                             {"--state", "STATE", ListNames<RuleMatchState>()},
                             {"--ref", "TEXT", "Only those with a record that has this reference or id"}}),
           List},
          {"matches break",
           "Say that the records of a rule match do not belong together; no rule joins them again",
           {{"id", "ID", "The match", Option::kRequired}, kReasonOption, kByOption, kPasswordOption, kNoWorkerOption},
           Break}};
}

}  // namespace reckon::jobs
