#pragma once

#include <exception>
#include <functional>

#include "store/connection.h"

namespace reckon::store {

// Runs `body` in a transaction, and commits only if it returns true. Call these outside any other. After a deadlock
// `body` runs again from its start.
inline void CommitOnlyIf(Connection& db, const std::function<bool()>& body) {
  struct RollBack : std::exception {};
  try {
    Transact(db, [&] {
      if (!body()) throw RollBack();
    });
  } catch (const RollBack&) {
    return;
  }
}

inline void TryAndRollBack(Connection& db, const std::function<void()>& body) {
  CommitOnlyIf(db, [&] {
    body();
    return false;
  });
}

}  // namespace reckon::store
