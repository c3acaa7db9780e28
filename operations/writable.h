#pragma once

#include "domain/errors.h"
#include "resources/resources.h"
#include "store/rebuilds.h"

namespace reckon::operations {

// Call it before a person's request changes anything outside the database, which no rollback would undo.
inline void RequireWritable(Resources& resources) {
  if (!store::IsWritable(*resources.pool().Get()))
    throw std::runtime_error("the database is read-only, so nothing was done");
}

// Work that a person starts is refused at once, where a worker's would wait.
inline void RequireNotHeld(Resources& resources, const store::Channel& channel) {
  if (const auto hold = store::HoldOfRebuild(*resources.pool().Get(), channel)) throw InputRefused(*hold);
}

}  // namespace reckon::operations
