#include "feeds/feed.h"

#include <fmt/core.h>

#include "resources/outdated_settings.h"
#include "store/rebuilds.h"
#include "store/stored_channels.h"

namespace reckon::feeds {

Feed Feed::AtPresent() const {
  Feed present{resources, resources.Channel(channel.name), config};
  present.RequireMayStore(*resources.pool().Get());
  return present;
}

void Feed::RequireMayStore(Connection& db) const {
  store::RequireNoRebuild(db, channel);
  const ChannelConfig& own = resources.config().Channel(channel.name);
  if (const auto outdated = OutdatedByRebuild(db, channel.id, own)) throw store::HeldByRebuild(*outdated);
  if (store::LayoutOf(own.channel.rules) != store::LayoutOf(channel.rules)) {
    throw store::HeldByRebuild(fmt::format(
        "{} is stored under other settings than this process has; restart it with the present ones", channel.name));
  }
}

}  // namespace reckon::feeds
