#pragma once

#include "adapters/transfer/transfer.h"
#include "config/config.h"
#include "store/pool.h"

namespace reckon {

// Whether the day's statement was imported by a person, and what its source has is no reason to replace it: no file,
// the same rows, or the very statement that the import replaced.
bool ImportStandsAgainst(const std::vector<DownloadedFile>& fetched, const FileStore& files, store::Pool& pool,
                         const ChannelConfig& config, const store::Channel& channel, ReconDate date,
                         const std::function<void()>& keep_going);

}  // namespace reckon
