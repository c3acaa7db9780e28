#pragma once

#include <string>

#include "config/feed_config.h"
#include "resources/resources.h"
#include "store/feed_sources.h"

namespace reckon::feeds {

using store::Connection;

// One configured source of a channel's records.
struct Feed {
  Resources& resources;
  const store::Channel& channel;
  const FeedConfig& config;

  std::string Label() const { return channel.name + "/" + config.name; }
  store::SourceKey Key() const { return {channel.id, config.name}; }

  // With the channel as it is stored now. Throws UsageError if that cannot be used, and as RequireMayStore does.
  Feed AtPresent() const;
  // Throws store::HeldByRebuild during a rebuild, and after one that applied other settings than this process has.
  void RequireMayStore(Connection& db) const;
};

}  // namespace reckon::feeds
