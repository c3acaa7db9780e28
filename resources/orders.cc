#include "resources/orders.h"

#include "store/duplicate_payments.h"
#include "store/order_refunds.h"
#include "store/paid_orders.h"
#include "store/repeated_orders.h"
#include "store/stored_channels.h"

namespace reckon {
namespace {

store::OrderChannels OrderChannelsOf(Resources& resources) {
  store::OrderChannels channels;
  for (const store::StoredChannel& stored : store::StoredChannels(*resources.pool().Get())) {
    if (resources.ProblemWith(stored.name)) continue;
    const store::Channel* channel = &resources.Channel(stored.name);
    const ChannelConfig& config = resources.config().Channel(channel->name);
    if (config.wallets) continue;
    const bool lists_captures = config.format->name == "adyen_settlement" || config.format->name == "unionpay";
    channels[channel->id] = {channel,
                             {.channel = channel->name,
                              .tenant = channel->tenant,
                              .within_days = config.duplicate_payment_days,
                              .rows_name_orders = !lists_captures}};
  }
  return channels;
}

}  // namespace

void JudgeOrders(Resources& resources, const std::function<void()>& keep_going) {
  store::JudgeOrders(resources.pool(), OrderChannelsOf(resources), keep_going);
}

engine::CorrectionEffects JudgeOrdersInUndo(Resources& resources, store::Connection& db, const store::Channel& channel,
                                            const engine::Correction* correction,
                                            const std::function<void()>& keep_going) {
  return store::JudgeOrdersInUndo(db, resources.pool(), OrderChannelsOf(resources), channel.id, correction, keep_going);
}

std::optional<std::string> FindObjectionToRefund(Resources& resources, store::Connection& db,
                                                 const store::Channel& channel, const Finding& finding) {
  const store::OrderChannels channels = OrderChannelsOf(resources);
  if (!channels.contains(channel.id)) return "the channel's payments cannot be read under its present settings";
  return store::FindObjectionToRefund(db, channels, channel.id, finding);
}

engine::RefundGuard RefundGuardFor(Resources& resources, const store::Channel& channel,
                                   std::function<void()> keep_going) {
  return [&resources, &channel, keep_going = std::move(keep_going)](const Finding& finding, const auto& decide) {
    const auto db = resources.pool().Get();
    const store::NamedLock refunding(*db, store::kRefundsLock, keep_going);
    {
      // Another channel's day may have been run since the pass began.
      const store::NamedLock lock(*db, store::kRepeatedOrdersLock, keep_going);
      store::FindRepeatedOrders(*db, OrderChannelsOf(resources), keep_going);
    }
    decide(FindObjectionToRefund(resources, *db, channel, finding));
  };
}

engine::PaidOrderFinder PaidOrderFinderFor(Resources& resources, const store::Channel& channel,
                                           std::function<void()> keep_going) {
  store::OrderChannels channels = OrderChannelsOf(resources);
  if (!channels.contains(channel.id)) return {};
  return [&resources, channels = std::move(channels), id = channel.id,
          keep_going = std::move(keep_going)](std::span<const Difference> differences) {
    return store::FindPaidOrders(resources.pool(), channels, id, differences, keep_going);
  };
}

}  // namespace reckon
