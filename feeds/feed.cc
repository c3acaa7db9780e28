#include "feeds/feed.h"

#include <fmt/core.h>

#include "config/kept_settings.h"
#include "store/rebuilds.h"
#include "store/stored_channels.h"

namespace reckon::feeds {

int RebuildsEnded(Connection& db, const store::Channel& channel) {
  const auto rebuild = store::FindRebuild(db, channel.id);
  return !rebuild ? 0 : rebuild->number - (rebuild->holds_channel ? 1 : 0);
}

Feed Feed::AtPresent() const {
  Feed present{resources, resources.Channel(channel.name), config, rebuilds_before};
  present.RequireMayStore(*resources.pool().Get());
  return present;
}

void Feed::RequireMayStore(Connection& db) const {
  store::RequireNoRebuild(db, channel);
  const ChannelConfig& own = resources.config().Channel(channel.name);
  // A mapping may change without a rebuild, so only a rebuild that has ended since this process began outdates it.
  const auto rebuild = store::FindRebuild(db, channel.id);
  const bool outdated = rebuild && rebuild->settings != StoredSettingsOf(own) &&
                        rebuild->number - (rebuild->step == store::RebuildStep::kDone ? 0 : 1) > rebuilds_before;
  if (outdated || store::LayoutOf(own.channel.rules) != store::LayoutOf(channel.rules)) {
    throw store::HeldByRebuild(fmt::format(
        "{} is stored under other settings than this process has; restart it with the present ones", channel.name));
  }
}

}  // namespace reckon::feeds
