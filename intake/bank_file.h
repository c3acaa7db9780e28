#pragma once

#include <functional>

#include "adapters/files/file_store.h"
#include "config/settlement_config.h"
#include "store/bank_statements.h"
#include "store/pool.h"

namespace reckon {

// Checks a bank's file, which is in the file store, and gives the statements of the configured account.
std::vector<BookedStatement> ReadStoredBankFile(const FileStore& files, const BankConfig& bank, const SourceFile& file,
                                                const std::function<void()>& keep_going);

// Reads them so, and stores them.
store::BankImportResult ImportStoredBankFile(store::Pool& pool, const FileStore& files, const BankConfig& bank,
                                             const SourceFile& file, std::string_view actor,
                                             const std::function<void()>& keep_going);

// Reads the account's statements again from their kept files, if an earlier version of the parser read them.
void ReadBankFilesAgain(store::Connection& db, const FileStore& files, const BankConfig& bank,
                        const std::function<void()>& keep_going);

}  // namespace reckon
