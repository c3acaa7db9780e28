#include "operations/schedules.h"

#include <set>

#include "adapters/config/settlement_config.h"
#include "domain/errors.h"
#include "proto/workflow.pb.h"
#include "workflows/settlement.h"

namespace reckon::operations {
namespace {

constexpr std::string_view kPrefix = "reckon/daily/";
constexpr std::string_view kBankPrefix = "reckon/bank/";

std::string IdOf(const std::string& channel) { return std::string(kPrefix) + channel; }

}  // namespace

void ChannelSchedules::Sync() const {
  std::set<std::string> unwanted;
  for (const std::string& id : schedules_.List()) {
    if (id.starts_with(kPrefix) || id.starts_with(kBankPrefix)) unwanted.insert(id);
  }
  for (const auto& [name, config] : resources_.config().channels) {
    // The list lags behind, so a channel without a schedule is looked for by name.
    unwanted.insert(IdOf(name));
    if (!config.run_at_minute) continue;
    unwanted.erase(IdOf(name));
    messages::ChannelRequest request;
    request.set_channel(name);
    const temporal::DailyAt when{*config.run_at_minute / 60, *config.run_at_minute % 60,
                                 config.channel.rules.zone.name()};
    schedules_.Put(IdOf(name), {when, {workflows::kLaunchDay, "launch/" + name, workflows::kWorkflowQueue}}, request);
  }
  for (const auto& [name, bank] : resources_.config().banks) {
    const std::string id = std::string(kBankPrefix) + name;
    unwanted.insert(id);
    if (!bank->source || bank->fetch_every == Duration::zero()) continue;
    unwanted.erase(id);
    messages::ChannelRequest request;
    request.set_channel(bank->channels.front());
    // One fetch takes all that is new, so those missed in an outage are not made up for.
    schedules_.Put(id, {bank->fetch_every, workflows::FetchBankWorkflow(name), bank->fetch_every}, request);
  }
  for (const std::string& id : unwanted) {
    try {
      schedules_.Delete(id);
    } catch (const temporal::NotFound&) {
      continue;
    }
  }
}

std::vector<ChannelSchedule> ChannelSchedules::List() const {
  std::vector<ChannelSchedule> list;
  for (const auto& [name, config] : resources_.config().channels) {
    try {
      const auto found = schedules_.Describe(IdOf(name));
      ChannelSchedule& schedule = list.emplace_back(ChannelSchedule{name, found.paused, found.note});
      if (!found.next_runs.empty() && !found.paused)
        schedule.next_run = std::chrono::floor<Duration>(found.next_runs.front());
    } catch (const temporal::NotFound&) {
      continue;
    }
  }
  return list;
}

void ChannelSchedules::Pause(const std::string& channel, const std::string& reason) const {
  Change(channel, "pause_schedule", reason, [&](const std::string& id) { schedules_.Pause(id, reason); });
}

void ChannelSchedules::Resume(const std::string& channel) const {
  Change(channel, "resume_schedule", "", [&](const std::string& id) { schedules_.Resume(id); });
}

void ChannelSchedules::Change(const std::string& channel, std::string_view action, const std::string& reason,
                              const std::function<void(const std::string&)>& change) const {
  const int channel_id = resources_.Channel(channel).id;
  try {
    change(IdOf(channel));
  } catch (const temporal::NotFound&) {
    throw UsageError(channel + " has no schedule; `reckon schedules sync` makes one");
  }
  store::Audit(*resources_.pool().Get(), channel_id, actor_, action, reason);
}

}  // namespace reckon::operations
