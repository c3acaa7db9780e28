#pragma once

#include "adapters/files/file_store.h"
#include "config/config.h"
#include "store/pool.h"
#include "store/record_import.h"

namespace reckon {

// Reads a file of the merchant's records that `files` holds, and completes its `delivery`.
void ReadStoredFlowFile(store::Pool& pool, const FileStore& files, const store::Channel& channel, const ReadConfig& how,
                        engine::Delivery& delivery, const std::function<void(const RecordView&)>& take);

// Imports a file of the merchant's records that the file store already holds. `keep_going` may throw to stop it.
engine::ImportResult ImportStoredFlowFile(store::Pool& pool, const FileStore& files, const store::Channel& channel,
                                          const ReadConfig& how, engine::Delivery delivery,
                                          const std::function<void()>& keep_going);

}  // namespace reckon
