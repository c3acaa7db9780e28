#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "config/run_kind.h"
#include "domain/errors.h"
#include "resources/outdated_settings.h"
#include "resources/resources.h"
#include "store/rebuilds.h"
#include "store/stored_channels.h"

// Which of the configured channels a process can use.
namespace reckon {
namespace {

using store::ChannelState;
using store::Connection;

std::string RenameCommand(std::string_view from, std::string_view to) {
  return fmt::format("`reckon channel rename --channel {} --to {} --reason TEXT`", from, to);
}

std::string HalfRemoved(std::string_view name) {
  return fmt::format(
      "the removal of channel {0} has not ended; `reckon channel remove --channel {0} --confirm --reason TEXT` ends it",
      name);
}

// A second channel beside the one that holds the data would find the same faults, and repair them under new numbers.
void RequireOwnName(Connection& db, const ChannelConfig& config) {
  const std::string& name = config.channel.name;
  if (const auto renamed = store::FindChannelOnceNamed(db, name)) {
    throw UsageError(
        fmt::format("channel {} was renamed to {}. Give its table that name, or take this one back with {}", name,
                    renamed->name, RenameCommand(renamed->name, name)));
  }
  const auto own = store::FindStoredChannel(db, name);
  if (own && own->state == ChannelState::kRemoving) throw UsageError(HalfRemoved(name));
  if (!config.first_name || (own && own->first_name == config.first_name)) return;
  auto earlier = store::FindStoredChannel(db, *config.first_name);
  if (!earlier) earlier = store::FindChannelOnceNamed(db, *config.first_name);
  if (earlier && earlier->name != name) {
    throw UsageError(
        fmt::format("channel {} has first_name = {}, whose data is stored under the name {}; {} mends that", name,
                    *config.first_name, earlier->name, RenameCommand(earlier->name, name)));
  }
  if (own && (earlier || store::HasRepairs(db, own->id))) {
    throw UsageError(
        fmt::format("channel {} is stored with first_name = {}, but configured with first_name = {}. Put "
                    "that back: its repair numbers derive from it",
                    name, own->first_name, *config.first_name));
  }
}

store::Channel RegisterConfigured(Connection& db, const ChannelConfig& config) {
  RequireOwnName(db, config);
  store::Channel channel = store::Register(db, config.channel);
  if (config.first_name && store::ReadStoredChannel(db, channel.id).first_name != config.first_name)
    store::SetFirstName(db, channel.id, *config.first_name);
  return channel;
}

void RequireUnchanged(const store::StoredChannel& stored, const store::Channel& channel) {
  if (stored.name == channel.name && stored.state == ChannelState::kInUse) return;
  throw UsageError(fmt::format(
      "channel {} was renamed or removed after this process began; restart it with the present configuration",
      channel.name));
}

std::string OtherLayout(const ChannelConfig& config, const store::Channel& stored) {
  return fmt::format("the data of channel {0} is {1}. Put that back, or {2}", stored.name,
                     store::DescribeLayoutChange(store::LayoutOf(stored.rules), store::LayoutOf(config.channel.rules)),
                     TraitsOf(config).takes_records
                         ? fmt::format("apply it with `reckon channel rebuild --channel {} --reason TEXT`", stored.name)
                         : fmt::format("delete the data with `reckon channel remove --channel {}`", stored.name));
}

std::string NotConfigured(const store::StoredChannel& channel) {
  if (channel.state == ChannelState::kRemoving) return HalfRemoved(channel.name);
  return fmt::format(
      "channel {0} has data, but is not configured. Put its table back; or, if it has a new name, use {1}; or delete "
      "the data with `reckon channel remove --channel {0}`",
      channel.name, RenameCommand(channel.name, "NEW"));
}

std::set<std::string> ConfiguredNames(const Config& config) {
  std::set<std::string> names;
  for (const auto& entry : config.channels) names.insert(entry.first);
  for (const auto& entry : config.refused_channels) names.insert(entry.first);
  return names;
}

}  // namespace

const store::Channel& Resources::Channel(std::string_view name) {
  const store::Channel& stored = ChannelAsStored(name);
  const ChannelConfig& config = config_.Channel(name);
  if (store::LayoutOf(stored.rules) != store::LayoutOf(config.channel.rules) &&
      !store::HoldOfRebuild(*pool_->Get(), stored)) {
    throw UsageError(OtherLayout(config, stored));
  }
  return stored;
}

const store::Channel& Resources::ChannelAsStored(std::string_view name) {
  const ChannelConfig& config = config_.Channel(name);
  const auto db = pool_->Get();
  std::unique_lock lock(mutex_);
  if (const auto missing = missing_secrets_.find(name); missing != missing_secrets_.end())
    throw UsageError(missing->second + "; provide it, and check it with `reckon doctor`");
  const auto& known = channels_[std::string(name)];
  store::Channel channel = known.empty() ? store::Channel() : known.begin()->second;
  lock.unlock();
  if (channel.id == 0) channel = RegisterConfigured(*db, config);
  const store::StoredChannel stored = store::ReadStoredChannel(*db, channel.id);
  RequireUnchanged(stored, channel);
  if (const auto outdated = OutdatedByRebuild(*db, channel.id, config)) throw UsageError(*outdated);
  channel.rules = store::WithLayout(channel.rules, stored.layout);
  lock.lock();
  return channels_[std::string(name)].emplace(stored.layout, std::move(channel)).first->second;
}

std::optional<std::string> Resources::ProblemWith(std::string_view name) {
  try {
    Channel(name);
    return std::nullopt;
  } catch (const UsageError& error) {
    return error.what();
  }
}

std::vector<const store::Channel*> Resources::UsableChannels() {
  std::vector<const store::Channel*> usable;
  for (const std::string& name : ConfiguredNames(config_)) {
    try {
      usable.push_back(&Channel(name));
    } catch (const UsageError& error) {
      const std::scoped_lock lock(mutex_);
      if (logged_problems_.insert(error.what()).second) spdlog::error("{} is left out: {}", name, error.what());
    }
  }
  return usable;
}

std::vector<UncheckedChannel> Resources::UncheckedChannels() {
  const std::set<std::string> configured = ConfiguredNames(config_);
  std::vector<UncheckedChannel> unchecked;
  for (const std::string& name : configured) {
    if (const auto problem = ProblemWith(name)) unchecked.push_back({.name = name, .problem = *problem});
  }
  const auto db = pool_->Get();
  for (const store::StoredChannel& stored : store::StoredChannels(*db)) {
    if (!configured.contains(stored.name) &&
        (stored.state == ChannelState::kRemoving || store::HasData(*db, stored.id))) {
      unchecked.push_back({stored.name, UncheckedChannel::State::kNotConfigured, NotConfigured(stored)});
    }
    const auto found = std::ranges::find(unchecked, stored.name, &UncheckedChannel::name);
    if (found == unchecked.end()) continue;
    const store::OpenCounts open = store::CountOpenDifferences(*db, stored.id);
    found->open_differences = open.differences;
    found->open_p0 = open.p0;
  }
  return unchecked;
}

void Resources::RequireSecrets() {
  const std::scoped_lock lock(mutex_);
  for (const std::string& missing : config_.missing_secrets) {
    const auto owner = std::ranges::find_if(config_.channels, [&](const auto& entry) {
      return missing.starts_with(fmt::format("{}.{}.", TraitsOf(entry.second).table, entry.first));
    });
    if (owner == config_.channels.end()) throw UsageError(missing);
    missing_secrets_.emplace(owner->first, missing);
  }
  if (!missing_secrets_.empty() && missing_secrets_.size() == config_.channels.size())
    throw UsageError(config_.missing_secrets.front());
}

}  // namespace reckon
