#include "resources/shared_banks.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "store/stored_channels.h"

namespace reckon {

std::optional<std::string> ProblemWithBank(Resources& resources, const BankConfig* bank, std::string_view except) {
  if (bank == nullptr) return std::nullopt;
  for (const std::string& name : bank->channels) {
    if (const auto problem = name != except ? resources.ProblemWith(name) : std::nullopt)
      return name + ", which pays into the bank " + bank->name + ", is misconfigured: " + *problem;
  }
  const Config& config = resources.config();
  const auto db = resources.pool().Get();
  for (const store::StoredChannel& stored : store::StoredChannels(*db)) {
    if (config.channels.contains(stored.name) || !store::HasPayoutsAtBank(*db, stored.id, bank->name)) continue;
    return fmt::format(
        "{} has payouts at the bank {}, but is not configured; put its table back, or rename or remove it", stored.name,
        bank->name);
  }
  return std::nullopt;
}

store::Settling SettlingOf(Resources& resources, const store::Channel& channel) {
  const BankConfig* bank = SettlementOf(resources.config().Channel(channel.name)).bank.get();
  store::Settling settling;
  std::map<int, std::string> first_names;
  for (const std::string& name : bank != nullptr ? bank->channels : std::vector{channel.name}) {
    const store::Channel& member = name == channel.name ? channel : resources.Channel(name);
    settling.channels.push_back({&member, &resources.config().Channel(name).settlement->rules});
    first_names[member.id] = store::ReadStoredChannel(*resources.pool().Get(), member.id).first_name;
  }
  // What is wrong with the bank's own statements is filed under the first channel, which a rename must not change.
  std::ranges::sort(settling.channels, {}, [&](const auto& member) { return first_names.at(member.channel->id); });
  if (bank != nullptr) settling.bank = {bank->name, bank->zone()};
  return settling;
}

}  // namespace reckon
