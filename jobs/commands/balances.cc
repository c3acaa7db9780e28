#include <fmt/core.h>

#include "jobs/commands/commands.h"
#include "operations/check_balances.h"

namespace reckon::jobs {
namespace {

Exit Balances(const Invocation& call) {
  operations::BalanceFiles files{*call.Text("--accounts"), *call.Text("--ledger"), call.Text("--previous")};
  files.options.encoding = call.Text("--encoding").value_or("");
  if (const auto mark = call.Text("--decimal-mark")) {
    if (mark != "." && mark != ",") throw UsageError(R"(--decimal-mark must be "." or ",")");
    files.options.mapping.row.decimal_mark = mark->front();
  }
  const operations::BalanceReport report = operations::CheckBalances(files);

  Listing listing(call.output, {"account_no", "type", "currency", "at_risk_minor", "+faults", "explanation"});
  for (const BalanceFinding& f : report.findings) {
    listing.Add({f.account_no, f.type, f.currency, Amount{f.at_risk_minor, f.currency.value_or(Currency())},
                 f.fault_count, f.Explanation()});
  }
  listing.Finish("Every account balances.");
  PrintProgress(
      fmt::format("accounts: {}, entries: {}, findings: {}", report.accounts, report.entries, report.findings.size()));
  return report.findings.empty() ? Exit::kDone : Exit::kDifferences;
}

}  // namespace

Commands BalancesCommand() {
  return {{"balances",
           "Check that wallet accounts and their ledger add up; needs no server",
           {{"--accounts", "FILE", "Each account's opening and closing balances", Option::kRequired},
            {"--ledger", "FILE", "The entries between them", Option::kRequired},
            {"--previous", "FILE", "The accounts of the day before, to check the opening balances"},
            {"--encoding", "NAME", "The files' encoding, if not UTF-8"},
            {"--decimal-mark", "MARK", R"("." or ",", if amounts are written in groups such as 1,250)"}},
           Balances}};
}

}  // namespace reckon::jobs
