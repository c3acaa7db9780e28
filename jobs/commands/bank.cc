#include "config/settlement_config.h"
#include "jobs/commands/commands.h"
#include "jobs/covers_option.h"
#include "jobs/file_options.h"
#include "jobs/interruption.h"
#include "jobs/payout_views.h"
#include "jobs/preview_views.h"
#include "jobs/session.h"
#include "operations/bank_preview.h"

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
          {"currency", s.currency},
          {"kind", s.kind},
          {"complete_to", s.CompleteTo()}};
}

Fields EntryFields(const BankLine& e) {
  Fields fields = BankEntryFields(e);
  fields.insert(fields.end(), {{"returned", e.is_reversal}, {"part_of", e.part_of}});
  return fields;
}

Fields CountFields(OutputFormat output, const store::BankImportResult& result) {
  return {{"statements_added", result.added},
          {"statements_replaced", result.replaced},
          {"statements_unchanged", result.unchanged},
          {"entries", result.entries},
          {"import_id", result.import_id != 0 ? Cell(result.import_id) : Cell()},
          {"filtered", result.filtered},
          {"left_out_members", MemberNames(output, result.left_out_members)}};
}

Fields PayoutChangeFields(const operations::PayoutChange& change) {
  const store::StoredPayout& p = change.payout;
  return {{"channel", change.channel}, {"reference", p.reference},
          {"paid_on", p.paid_on},      {"amount_minor", Amount{p.amount_minor, p.currency}},
          {"currency", p.currency},    {"state_now", change.state_now},
          {"state_after", p.state}};
}

Exit Preview(const Invocation& call, const std::filesystem::path& file) {
  const auto resources = OpenDatabase(call);
  const auto preview = operations::PreviewBankFile(*resources, *call.Text("--bank"), file, call.Actor(),
                                                   ThrowIfInterrupted, CoveredDaysOf(call));
  Part days{"days"};
  for (const auto& [key, moved] : preview.entries) {
    const auto& [day, currency] = key;
    days.rows.push_back({{"booked_on", day},
                         {"currency", currency},
                         {"credits", moved.in.count},
                         {"money_in_minor", Amount{moved.in.amount_minor, currency}},
                         {"debits", moved.out.count},
                         {"money_out_minor", Amount{moved.out.amount_minor, currency}}});
  }
  Part statements{"statements", Pluck(preview.statements, StatementFields)};
  for (size_t i = 0; i < statements.rows.size(); ++i)
    statements.rows[i].emplace_back("outcome", preview.result.outcomes.at(i));
  Fields counts = CountFields(call.output, preview.result);
  const int64_t confirmed = std::ranges::count(preview.payouts, PayoutState::kReceived,
                                               [](const auto& change) { return change.payout.state; });
  counts.emplace_back("payouts_confirmed", confirmed);
  PrintPreview(call.output, counts, {days, statements, {"payouts", Pluck(preview.payouts, PayoutChangeFields)}},
               preview.judged, preview.differences);
  PrintProgress("nothing was stored");
  return Exit::kDone;
}

Exit Import(const Invocation& call) {
  const std::filesystem::path file = *call.Text("file");
  if (!std::filesystem::exists(file)) throw UsageError("there is no file " + file.string());
  if (call.Has(kTryImportOption.name)) return Preview(call, file);
  Session session(call);
  const Config& config = session.resources().config();
  const BankConfig& bank = BankNamed(config, *call.Text("--bank"));
  session.HostWorkerUnlessDeclined();
  const auto result = operations::ImportBankFile(session.resources(), bank.name, file, call.Actor(), ThrowIfInterrupted,
                                                 CoveredDaysOf(call));
  const auto settling = session.runs().Settle(bank.channels.front());
  PrintDocument(call.output, CountFields(call.output, result));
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
       "Load a statement, an interim report or a download; the payouts are then judged again",
       {{"file", "FILE", "The bank's file", Option::kRequired},
        kBankOption,
        {"--covers", "FROM..TO", "The OFX or mapped file has all entries of these days"},
        kTryImportOption,
        kByOption,
        kNoWorkerOption},
       Import}};
}

}  // namespace reckon::jobs
