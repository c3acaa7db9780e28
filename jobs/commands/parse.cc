#include <fmt/core.h>

#include "adapters/files/local_file.h"
#include "intake/read_files.h"
#include "jobs/commands/commands.h"
#include "jobs/file_options.h"
#include "statements/bank_listener.h"

namespace reckon::jobs {
namespace {

std::vector<Cell> RowOf(const RecordView& r, absl::TimeZone zone) {
  const auto settled_in = [&](std::optional<int64_t> minor) {
    return minor ? Cell(Amount{*minor, r.settlement_currency.value_or(r.currency)}) : Cell();
  };
  return {r.line,
          FormatInstant(r.occurred_at, zone),
          r.kind,
          r.status,
          r.merchant_ref,
          r.channel_ref,
          Amount{r.amount_minor, r.currency},
          r.currency,
          settled_in(r.fee_minor),
          settled_in(r.tax_minor),
          settled_in(r.net_minor),
          r.settlement_currency,
          r.order_ref,
          r.account,
          r.payout_batch,
          r.settlement_only};
}

void PrintSummary(OutputFormat output, const statements::ReadResult& result) {
  Fields gross;
  std::string gross_text;
  for (const auto& [currency, minor] : result.gross_by_currency) {
    gross.emplace_back(currency.code(), minor);
    gross_text += (gross_text.empty() ? "" : ", ") + FormatMoney(minor, currency);
  }
  Fields fields = {
      {"format", result.format->name},
      {"records", result.records},
      {"gross_by_currency", output == OutputFormat::kTable ? Cell(gross_text) : Cell(RawJson{JsonObject(gross)})},
      {"control_totals", result.control_totals}};
  if (result.filtered > 0) fields.emplace_back("filtered", result.filtered);
  if (!result.left_out_members.empty())
    fields.emplace_back("left_out_members", MemberNames(output, result.left_out_members));
  PrintDocument(output, fields);
}

Exit Parse(const Invocation& call) {
  const std::filesystem::path file = *call.Text("file");
  ChannelConfig config = SettingsForFile(call, file);
  config.statement.options.date = call.Date("--date");
  statements::BankListener as_bank;
  if (call.Has("--bank")) config.statement.options.bank = &as_bank;
  std::optional<Listing> records;
  if (call.Has("--records")) {
    records.emplace(call.output, std::vector<std::string>{
                                     "line", "time", "kind", "status", "merchant_ref", "channel_ref", "amount_minor",
                                     "currency", "fee_minor", "+tax_minor", "net_minor", "+settlement_currency",
                                     "+order_ref", "+account", "+payout_batch", "+settlement_only"});
  }
  const auto result = ReadStatement(*OpenLocalFile(file), file.filename(), config.format, config.statement,
                                    [&](const RecordView& record) {
                                      if (records) records->Add(RowOf(record, config.channel.rules.zone));
                                    });
  if (records) {
    records->Finish("No records.");
    if (result.filtered > 0) PrintProgress(fmt::format("{} rows filtered", result.filtered));
    if (!result.left_out_members.empty()) PrintProgress("left out " + NamesOfMembers(result.left_out_members));
  } else {
    PrintSummary(call.output, result);
  }
  RequireControlTotals(result);
  return Exit::kDone;
}

}  // namespace

Commands ParseCommand() {
  return {{"parse", "Read and check a statement; needs no server",
           WithFileOptions({{"file", "FILE", "The statement, packed or not", Option::kRequired},
                            {"--records", "", "List the records instead of summing them up"},
                            {"--bank", "NAME", "Read with this configured bank's format and mapping"},
                            {"--date", "DAY", "The statement's day, for formats that write no year"}}),
           Parse}};
}

}  // namespace reckon::jobs
