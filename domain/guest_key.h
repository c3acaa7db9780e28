#pragma once

#include "domain/match_key.h"

namespace reckon {

// The key of the keyless records that can join this record's group.
inline MatchKey KeyOfGuests(const RecordView& host, const KeyRules& rules) {
  MatchKey key = KeyOf(host, rules);
  key.keyless = true;
  key.reference = OtherReference(host, rules);
  return key;
}

}  // namespace reckon
