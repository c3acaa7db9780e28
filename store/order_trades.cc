#include "store/order_trades.h"

#include "domain/lists.h"
#include "engine/delivery.h"
#include "engine/loaded_groups.h"
#include "store/feed.h"
#include "store/records/group_source.h"

namespace reckon::store {

Trades OrderTrades::Load(const PlacesByPrint& places, bool (*is_wanted)(Kind), std::optional<int> lookback_days) {
  std::map<int, std::pair<std::vector<RefHash>, engine::DateRange>> by_channel;
  for (const auto& [print, its_places] : places) {
    for (const OrderPlace& place : its_places) {
      auto& [hashes, dates] = by_channel[place.channel_id];
      hashes.push_back(place.hash);
      dates.Include(place.date);
    }
  }
  Trades loaded;
  for (const auto& [id, where] : by_channel) {
    const auto found = channels_.find(id);
    if (found == channels_.end() || found->second.rules.within_days == 0) continue;
    const Channel& channel = *found->second.channel;
    engine::ChannelView view = ReadChannelView(db_, channel);
    // A live feed may be ahead of the results.
    view.position = JudgedPosition(db_, channel);
    MatchRules rules = channel.rules;
    rules.lookback_days = std::min(rules.lookback_days, lookback_days.value_or(rules.lookback_days));
    const auto source = OpenGroupSource(db_, channel);
    engine::HostFinder hosts(*source);
    const engine::LoadedGroups groups(*source, rules, view, hosts, where.first, where.second);
    for (const Group& group : groups.groups()) {
      if (is_wanted(group.key.kind)) loaded.push_back(&trades_.emplace_back(found->second.rules, group));
    }
  }
  return loaded;
}

Trades OrderTrades::LoadPayments(const PlacesByPrint& places, std::optional<int> lookback_days) {
  return Load(places, [](Kind kind) { return kind == Kind::kPayment; }, lookback_days);
}

void OrderTrades::LoadReturnsOf(const Trades& payments) {
  if (payments.empty()) return;
  PrintSet names(payments.size() * 3);
  engine::DateRange dates{.last = engine::kLastRecordDay};
  for (const Trade* payment : payments) {
    for (const auto name : payment->Names()) names.Add(PrintOf(name));
    dates.Include(payment->lead().date - 1);
  }
  const PlacesByPrint places = FindOrderPrints(db_, channels_, PrintsOf::kMentions, names, dates);
  for (const Trade* back : Load(places, IsReturnOrItsReversal, std::nullopt)) {
    for (const auto name : Distinct(back->Names())) returns_by_name_.emplace(name, back);
  }
}

Trades OrderTrades::ReturnsOf(const Trades& payments) const {
  Trades found;
  const auto add = [&](const std::vector<std::string_view>& names) {
    for (const auto name : names) {
      for (auto [at, end] = returns_by_name_.equal_range(name); at != end; ++at) found.push_back(at->second);
    }
  };
  for (const Trade* payment : payments) add(payment->Names());
  for (const Trade* back : Distinct(found)) add(back->References());
  return Distinct(std::move(found));
}

const Channel& OrderTrades::ChannelOf(const Trade& trade) const {
  return *std::ranges::find(channels_, trade.rules, [](const auto& entry) {
            return &entry.second.rules;
          })->second.channel;
}

}  // namespace reckon::store
