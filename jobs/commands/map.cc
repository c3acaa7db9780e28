#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "config/config.h"
#include "domain/lists.h"
#include "jobs/commands/commands.h"
#include "operations/propose_mapping.h"

namespace reckon::jobs {
namespace {

using operations::ProposedMapping;
using statements::MappedFile;
using statements::TomlText;

std::string KeyOf(const std::string& name) {
  const auto is_bare = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-'; };
  return !name.empty() && std::ranges::all_of(name, is_bare) ? name : TomlText(name);
}

std::string TableOf(const Invocation& call, MappedFile file, const std::string& name) {
  if (file == MappedFile::kBank) return fmt::format("banks.{}.mapping", KeyOf(name));
  if (file == MappedFile::kStatement) return fmt::format("channels.{}.mapping", KeyOf(name));
  const auto further = call.Text("--export");
  return fmt::format("channels.{}.{}", KeyOf(name), further ? "exports." + KeyOf(*further) : "flows");
}

// Unset if the configuration has no such channel, or cannot be read: `map` needs none.
std::optional<MatchRules> RulesOfChannel(const Invocation& call, const std::string& name) {
  try {
    return LoadConfig(call.config_file).Channel(name).channel.rules;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

// For `reckon map >> reckon.toml`.
void RefuseToBreakConfiguration(const Invocation& call, const std::string& table, const std::string& unusable_channel) {
  std::error_code unknown;
  if (!std::filesystem::equivalent("/dev/stdout", call.config_file, unknown)) return;
  std::ifstream configuration(call.config_file);
  for (std::string line; std::getline(configuration, line);) {
    if (line.starts_with(fmt::format("[{}]", table)))
      throw UsageError(fmt::format("{} has [{}] already; delete that table first", call.config_file.string(), table));
  }
  // This says what is wrong with the channel, or which channels there are.
  if (!unusable_channel.empty()) LoadConfig(call.config_file).Channel(unusable_channel);
}

std::vector<std::string> LinesOf(const std::string& table, const ProposedMapping& proposed) {
  std::vector<std::string> lines = {fmt::format("[{}]", table)};
  for (const auto& setting : proposed.settings) {
    if (!setting.question.empty()) lines.push_back("# TO DECIDE: " + setting.question);
    lines.push_back(fmt::format("{} = {}", setting.key, setting.value));
  }
  return lines;
}

Fields RecordFields(const Record& r) {
  return {{"line", r.line},
          {"payment_id", r.payment_id},
          {"kind", r.kind},
          {"status", r.status},
          {"merchant_ref", r.merchant_ref},
          {"channel_ref", r.channel_ref},
          {"amount_minor", Amount{r.amount_minor, r.currency}},
          {"currency", r.currency},
          {"time", FormatInstant(r.occurred_at)}};
}

// To standard error, so that the mapping alone can be added to the configuration.
void PrintFindings(const ProposedMapping& proposed, int64_t undecided) {
  if (!proposed.first_records.empty())
    PrintProgress(undecided > 0 ? "With stand-ins for what is undecided, it reads:" : "It reads:");
  for (const Record& r : proposed.first_records) {
    PrintProgress(
        fmt::format("  line {}: {} {} {} of {} at {}", r.line, Name(r.status), Name(r.kind),
                    r.merchant_ref.empty() ? r.channel_ref : r.merchant_ref, FormatMoney(r.amount_minor, r.currency),
                    absl::FormatTime("%Y-%m-%d %H:%M:%S", absl::FromChrono(r.occurred_at), absl::UTCTimeZone())));
  }
  if (!proposed.refusal)
    PrintProgress(fmt::format("  {} records in all, and {} rows filtered out", proposed.records, proposed.filtered));
  const auto lacks_column = [](const auto& s) { return !s.question.empty() && s.key.starts_with("columns."); };
  if (proposed.refusal && std::ranges::none_of(proposed.settings, lacks_column))
    PrintProgress("It cannot read all of the file yet: " + *proposed.refusal);
  for (const std::string& note : proposed.notes) PrintProgress("Note: " + note);
  if (undecided > 0)
    PrintProgress(fmt::format("{} left for you to decide. No import accepts a \"?\".",
                              undecided == 1 ? "1 setting is" : fmt::format("{} settings are", undecided)));
}

Exit Map(const Invocation& call) {
  const MappedFile kind =
      call.Choice<MappedFile>("--for").value_or(call.Has("--bank") ? MappedFile::kBank : MappedFile::kRecords);
  if (call.Has("--export") && kind != MappedFile::kRecords) throw UsageError("--export is only for your records");
  const std::string name =
      call.Text("--bank").value_or(call.Text("--channel").value_or(kind == MappedFile::kBank ? "main" : "shop"));
  const std::string table = TableOf(call, kind, name);
  const auto rules = kind != MappedFile::kBank ? RulesOfChannel(call, name) : std::nullopt;
  const auto match_on = rules ? std::optional(rules->keys.match_on) : std::nullopt;
  RefuseToBreakConfiguration(call, table, kind == MappedFile::kRecords && !match_on ? name : "");
  const operations::FileToMap file{
      *call.Text("file"),
      {kind, name, call.Text("--export").value_or(""), match_on, rules && rules->payers_choose_references},
      call.Text("--encoding").value_or("")};
  ProposedMapping proposed = operations::ProposeMapping(file);
  if (kind == MappedFile::kRecords && !file.encoding.empty())
    proposed.settings.push_back({"encoding", TomlText(file.encoding)});
  if (kind != MappedFile::kRecords) {
    proposed.notes.push_back(fmt::format("the table of {} needs format = \"mapped\"{}", name,
                                         file.encoding.empty() ? "" : " and encoding = " + TomlText(file.encoding)));
  }
  const std::vector<std::string> lines = LinesOf(table, proposed);
  Part undecided{"undecided"};
  for (const auto& setting : proposed.settings) {
    if (!setting.question.empty()) undecided.rows.push_back({{"setting", setting.key}, {"question", setting.question}});
  }
  if (call.output == OutputFormat::kTable) {
    PrintLine("");
    std::ranges::for_each(lines, PrintLine);
    PrintFindings(proposed, std::ssize(undecided.rows));
    return Exit::kDone;
  }
  const Part notes{"notes", Pluck(proposed.notes, [](const std::string& note) { return Fields{{"note", note}}; })};
  PrintDocument(call.output,
                {{"mapping", fmt::format("{}\n", fmt::join(lines, "\n"))},
                 {"records", proposed.records},
                 {"filtered", proposed.filtered},
                 {"refusal", proposed.refusal}},
                {{"preview", Pluck(proposed.first_records, RecordFields)}, undecided, notes});
  return Exit::kDone;
}

}  // namespace

Commands MapCommand() {
  return {{"map",
           "Propose a mapping for a CSV or XLSX file from its headers and values; needs no server",
           {{"file", "FILE", "The file, packed or not", Option::kRequired},
            {"--for", "WHAT", "What the file is: records (the default), statement or bank"},
            {"--channel", "NAME",
             "The channel that the mapping is for. It also chooses among the rows of an export of several"},
            {"--bank", "NAME", "The bank that it is for"},
            {"--export", "NAME", "It is for this further export, such as refunds"},
            {"--encoding", "NAME", "The file's encoding, such as GBK or UTF-16, if it is not UTF-8"}},
           Map}};
}

}  // namespace reckon::jobs
