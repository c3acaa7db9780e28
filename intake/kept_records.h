#pragma once

#include <absl/time/time.h>

#include <string>

#include "adapters/files/file_store.h"
#include "config/config.h"
#include "engine/version_store.h"
#include "store/imports.h"
#include "store/pool.h"

// Reading a kept file of the merchant's records again, for an undo or a rebuild.
namespace reckon {

// How the file would be read if it came now. Null if its feed or export is no longer configured.
const ReadConfig* PresentReadingOf(const ChannelConfig& config, const store::Import& import);

// The settings that it was last read with. Throws InputRefused if they are not known.
std::string SettingsOfLastReading(store::Pool& pool, const ChannelConfig& config, const store::Import& import);

// `zone` is the channel's. A refusal names the import.
void ReadRecordsAgain(const FileStore& files, const store::Import& import, std::string_view settings,
                      absl::TimeZone zone, const engine::IncomingRecords::Visit& visit);

}  // namespace reckon
