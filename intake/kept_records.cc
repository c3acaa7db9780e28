#include "intake/kept_records.h"

#include <fmt/core.h>

#include <variant>

#include "adapters/files/read_ahead.h"
#include "config/feed_config.h"
#include "config/kept_settings.h"
#include "domain/errors.h"
#include "engine/export_ids.h"
#include "intake/read_files.h"

namespace reckon {

const ReadConfig* PresentReadingOf(const ChannelConfig& config, const store::Import& import) {
  if (import.source.empty()) return &config.flows;
  if (import.has_own_ids) {
    const auto found = config.exports.find(import.source);
    return found != config.exports.end() ? &found->second : nullptr;
  }
  for (const auto& feed : config.feeds) {
    const auto* files = std::get_if<FileFeed>(&feed->from);
    if (feed->name == import.source && files != nullptr) return &files->read;
  }
  return nullptr;
}

std::string SettingsOfLastReading(store::Pool& pool, const ChannelConfig& config, const store::Import& import) {
  const std::string& read_with = import.file.read_with;
  if (read_with.empty()) return "";
  if (const auto kept = store::KeptSettings(*pool.Get(), read_with)) return *kept;
  const ReadConfig* present = PresentReadingOf(config, import);
  if (present != nullptr && present->fingerprint == read_with) return present->settings;
  throw InputRefused(fmt::format(
      "import {} ({}) must be read again, but its mapping has changed and was not kept. Put that mapping back, undo "
      "that import first, or apply the present mapping to it with `reckon channel rebuild`",
      import.id, import.file.name));
}

void ReadRecordsAgain(const FileStore& files, const store::Import& import, std::string_view settings,
                      absl::TimeZone zone, const engine::IncomingRecords::Visit& visit) {
  engine::ExportIds ids(import.AsDelivery().export_name);
  try {
    ReadFlows(
        *ReadAhead(files.Open(import.file.sha256)), import.file.name, KeptReadingOfRecords(settings, zone).options,
        [&](const RecordView& record) { visit(ids.Filed(record), /*deleted=*/false); },
        /*trusts_filter=*/[&] { return import.read == 0; });
  } catch (const InputRefused& refusal) {
    throw InputRefused(fmt::format("import {} cannot be read again: {}", import.id, refusal.what()));
  }
}

}  // namespace reckon
