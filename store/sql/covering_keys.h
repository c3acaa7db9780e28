#pragma once

#include <algorithm>

#include "adapters/mysql/connection.h"

namespace reckon::store {

// A condition that passes the rows whose `column` is one of the keys, and perhaps others. It is the keys' range if that
// holds few other rows, since reading on is several times quicker than looking each key up.
// `from_where` is "table WHERE conditions", and fixes the columns that come before this one in the primary key.
template <class Keys>
mysql::Sql CoveringKeys(Connection& db, const mysql::Sql& from_where, const mysql::Sql& column, const Keys& keys) {
  constexpr size_t kLeastKeysWorthALook = 200;
  constexpr size_t kMostRowsPerKey = 3;
  if (keys.size() >= kLeastKeysWorthALook) {
    const auto [first, last] = std::ranges::minmax(keys);
    mysql::Sql range("? BETWEEN ? AND ?", column, first, last);
    if (!db.Scalar<int>({"SELECT 1 FROM ? AND ? LIMIT 1 OFFSET ?", from_where, range, keys.size() * kMostRowsPerKey}))
      return range;
  }
  return {"? IN (?)", column, keys};
}

}  // namespace reckon::store
