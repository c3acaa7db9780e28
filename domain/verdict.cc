#include "domain/verdict.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <tuple>
#include <utility>
#include <vector>

#include "domain/fees.h"
#include "domain/linked_verdict.h"
#include "domain/payers_references.h"

namespace reckon {
namespace {

// In the order in which they name a difference.
constexpr std::array kTypeByField = {DiffType::kAmbiguousMatch, DiffType::kCurrencyMismatch, DiffType::kAmountMismatch,
                                     DiffType::kStatusMismatch, DiffType::kMerchantMismatch, DiffType::kFeeMismatch,
                                     DiffType::kNetMismatch};

bool AccountsDiffer(const RecordView& a, const RecordView& b) {
  return !a.account.empty() && !b.account.empty() && a.account != b.account;
}

FieldSet DifferingFields(const RecordView& channel, const RecordView& internal, const KeyRules& rules) {
  const auto theirs = OtherReference(channel, rules);
  const auto ours = OtherReference(internal, rules);
  FieldSet fields;
  const auto set = [&](Field field, bool differs) { fields[static_cast<size_t>(field)] = differs; };
  set(Field::kReference, !theirs.empty() && !ours.empty() && theirs != ours);
  set(Field::kCurrency, channel.currency != internal.currency);
  set(Field::kAmount, channel.amount_minor != internal.amount_minor);
  set(Field::kStatus, channel.status != internal.status);
  set(Field::kAccount, AccountsDiffer(channel, internal));
  return fields;
}

bool IsBilled(const RecordView* record) { return record->side == Side::kChannel && record->settled(); }

std::optional<int64_t> ScheduledFee(Members parts, const RecordView& channel, const RecordView& internal,
                                    const MatchRules& rules) {
  if (!rules.fees || !channel.settled()) return std::nullopt;
  int64_t sum = 0;
  for (const RecordView* part : parts) {
    if (!IsBilled(part)) continue;
    const auto method = internal.method.empty() ? part->method : internal.method;
    const auto fee = rules.fees->ExpectedFee(*part, method, DateOf(part->occurred_at, rules.zone));
    if (!fee) return std::nullopt;
    sum = CheckedAdd(sum, *fee);
  }
  return sum;
}

// With our own figure if we have one, else with the schedule's for each part.
void CompareFees(Members parts, const RecordView& channel, const RecordView& internal, const MatchRules& rules,
                 Verdict& verdict) {
  const auto expect = [&](int64_t fee) {
    if (std::abs(CheckedAdd(*channel.fee_minor, -fee)) > (rules.fees ? rules.fees->tolerance_minor() : 0))
      verdict.expected_fee_minor = fee;
  };
  if (internal.fee_minor && FeeCurrencyOf(internal) == FeeCurrencyOf(channel)) return expect(*internal.fee_minor);
  if (const auto fee = ScheduledFee(parts, channel, internal, rules)) expect(*fee);
}

std::optional<int64_t> CorrectedNetOfParts(Members parts) {
  bool any_wrong = false;
  int64_t sum = 0;
  for (const RecordView* part : parts) {
    if (!IsBilled(part)) continue;
    if (!part->net_minor) return std::nullopt;
    const auto corrected = CorrectedNet(*part);
    any_wrong |= corrected.has_value();
    sum = CheckedAdd(sum, corrected.value_or(*part->net_minor));
  }
  return any_wrong ? std::optional(sum) : std::nullopt;
}

// `channel` is the sum of the statement's settled records among `parts`, if there are any.
void Compare(Members parts, const RecordView& channel, const RecordView& internal, const MatchRules& rules,
             Verdict& verdict) {
  verdict.differing = DifferingFields(channel, internal, rules.keys);
  if (channel.fee_minor) CompareFees(parts, channel, internal, rules, verdict);
  if (rules.check_net) verdict.expected_net_minor = CorrectedNetOfParts(parts);
  verdict.differing[static_cast<size_t>(Field::kFee)] = verdict.expected_fee_minor.has_value();
  verdict.differing[static_cast<size_t>(Field::kNet)] = verdict.expected_net_minor.has_value();
}

Verdict WithDecidingRecords(Members group) {
  Verdict verdict;
  for (const RecordView* record : group) {
    const RecordView*& deciding = record->side == Side::kChannel ? verdict.channel : verdict.internal;
    if (deciding == nullptr || Precedes(*deciding, *record)) deciding = record;
  }
  return verdict;
}

void ConcludeByFields(Verdict& verdict) {
  verdict.outcome = verdict.differing.any() ? Outcome::kDifference : Outcome::kMatched;
  verdict.type = {};
  for (size_t field = kTypeByField.size(); verdict.differing.any() && field-- > 0;) {
    if (verdict.differing[field]) verdict.type = kTypeByField[field];
  }
}

DiffType TypeOfOneSided(const Verdict& verdict) {
  if (verdict.channel == nullptr) return DiffType::kInternalOnly;
  if (verdict.channel->payout_batch.empty()) return DiffType::kChannelOnly;
  switch (verdict.channel->kind) {
    case Kind::kRefund: return DiffType::kUnexpectedRefund;
    case Kind::kChargeback: return DiffType::kUnexpectedChargeback;
    default: return DiffType::kChannelOnly;
  }
}

// Parts have ids of their own, and all else in common. The same part twice is a duplicate.
bool AreParts(Members group, const RecordView& deciding) {
  std::vector<std::string_view> ids;
  for (const RecordView* record : group) {
    if (record->side != Side::kChannel || !record->settled()) continue;
    if (record->payment_id.empty() || record->channel_ref != deciding.channel_ref ||
        record->currency != deciding.currency) {
      return false;
    }
    ids.push_back(record->payment_id);
  }
  std::ranges::sort(ids);
  return std::ranges::adjacent_find(ids) == ids.end();
}

bool OneCurrency(Members group, const RecordView& deciding) {
  return std::ranges::all_of(group, [&](const RecordView* record) {
    return record->side != deciding.side || !record->settled() || record->currency == deciding.currency;
  });
}

bool AllSettlementOnly(Members group) {
  return std::ranges::all_of(group, [](const RecordView* record) { return record->settlement_only; });
}

}  // namespace

bool Precedes(const RecordView& a, const RecordView& b) {
  const auto order = [](const RecordView& r) {
    return std::tuple(r.side, r.settled(), r.occurred_at, r.status, r.amount_minor, r.currency, r.fee_minor,
                      r.channel_ref, r.merchant_ref, r.payment_id, r.line);
  };
  return order(a) < order(b);
}

RecordView SumOfParts(Members group, const RecordView& deciding) {
  RecordView sum = deciding;
  for (const RecordView* part : group) {
    if (part == &deciding || part->side != deciding.side || !part->settled()) continue;
    sum.amount_minor = CheckedAdd(sum.amount_minor, part->amount_minor);
    for (const auto figure : {&RecordFigures::fee_minor, &RecordFigures::tax_minor, &RecordFigures::net_minor}) {
      const auto& more = part->*figure;
      sum.*figure = sum.*figure && more ? std::optional(CheckedAdd(*(sum.*figure), *more)) : std::nullopt;
    }
  }
  return sum;
}

Verdict Judge(Members group, const MatchRules& rules) {
  Verdict verdict = WithDecidingRecords(group);
  std::array<int64_t, 2> settled{};
  for (const RecordView* record : group) settled[static_cast<size_t>(record->side)] += record->settled() ? 1 : 0;
  const bool paired = verdict.channel != nullptr && verdict.internal != nullptr;
  // We may book such a payment whole, or part by part.
  verdict.in_parts = settled[0] > 1 && settled[1] <= settled[0] && AreParts(group, *verdict.channel) &&
                     (!paired || OneCurrency(group, *verdict.internal));
  if (paired && verdict.in_parts) {
    Compare(group, SumOfParts(group, *verdict.channel), SumOfParts(group, *verdict.internal), rules, verdict);
  } else if (paired) {
    Compare(Members(&verdict.channel, 1), *verdict.channel, *verdict.internal, rules, verdict);
  }
  const auto conclude = [&](Outcome outcome, DiffType type = {}) {
    verdict.outcome = outcome;
    verdict.type = type;
  };

  const bool failed_while_processing =
      paired && verdict.internal->status == Status::kProcessing && verdict.channel->status == Status::kFailed;
  if (AllSettlementOnly(group) || (settled[0] + settled[1] == 0 && !failed_while_processing)) {
    conclude(Outcome::kNoMatchNeeded);
  } else if ((settled[0] > 1 || settled[1] > 1) && !verdict.in_parts) {
    conclude(Outcome::kDifference, DiffType::kDuplicateRecord);
  } else if (failed_while_processing) {
    conclude(Outcome::kDifference, DiffType::kStatusMismatch);
  } else {
    paired ? ConcludeByFields(verdict) : conclude(Outcome::kSuspended, TypeOfOneSided(verdict));
  }
  return verdict;
}

Verdict JudgeLinked(Members group, bool references_differ, const MatchRules& rules) {
  Verdict verdict = WithDecidingRecords(group);
  verdict.in_parts = group.size() > 2;
  Compare(group, SumOfParts(group, *verdict.channel), SumOfParts(group, *verdict.internal), rules, verdict);
  // Each of several records has an other reference of its own.
  auto reference = verdict.differing[static_cast<size_t>(Field::kReference)];
  reference = references_differ || (reference && !verdict.in_parts);
  for (const RecordView* record : group) {
    const RecordView& other = record->side == Side::kChannel ? *verdict.internal : *verdict.channel;
    if (AccountsDiffer(*record, other)) verdict.differing.set(static_cast<size_t>(Field::kAccount));
  }
  ConcludeByFields(verdict);
  return verdict;
}

[[gnu::flatten]] Verdict JudgeAtFirstLevel(Members slice, const MatchRules& rules) {
  Verdict verdict = Judge(slice, rules);
  if (AllSettlementOnly(slice)) return verdict;
  // The channel's failure may meet a record of ours that is still processing on another day.
  const bool unpaid = verdict.outcome == Outcome::kNoMatchNeeded &&
                      (verdict.channel == nullptr || verdict.channel->status != Status::kFailed);
  const bool clean = verdict.outcome == Outcome::kMatched &&
                     !(PayersChooseTheKey(rules) && IsFromStranger(*verdict.channel, *verdict.internal));
  const bool final = (clean || unpaid) && !KeyOf(*slice.front(), rules.keys).keyless;
  if (!final) verdict.outcome = Outcome::kLeftOver;
  return verdict;
}

}  // namespace reckon
