#include "domain/payers_references.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "domain/rules/pool.h"

namespace reckon {
namespace {

bool IsPayment(const RecordView* record) {
  return record->side == Side::kChannel && record->settled() && !record->settlement_only;
}

}  // namespace

std::vector<std::vector<const RecordView*>> SeparatePayments(Members group) {
  if (std::ranges::count_if(group, IsPayment) < 2) return {};
  std::vector<const RecordView*> records(group.begin(), group.end());
  std::ranges::sort(records, [](const RecordView* a, const RecordView* b) { return Precedes(*a, *b); });
  absl::flat_hash_set<int64_t> our_amounts;
  for (const RecordView* record : records) {
    if (record->side == Side::kInternal) our_amounts.insert(record->amount_minor);
  }

  // A row with the amount of our record pays it, and two such rows pay it twice. One entry listed twice is a repeat.
  std::vector<std::vector<const RecordView*>> parts(1);
  absl::flat_hash_map<std::pair<std::string_view, uint64_t>, size_t> part_of_entry;
  for (const RecordView* record : records) {
    size_t part = 0;
    if (IsPayment(record) && !our_amounts.contains(record->amount_minor)) {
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
