#pragma once

#include <optional>

#include "store/channels.h"

// The channels that the database has, whether or not they are configured, and their names.
namespace reckon::store {

enum class ChannelState : uint8_t { kInUse, kRemoving, kRemoved };
constexpr auto NamesOf(ChannelState) { return Names("IN_USE", "REMOVING", "REMOVED"); }

struct StoredChannel {
  int id = 0;
  std::string name;
  // Repair numbers derive from it, so it outlasts a rename.
  std::string first_name;
  ChannelState state = ChannelState::kInUse;
  // The settings that its rows are stored by.
  std::string layout;

  // For calls that need none of the channel's settings.
  Channel WithoutSettings() const { return {.name = name, .id = id}; }
};

// In order of name, without those that were removed.
std::vector<StoredChannel> StoredChannels(Connection& db);
std::optional<StoredChannel> FindStoredChannel(Connection& db, std::string_view name);
std::optional<StoredChannel> FindChannelOnceNamed(Connection& db, std::string_view name);
StoredChannel ReadStoredChannel(Connection& db, int id);

// Any record, statement, coverage or difference.
bool HasData(Connection& db, int channel_id);
bool HasRepairs(Connection& db, int channel_id);
// Whether an entry of this bank is, or may be, one of the channel's payouts.
bool HasPayoutsAtBank(Connection& db, int channel_id, const std::string& bank);

struct OpenCounts {
  int64_t differences = 0;
  int64_t p0 = 0;
};
OpenCounts CountOpenDifferences(Connection& db, int channel_id);

std::string LayoutOf(const MatchRules& rules);
// The rules, but with the keys and the zone of that layout.
MatchRules WithLayout(MatchRules rules, const std::string& layout);
// A clause for each setting that differs between two layouts, with both of its values.
std::string DescribeLayoutChange(const std::string& stored, const std::string& configured);

// Locks the channel's feed and its own row until the transaction ends.
void LockWholeChannel(Connection& db, int channel_id);
void SetFirstName(Connection& db, int channel_id, const std::string& first_name);
// In a transaction. The limits of users and the stored schedule follow. No other channel may have the name.
void RenameChannel(Connection& db, const StoredChannel& channel, const std::string& name);

}  // namespace reckon::store
