#include "config/settlement_config.h"
#include "jobs/commands/commands.h"
#include "jobs/interruption.h"
#include "jobs/payout_views.h"
#include "jobs/session.h"
#include "operations/bank_statements.h"

namespace reckon::jobs {
namespace {

const Option kBankOption{"--bank", "NAME", "A bank account of the configuration", Option::kRequired};

Fields StatementFields(const BankStatement& s) {
  const auto amount = [&](std::optional<int64_t> minor) { return minor ? Cell(Amount{*minor, s.currency}) : Cell(); };
  return {{"number", s.number},
          {"first_day", s.first_day},
          {"last_day", s.last_day},
          {"opening_minor", amount(s.opening_minor)},
          {"closing_minor", amount(s.closing_minor)},
          {"currency", s.currency}};
}

Fields EntryFields(const BankLine& e) {
  Fields fields = BankEntryFields(e);
  fields.insert(fields.end(), {{"returned", e.is_reversal}, {"part_of", e.part_of}});
  return fields;
}

Exit Import(const Invocation& call) {
  const std::filesystem::path file = *call.Text("file");
  if (!std::filesystem::exists(file)) throw UsageError("there is no file " + file.string());
  Session session(call);
  const Config& config = session.resources().config();
  const BankConfig& bank = BankNamed(config, *call.Text("--bank"));
  session.HostWorkerUnlessDeclined();
  const auto result =
      operations::ImportBankFile(session.resources(), bank.name, file, call.Actor(), ThrowIfInterrupted);
  const auto settling = session.runs().Settle(bank.channels.front());
  PrintDocument(call.output, {{"statements_added", result.added},
                              {"statements_replaced", result.replaced},
                              {"statements_unchanged", result.unchanged},
                              {"entries", result.entries},
                              {"import_id", result.import_id}});
  if (call.Has(kNoWorkerOption.name)) return Exit::kDone;
  session.Await(settling);
  session.DeliverEvents();
  return Exit::kDone;
}

Exit ListStatements(const Invocation& call) {
  const DayRange range = RangeOf(call, kAllDays);
  const auto resources = OpenDatabase(call);
  const BankConfig& bank = BankNamed(resources->config(), *call.Text("--bank"));
  PrintItems(call.output, store::BankStatementsOfDays(*resources->pool().Get(), bank.name, range.from, range.to),
             StatementFields, "No statements.");
  return Exit::kDone;
}

Exit ListEntries(const Invocation& call) {
  const DayRange range = RangeOf(call, kAllDays);
  const auto resources = OpenDatabase(call);
  const auto entries = operations::ListBankEntries(*resources, *call.Text("--bank"), range.from, range.to);
  PrintItems(call.output, entries, EntryFields, "No entries.");
  return Exit::kDone;
}

}  // namespace

Commands BankCommand() {
  return {
      {"bank", "Your bank's statements"},
      {"bank statements", "List the statements, with their balances", WithRangeOptions({kBankOption}), ListStatements},
      {"bank entries", "List the booked entries", WithRangeOptions({kBankOption}), ListEntries},
      {"bank import",
       "Load a camt.053, MT940 or BAI2 file; the payouts are then judged again",
       {{"file", "FILE", "The bank's file", Option::kRequired}, kBankOption, kByOption, kNoWorkerOption},
       Import}};
}

}  // namespace reckon::jobs
