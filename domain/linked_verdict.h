#pragma once

#include "domain/verdict.h"

namespace reckon {

// Judges settled records of both sides and of one currency that something other than the key has linked. Each side
// counts as its sum. `references_differ` is for what the caller knows beyond their other references.
Verdict JudgeLinked(Members group, bool references_differ, const MatchRules& rules);

}  // namespace reckon
