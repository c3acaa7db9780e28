#pragma once

#include <vector>

#include "adapters/mysql/connection.h"
#include "store/imports.h"

namespace reckon::store {

// `selection` is what follows WHERE, on recon_import as `i` and recon_export as `e`.
std::vector<Import> SelectImports(Connection& db, const mysql::Sql& selection);

// A condition on an id of recon_source_file.
inline mysql::Sql IsNotUndone(const mysql::Sql& file_id) {
  return {"NOT EXISTS(SELECT 1 FROM recon_import u WHERE u.id = ? AND u.undone_at IS NOT NULL)", file_id};
}

}  // namespace reckon::store
