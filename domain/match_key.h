#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "domain/record.h"

namespace reckon {

enum class MatchOn : uint8_t { kMerchantRef, kChannelRef };
constexpr auto NamesOf(MatchOn) { return Names("merchant_ref", "channel_ref"); }

// What goes into a channel's keys. Rows are stored by it, so it is fixed once the channel has data.
struct KeyRules {
  MatchOn match_on = MatchOn::kMerchantRef;
  bool by_account = false;
  bool refunds_scoped_to_order = false;
};

struct MatchKey {
  Kind kind = Kind::kPayment;
  // The record lacks the key's reference, so `reference` holds its other one.
  bool keyless = false;
  std::string_view reference;
  std::string_view account;
  std::string_view order;

  auto operator<=>(const MatchKey&) const = default;
  // Equal exactly when the keys are.
  std::string Text() const;
};

inline std::string_view OtherReference(const RecordView& record, const KeyRules& rules) {
  return rules.match_on == MatchOn::kMerchantRef ? record.channel_ref : record.merchant_ref;
}

inline MatchKey KeyOf(const RecordView& record, const KeyRules& rules) {
  const bool on_merchant_ref = rules.match_on == MatchOn::kMerchantRef;
  const auto reference = on_merchant_ref ? record.merchant_ref : record.channel_ref;
  const bool scoped = rules.refunds_scoped_to_order && record.kind == Kind::kRefund;
  return {.kind = record.kind,
          .keyless = reference.empty(),
          .reference = reference.empty() ? OtherReference(record, rules) : reference,
          .account = rules.by_account ? record.account : std::string_view(),
          .order = scoped ? record.order_ref : std::string_view()};
}

// Rows are stored in order of this hash. It is CRC-32, so that SQL can compute it too.
// It only places rows: equal hashes never make records match.
using RefHash = uint32_t;
RefHash HashReference(std::string_view reference);
inline RefHash HashOf(const RecordView& record, const KeyRules& rules) {
  return HashReference(KeyOf(record, rules).reference);
}

inline constexpr int kBucketCount = 256;
inline constexpr int kBucketShift = 24;
constexpr int BucketOf(RefHash hash) { return static_cast<int>(hash >> kBucketShift); }
constexpr RefHash FirstHashOf(int bucket) { return static_cast<RefHash>(bucket) << kBucketShift; }
constexpr RefHash LastHashOf(int bucket) { return FirstHashOf(bucket) | ((RefHash{1} << kBucketShift) - 1); }
// A shard holds the buckets from its first up to the next shard's first.
constexpr int FirstBucketOf(int shard, int shard_count) { return shard * kBucketCount / shard_count; }

}  // namespace reckon
