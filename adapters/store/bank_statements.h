#pragma once

#include <string>
#include <vector>

#include "adapters/store/batches.h"
#include "domain/bank_statement.h"

namespace reckon::store {

struct ReadBankStatement {
  BankStatement statement;
  std::vector<BankLine> entries;
};

struct BankImportResult {
  int64_t added = 0;
  // Those among the added that take the place of an earlier issue.
  int64_t replaced = 0;
  int64_t unchanged = 0;
  int64_t entries = 0;
};

// Stores a file's statements, whole or not at all. One that is stored already, from whatever file, is left as it is.
BankImportResult StoreBankStatements(Connection& db, const std::string& bank, const SourceFile& file,
                                     const std::vector<ReadBankStatement>& statements);

// Of those that count, in order of day. The conditions are on the statement `s` and the entry `e`.
std::vector<BankStatement> FindBankStatements(Connection& db, const std::string& bank, const mysql::Sql& condition);
// An entry that two statements share is given once.
std::vector<BankLine> FindBankEntries(Connection& db, const std::string& bank, const mysql::Sql& condition);

// The text of the entry that a difference shows as this record. Empty for a balance.
std::string NarrativeOf(Connection& db, const Record& entry);

}  // namespace reckon::store
