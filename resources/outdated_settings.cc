#include "resources/outdated_settings.h"

#include <chrono>

#include "config/kept_settings.h"
#include "store/rebuilds.h"

namespace reckon {
namespace {

const auto kProcessBegan = std::chrono::steady_clock::now();

}  // namespace

std::optional<std::string> OutdatedByRebuild(store::Connection& db, int channel_id, const ChannelConfig& config) {
  const auto age = std::chrono::floor<Duration>(std::chrono::steady_clock::now() - kProcessBegan);
  if (!store::WasRebuiltOtherwise(db, channel_id, StoredSettingsOf(config), age)) return std::nullopt;
  return config.channel.name +
         " was rebuilt under other settings than this process has; restart it with the present ones";
}

}  // namespace reckon
