#pragma once

#include <exception>
#include <functional>

#include "store/connection.h"

namespace reckon::store {

// Runs `body` in a transaction that is always rolled back. Call it outside any other. After a deadlock `body` runs
// again from its start.
inline void TryAndRollBack(Connection& db, const std::function<void()>& body) {
  struct RollBack : std::exception {};
  try {
    Transact(db, [&] {
      body();
      throw RollBack();
    });
  } catch (const RollBack&) {
    return;
  }
}

}  // namespace reckon::store
