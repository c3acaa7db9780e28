#include "domain/payers_references.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "domain/rules/party_name.h"
#include "domain/rules/pool.h"

namespace reckon {
namespace {

bool IsPayment(const RecordView* record) {
  return record->side == Side::kChannel && record->settled() && !record->settlement_only;
}

bool HaveOtherParties(const RecordView& theirs, const RecordView& ours) {
  return !theirs.party.empty() && !ours.party.empty() &&
         rules::PartyName(theirs.party).CompareWith(rules::PartyName(ours.party)) == rules::Likeness::kDifferent;
}

}  // namespace

std::vector<std::vector<const RecordView*>> SeparatePayments(
    Members group, const std::function<bool(const RecordView*)>& is_matched_on_its_day) {
  if (group.size() == 1 ||
      std::ranges::none_of(group, [&](const RecordView* r) { return IsPayment(r) && !is_matched_on_its_day(r); }))
    return {};
  std::vector<const RecordView*> records(group.begin(), group.end());
  std::ranges::sort(records, [](const RecordView* a, const RecordView* b) { return Precedes(*a, *b); });
  absl::flat_hash_map<int64_t, const RecordView*> ours_by_amount;
  for (const RecordView* record : records) {
    if (record->side == Side::kInternal) ours_by_amount[record->amount_minor] = record;
  }
  // The only row is for our record unless amount and party both speak against that. Among several, neither may.
  const bool is_alone = std::ranges::count_if(records, IsPayment) == 1;
  const auto is_for_ours = [&](const RecordView& row) {
    const auto equal = ours_by_amount.find(row.amount_minor);
    if (!is_alone) return equal != ours_by_amount.end() && !HaveOtherParties(row, *equal->second);
    return equal != ours_by_amount.end() || ours_by_amount.empty() || !HaveOtherParties(row, *records.back());
  };

  // One entry that is listed twice stays together, as a repeat.
  std::vector<std::vector<const RecordView*>> parts(1);
  absl::flat_hash_map<std::pair<std::string_view, uint64_t>, size_t> part_of_entry;
  for (const RecordView* record : records) {
    size_t part = 0;
    if (IsPayment(record) && !is_matched_on_its_day(record) && !is_for_ours(*record)) {
      const std::pair entry(record->channel_ref, record->channel_ref.empty() ? IdentityOf(*record) : 0);
      part = part_of_entry.try_emplace(entry, parts.size()).first->second;
    }
    parts.resize(std::max(parts.size(), part + 1));
    parts[part].push_back(record);
  }
  // The earliest then keeps the key, and with it the difference that it had while it was alone.
  if (parts.front().empty()) parts.erase(parts.begin());
  if (parts.size() == 1) parts.clear();
  return parts;
}

}  // namespace reckon
