#pragma once

#include "adapters/config/config.h"
#include "adapters/files/file_store.h"
#include "adapters/mysql/pool.h"
#include "adapters/store/flow_import.h"

namespace reckon {

// Imports a file of the merchant's records that the file store already holds. `keep_going` may throw to stop it.
store::FlowImportResult ImportStoredFlowFile(mysql::Pool& pool, const FileStore& files, const store::Channel& channel,
                                             const ReadConfig& how, store::FlowDelivery delivery,
                                             const std::function<void()>& keep_going);

}  // namespace reckon
