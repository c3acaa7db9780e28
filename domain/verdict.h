#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>

#include "domain/difference_types.h"
#include "domain/match_key.h"
#include "domain/record.h"

namespace reckon {

struct MatchRules;

// Raised whenever the same records could get another verdict.
inline constexpr int kAlgorithmVersion = 2;

// Where a record ends up. kLeftOver is the first level's word for "the second level will say".
enum class Outcome : uint8_t { kMatched, kSuspended, kDifference, kNoMatchNeeded, kLeftOver };
constexpr auto NamesOf(Outcome) { return Names("MATCHED", "SUSPENDED", "DIFFERENCE", "NO_MATCH_NEEDED", "LEFT_OVER"); }

enum class Field : uint8_t { kReference, kCurrency, kAmount, kStatus, kAccount, kFee, kNet };
constexpr auto NamesOf(Field) { return Names("reference", "currency", "amount", "status", "account", "fee", "net"); }
// Indexed by Field.
using FieldSet = std::bitset<NamesOf(Field{}).size()>;

struct Verdict {
  Outcome outcome = Outcome::kNoMatchNeeded;
  // What a difference is, or what a suspension will become.
  DiffType type = DiffType::kChannelOnly;
  // Each side's settled record, else its latest.
  const RecordView* channel = nullptr;
  const RecordView* internal = nullptr;
  FieldSet differing;
  // What the channel's record should say, where its fee or net differs.
  std::optional<int64_t> expected_fee_minor;
  std::optional<int64_t> expected_net_minor;
  // The channel's settled records are the parts of one payment, so each side counts as its sum.
  bool in_parts = false;

  // The record that dates and names the group.
  const RecordView& lead() const { return channel != nullptr ? *channel : *internal; }
  // Unpaid attempts beside the pair need no match, whatever became of the pair, unless all is left over.
  Outcome OutcomeOf(const RecordView& member) const {
    if (outcome == Outcome::kLeftOver) return outcome;
    return member.settled() || &member == channel || &member == internal ? outcome : Outcome::kNoMatchNeeded;
  }
};

using Members = std::span<const RecordView* const>;

// The table in docs/matching.md. A one-sided group comes out as suspended: completeness is not known here.
Verdict Judge(Members group, const MatchRules& rules);

// Judges one day's records under one key; the outcome is kLeftOver unless other days could add nothing but a repeat.
Verdict JudgeAtFirstLevel(Members slice, const MatchRules& rules);

// `deciding`, with the amounts and fees of all its side's settled records.
RecordView SumOfParts(Members group, const RecordView& deciding);

// A total order that does not depend on where a record was stored, with each side's deciding record last.
bool Precedes(const RecordView& a, const RecordView& b);

}  // namespace reckon
