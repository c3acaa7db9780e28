#include "operations/propose_mapping.h"

#include <fmt/core.h>

#include "adapters/files/local_file.h"
#include "config/kept_settings.h"
#include "domain/errors.h"
#include "intake/read_files.h"
#include "statements/bank_listener.h"
#include "statements/formats/bank_rows.h"

namespace reckon::operations {
namespace {

using statements::MappedFile;

const statements::Format* BuiltInFormatOf(const FileToMap& file) {
  try {
    const auto& format = RecogniseFormat(*OpenLocalFile(file.path), file.path.filename(), {.encoding = file.encoding});
    return format.name != "mapped" ? &format : nullptr;
  } catch (const InputRefused&) {
    return nullptr;
  }
}

// It goes through the configuration's own reader, so that the preview shows what an import would read.
void Preview(const FileToMap& file, ProposedMapping& proposed) {
  constexpr size_t kMostShown = 5;
  std::string settings;
  for (const auto& setting : proposed.settings) {
    const std::string& value = setting.question.empty() ? setting.value : setting.for_preview;
    if (!value.empty()) settings += fmt::format("{} = {}\n", setting.key, value);
  }
  ReadConfig how = KeptReadingOfRecords(settings, absl::UTCTimeZone());
  how.options.encoding = file.encoding;
  const auto take = [&](const RecordView& record) {
    if (proposed.first_records.size() < kMostShown) proposed.first_records.push_back(Own(record));
    ++proposed.records;
  };
  const auto bytes = OpenLocalFile(file.path);
  const std::string name = file.path.filename();
  if (file.purpose.file == MappedFile::kRecords) {
    proposed.filtered = ReadFlows(*bytes, name, how.options, take);
    return;
  }
  const statements::Format* format = &statements::FormatNamed("mapped");
  statements::BankListener as_bank;
  if (file.purpose.file == MappedFile::kBank) {
    format = &statements::kMappedBank;
    how.options.bank = &as_bank;
    statements::AddBankDefaults(how.options.mapping.row, file.purpose.channel);
  }
  const auto result = ReadStatement(*bytes, name, format, how, take);
  RequireControlTotals(result);
  proposed.filtered = result.filtered;
}

}  // namespace

ProposedMapping ProposeMapping(const FileToMap& file) {
  if (const statements::Format* format = BuiltInFormatOf(file)) {
    throw InputRefused(fmt::format("{} needs no mapping: give its channel or bank format = \"{}\"",
                                   file.path.filename().string(), format->name));
  }
  const auto table = ProfileFile(*OpenLocalFile(file.path), file.path.filename(), file.encoding);
  if (table.rows == 0) throw InputRefused(file.path.filename().string() + " has no rows to learn from");
  ProposedMapping proposed{statements::ProposeMapping(table, file.purpose)};
  try {
    Preview(file, proposed);
  } catch (const PermanentFailure& refusal) {
    proposed.refusal = refusal.what();
  }
  return proposed;
}

}  // namespace reckon::operations
