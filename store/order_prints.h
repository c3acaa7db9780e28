#pragma once

#include <compare>
#include <map>
#include <set>

#include "domain/orders.h"
#include "engine/buckets.h"
#include "store/channels.h"

// Records are stored by their key, so those of one order may lie anywhere. The first level's prints of orders show
// where, and which orders have changed.
namespace reckon::store {

struct OrderChannel {
  const Channel* channel = nullptr;
  OrderRules rules;
};

// All usable channels, by id.
using OrderChannels = std::map<int, OrderChannel>;

struct OrderPlace {
  int channel_id = 0;
  ReconDate date;
  RefHash hash = 0;

  std::strong_ordering operator<=>(const OrderPlace&) const = default;
};

using PlacesByPrint = std::map<Print, std::vector<OrderPlace>>;

enum class PrintsOf : uint8_t { kOrders, kMentions };
constexpr auto NamesOf(PrintsOf) { return Names("ORDERS", "MENTIONS"); }

// These two are for consecutive buckets.
void StoreOrderPrints(Connection& db, uint32_t batch_id, std::span<const engine::MatchedBucket> buckets);
void DeleteOrderPrints(Connection& db, uint32_t batch_id, int first, int last);

// One list's stored prints of some buckets of a batch, all in one.
PrintList ReadOrderPrints(Connection& db, uint32_t batch_id, PrintsOf list, std::span<const int> buckets);

// Where the current revisions of those days have these prints, on the channels that do not switch this off.
// It leaves out the given buckets of one batch.
PlacesByPrint FindOrderPrints(Connection& db, const OrderChannels& channels, PrintsOf list, const PrintSet& sought,
                              engine::DateRange dates, uint32_t except_batch = 0,
                              std::span<const int> except_buckets = {});

}  // namespace reckon::store
