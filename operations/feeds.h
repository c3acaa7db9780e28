#pragma once

#include <atomic>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "adapters/system/background_loop.h"
#include "feeds/feed.h"
#include "operations/runs.h"

namespace reckon::operations {

// All of them, or one channel's, or the one with that name. Throws UsageError for a name that none has.
std::vector<feeds::Feed> FindFeeds(Resources& resources, const std::optional<std::string>& channel = std::nullopt,
                                   const std::optional<std::string>& name = std::nullopt);
// For a process that goes on running: also those of a channel that awaits a rebuild. None if it has another problem.
std::vector<feeds::Feed> FeedsToServe(Resources& resources, const std::string& channel);

// The channel's feeds whose tables should still hold the day. Throws UsageError if one lacks a secret.
std::vector<feeds::Feed> FeedsThatCanBeChecked(Resources& resources, const std::string& channel, ReconDate day);
// Why the channel's feeds do not bear out Reckon's records of the day; empty if they do. It reads their tables.
std::optional<std::string> ObjectionFromFeeds(Resources& resources, const std::string& channel, ReconDate day,
                                              const std::function<void()>& keep_going);

// Reads every pulled source that no other process reads, and has results follow the feeds, for as long as it lives.
class LiveFeeds {
 public:
  LiveFeeds(Resources& resources, const Runs& runs);
  ~LiveFeeds() { stopping_ = true; }

 private:
  std::atomic<bool> stopping_ = false;
  std::list<BackgroundLoop> loops_;
};

}  // namespace reckon::operations
