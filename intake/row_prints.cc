#include "intake/row_prints.h"

#include <absl/hash/hash.h>

#include <algorithm>

#include "store/records/days.h"

namespace reckon {
namespace {

// How many items two sorted lists share.
template <class List, class Key>
int64_t CountShared(const List& one, const List& other, Key key) {
  int64_t shared = 0;
  for (auto a = one.begin(), b = other.begin(); a != one.end() && b != other.end();) {
    const auto order = key(*a) <=> key(*b);
    if (order == 0) ++shared;
    if (order <= 0) ++a;
    if (order >= 0) ++b;
  }
  return shared;
}

}  // namespace

RowPrints RowPrints::OfRevision(store::Connection& db, const store::Channel& channel, const store::Batch& revision,
                                const std::function<void()>& keep_going) {
  RowPrints prints;
  for (int bucket = 0; bucket < kBucketCount; ++bucket) {
    keep_going();
    RecordSet rows;
    store::ReadBucket(db, channel, engine::DaySide::RowsOf(revision.date, revision.id), bucket, rows);
    for (const RecordView& row : rows.records()) prints.Add(row);
  }
  return prints;
}

void RowPrints::Add(const RecordView& r) {
  prints_.emplace_back(
      absl::HashOf(r.kind, r.merchant_ref, r.channel_ref),
      absl::HashOf(r.status, r.settlement_only, r.currency.code(), r.amount_minor, r.fee_minor, r.tax_minor,
                   r.net_minor, r.settlement_currency.value_or(r.currency).code(), r.exchange_rate,
                   ToUnixMillis(r.occurred_at), r.order_ref, r.account, r.method, r.payout_batch, r.payment_id));
}

RevisionChanges RowPrints::ChangesSince(RowPrints earlier) && {
  std::ranges::sort(prints_);
  std::ranges::sort(earlier.prints_);
  const int64_t same = CountShared(prints_, earlier.prints_, std::identity());
  const int64_t kept = CountShared(prints_, earlier.prints_, [](const auto& print) { return print.first; });
  return {.added = size() - kept, .removed = earlier.size() - kept, .changed = kept - same};
}

}  // namespace reckon
