#pragma once

#include "adapters/mysql/bulk_rows.h"
#include "adapters/mysql/connection.h"

namespace reckon::mysql {

// About 20,000 rows: larger loads are no faster.
inline constexpr size_t kBulkBytes = 2 << 20;

// Stores every row of a BulkRows text unchanged, or throws. Call it inside a transaction.
void BulkLoad(Connection& db, const Sql& table, const Sql& columns, std::string_view rows);

// False for a MySQL with local_infile off, which is left with plain INSERTs.
bool LoadsQuickly(Connection& db);

}  // namespace reckon::mysql
