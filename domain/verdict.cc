#include "domain/verdict.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>
#include <vector>

#include "domain/completeness.h"

namespace reckon {
namespace {

// In the order in which they name a difference.
constexpr std::array kTypeByField = {DiffType::kAmbiguousMatch, DiffType::kCurrencyMismatch, DiffType::kAmountMismatch,
                                     DiffType::kStatusMismatch, DiffType::kMerchantMismatch, DiffType::kFeeMismatch,
                                     DiffType::kNetMismatch};

bool FeesDiffer(const RecordView& channel, const RecordView& internal) {
  const auto fee_currency = [](const RecordView& r) { return r.settlement_currency.value_or(r.currency); };
  return channel.fee_minor && internal.fee_minor && fee_currency(channel) == fee_currency(internal) &&
         channel.fee_minor != internal.fee_minor;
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
  set(Field::kFee, FeesDiffer(channel, internal));
  return fields;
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

Risk RiskOf(DiffType type) {
  switch (type) {
    case DiffType::kDuplicateRecord:
    case DiffType::kChannelOnly:
    case DiffType::kInternalOnly:
    case DiffType::kRepairEvidenceGone:
    case DiffType::kUnexpectedRefund:
    case DiffType::kUnexpectedChargeback:
    case DiffType::kPayoutNotReceived:
    case DiffType::kPayoutReturned:
    case DiffType::kDuplicatePayout:
    case DiffType::kAccountNotBalanced:
    case DiffType::kPartsNotSumming:
    case DiffType::kOpeningMismatch:
    case DiffType::kDuplicateEntry:
    case DiffType::kEntryWithoutAccount: return Risk::kP0;
    case DiffType::kFeeMismatch:
    case DiffType::kNetMismatch:
    case DiffType::kSettlementDateMismatch: return Risk::kP2;
    default: return Risk::kP1;
  }
}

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
    sum.fee_minor =
        sum.fee_minor && part->fee_minor ? std::optional(CheckedAdd(*sum.fee_minor, *part->fee_minor)) : std::nullopt;
    sum.tax_minor = sum.net_minor = std::nullopt;
  }
  return sum;
}

Verdict Judge(Members group, const MatchRules& rules) {
  Verdict verdict;
  std::array<int64_t, 2> settled{};
  for (const RecordView* record : group) {
    const RecordView*& deciding = record->side == Side::kChannel ? verdict.channel : verdict.internal;
    if (deciding == nullptr || Precedes(*deciding, *record)) deciding = record;
    settled[static_cast<size_t>(record->side)] += record->settled() ? 1 : 0;
  }
  const bool paired = verdict.channel != nullptr && verdict.internal != nullptr;
  // We may book such a payment whole, or part by part.
  verdict.in_parts = settled[0] > 1 && settled[1] <= settled[0] && AreParts(group, *verdict.channel) &&
                     (!paired || OneCurrency(group, *verdict.internal));
  if (paired) {
    verdict.differing = verdict.in_parts ? DifferingFields(SumOfParts(group, *verdict.channel),
                                                           SumOfParts(group, *verdict.internal), rules.keys)
                                         : DifferingFields(*verdict.channel, *verdict.internal, rules.keys);
    verdict.expected_fee_minor =
        (verdict.in_parts ? SumOfParts(group, *verdict.internal) : *verdict.internal).fee_minor;
  }
  const auto conclude = [&](Outcome outcome, DiffType type = {}) {
    verdict.outcome = outcome;
    verdict.type = type;
    return verdict;
  };

  if (AllSettlementOnly(group)) return conclude(Outcome::kNoMatchNeeded);
  if ((settled[0] > 1 || settled[1] > 1) && !verdict.in_parts)
    return conclude(Outcome::kDifference, DiffType::kDuplicateRecord);
  if (paired && verdict.internal->status == Status::kProcessing && verdict.channel->status == Status::kFailed) {
    return conclude(Outcome::kDifference, DiffType::kStatusMismatch);
  }
  if (settled[0] + settled[1] == 0) return conclude(Outcome::kNoMatchNeeded);
  if (!paired) {
    return conclude(Outcome::kSuspended, verdict.channel != nullptr ? DiffType::kChannelOnly : DiffType::kInternalOnly);
  }
  for (size_t field = 0; field < kTypeByField.size(); ++field) {
    if (verdict.differing[field]) return conclude(Outcome::kDifference, kTypeByField[field]);
  }
  return conclude(Outcome::kMatched);
}

Verdict JudgeAtFirstLevel(Members slice, const MatchRules& rules) {
  Verdict verdict = Judge(slice, rules);
  if (AllSettlementOnly(slice)) return verdict;
  // The channel's failure may meet a record of ours that is still processing on another day.
  const bool unpaid = verdict.outcome == Outcome::kNoMatchNeeded &&
                      (verdict.channel == nullptr || verdict.channel->status != Status::kFailed);
  const bool final = (verdict.outcome == Outcome::kMatched || unpaid) && !KeyOf(*slice.front(), rules.keys).keyless;
  if (!final) verdict.outcome = Outcome::kLeftOver;
  return verdict;
}

}  // namespace reckon
