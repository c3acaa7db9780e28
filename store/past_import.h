#pragma once

#include "engine/undo_scope.h"
#include "store/imports.h"

namespace reckon::store {

inline engine::PastImport PastOf(const Import& import, const MatchRules& rules) {
  return {.id = import.id,
          .of_records = import.is_of_records(),
          .imported_at = import.imported_at,
          .undone_at = import.undone_at,
          .reach = import.reach,
          .speaks_for = import.speaks_for(),
          .declares = import.covers ? std::optional(import.covers->In(rules.zone)) : import.vouches};
}

}  // namespace reckon::store
