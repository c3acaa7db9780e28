#include "operations/channel_changes.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "config/console_config.h"
#include "config/kept_settings.h"
#include "config/run_kind.h"
#include "engine/delivery.h"
#include "operations/schedules.h"
#include "operations/writable.h"
#include "resources/orders.h"
#include "resources/shared_banks.h"
#include "store/closes.h"
#include "store/feed_position.h"
#include "store/rebuilds.h"
#include "store/sealed_days.h"
#include "store/unfinished_work.h"
#include "workflows/settlement.h"

namespace reckon::operations {
namespace {

using store::ChannelState;
using store::Connection;
using store::StoredChannel;

// Keeps renames, removals and the start of rebuilds to one at a time.
constexpr std::string_view kLock = "channels";

StoredChannel GetStored(Connection& db, const std::string& name) {
  if (const auto stored = store::FindStoredChannel(db, name)) return *stored;
  const auto names = Pluck(store::StoredChannels(db), &StoredChannel::name);
  throw NotFound(fmt::format("the database has no channel \"{}\"; there is: {}", name,
                             names.empty() ? "none" : absl::StrJoin(names, ", ")));
}

std::vector<std::string> WorkUnderWay(Connection& db, const StoredChannel& channel) {
  std::vector<std::string> work;
  for (const store::Batch& batch : store::BatchesUnderWay(db, channel.WithoutSettings()))
    work.push_back(fmt::format("the run of {} for {}", channel.name, FormatDate(batch.date)));
  for (const store::Backfill& backfill : store::UnfinishedBackfills(db)) {
    if (backfill.channels.contains(channel.name)) work.push_back(backfill.workflow_id);
  }
  for (std::string& what : work)
    what += " is under way; with the channel configured as it was, let that end or `reckon cancel` it";
  return work;
}

void RefuseFor(const std::vector<std::string>& obstacles, const std::string& channel, std::string_view step) {
  if (!obstacles.empty())
    throw InputRefused(fmt::format("{} cannot be {}: {}", channel, step, absl::StrJoin(obstacles, ". Also, ")));
}

// While it lives, no repair of the channel is sent.
store::NamedLock HoldRepairs(Connection& db, const std::string& channel) {
  return {db, "repair/" + channel, [&, tries = 0]() mutable {
            constexpr int kMostSeconds = 10;
            if (++tries == kMostSeconds)
              throw InputRefused(fmt::format("the repairs of {} are under way; try again later", channel));
          }};
}

// They hold nothing that the database lacks.
void CancelFollowUps(const temporal::Client& temporal, const Runs& runs, const std::string& channel) {
  for (const auto& workflow :
       {workflows::RefreshWorkflow(channel), workflows::PursuitWorkflow(channel), workflows::SettleWorkflow(channel)}) {
    const auto found = runs.Describe(workflow.id);
    try {
      if (found && found->status == temporal::WorkflowStatus::kRunning) temporal.Cancel({workflow.id});
    } catch (const temporal::NotFound&) {
      continue;
    }
  }
}

void RequireNewNameConfigured(const Config& config, const std::string& from, const std::string& to) {
  if (from == to) throw UsageError("--to must be another name");
  if (config.channels.contains(from) || config.refused_channels.contains(from)) {
    throw UsageError(
        fmt::format("{0} is still configured; first give its table, and those below it, the name {1}", from, to));
  }
  config.Channel(to);
}

// `taken` is what using the new name before the rename has made.
std::vector<std::string> ObstaclesToRenaming(Connection& db, const StoredChannel& channel, const ChannelConfig& config,
                                             const std::optional<StoredChannel>& taken) {
  const std::string& to = config.channel.name;
  std::vector<std::string> obstacles = WorkUnderWay(db, channel);
  if (channel.state != ChannelState::kInUse) obstacles.emplace_back("its removal has begun");
  if (const auto hold = store::HoldOfRebuild(db, channel.WithoutSettings())) obstacles.push_back(*hold);
  if (store::ReadContents(db, channel.id).pending_repairs > 0)
    obstacles.emplace_back("the outcome of a repair is not known; let a worker learn it under the old name");
  if (const std::string layout = store::LayoutOf(config.channel.rules);
      layout != channel.layout && store::HasData(db, channel.id)) {
    obstacles.push_back(fmt::format("its data is {}; put that back, and `channel rebuild` after the rename",
                                    store::DescribeLayoutChange(channel.layout, layout)));
  }
  if (config.first_name.value_or(channel.first_name) != channel.first_name)
    obstacles.push_back(fmt::format("the first_name of {} must be {}", to, channel.first_name));
  if (const auto other = store::FindChannelOnceNamed(db, to); other && other->id != channel.id)
    obstacles.push_back(fmt::format("{} is an earlier name of {}", to, other->name));
  if (!taken) return obstacles;
  if (taken->state != ChannelState::kInUse || store::HasData(db, taken->id))
    obstacles.push_back(
        fmt::format("{0} has data of its own, which `reckon channel remove --channel {0}` deletes", to));
  std::ranges::move(WorkUnderWay(db, *taken), std::back_inserter(obstacles));
  return obstacles;
}

void RenameStored(Connection& db, const Caller& caller, const std::string& from, const ChannelConfig& config,
                  const std::string& reason) {
  const std::string& to = config.channel.name;
  std::optional<StoredChannel> taken;
  store::Transact(db, [&] {
    const StoredChannel channel = GetStored(db, from);
    taken = store::FindStoredChannel(db, to);
    store::LockWholeChannel(db, channel.id);
    if (taken) store::LockWholeChannel(db, taken->id);
    RefuseFor(ObstaclesToRenaming(db, channel, config, taken), from, "renamed");
    if (taken) {
      // It has no data, so there is little to delete. One transaction keeps others from taking the name again.
      store::BeginRemoval(db, taken->id);
      store::DeleteContents(db, taken->id, [] {});
      store::EndRemoval(db, taken->id);
    }
    store::RenameChannel(db, channel, to);
    store::Audit(db, channel.id, caller.name, "rename_channel", fmt::format("{} to {}: {}", from, to, reason));
  });
}

std::string Describe(const std::string& channel, const store::ChannelContents& c) {
  return fmt::format("{}, with {} statements, {} versions of records and {} differences, of which {} are open{}{}",
                     channel, c.statements, c.record_versions, c.differences, c.open.differences,
                     c.at_risk_minor.empty() ? "" : " for ", MoneyAtRisk(c));
}

// Changes with anything that a request for the removal was about.
std::string RequestFor(const StoredChannel& channel, const store::ChannelContents& contents) {
  return fmt::format("{} {} {}", Describe(channel.name, contents), contents.difference_versions, contents.bank_entries);
}

Removal Assess(Connection& db, const Config& config, const StoredChannel& channel) {
  Removal removal{.contents = store::ReadContents(db, channel.id)};
  if (channel.state == ChannelState::kRemoving) return removal;
  const store::ChannelContents& has = removal.contents;
  removal.obstacles = WorkUnderWay(db, channel);
  if (const auto rebuild = store::FindRebuild(db, channel.id); rebuild && rebuild->under_way())
    removal.obstacles.emplace_back("a rebuild is under way; let it end");
  const auto forbid = [&](int64_t count, std::string_view what) {
    if (count > 0) removal.obstacles.push_back(fmt::format("it has {} {}", count, what));
  };
  forbid(has.pending_repairs, "repairs whose outcome is not known");
  // Under another name, zone or key the same fault has another number, so keeping the numbers would not be enough.
  forbid(has.applied_repairs, "repairs that were applied, and could be sent again if it were loaded anew");
  forbid(has.published_journals, "published journals");
  forbid(has.closed_days, "closed days, which `reckon reopen` takes back");
  if (!removal.obstacles.empty()) removal.result = Removal::Result::kRefused;
  removal.asked_by = store::WhoAskedForRemoval(db, channel.id, RequestFor(channel, has));
  removal.takes_two_people = has.bank_entries > 0 || std::ranges::any_of(has.at_risk_minor, [&](const auto& money) {
                               return money.second > config.console->write_off_limit.MinorUnits(money.first);
                             });
  return removal;
}

// Who else has asked for this very removal. If nobody has, the caller's request is stored.
std::optional<std::string> OtherPerson(Connection& db, const Caller& caller, const StoredChannel& channel,
                                       const Removal& removal, const std::string& reason) {
  const store::ChannelContents& contents = removal.contents;
  if (!caller.signed_in) {
    const std::string why = contents.bank_entries > 0
                                ? "other channels could take the bank entries of its payouts"
                                : MoneyAtRisk(contents) + " is open, which is over the write-off limit";
    throw Unauthenticated(why +
                          ", so this takes two people, and you must prove who you are: set RECKON_TOKEN to your API "
                          "token, or give --by NAME --password-stdin (`reckon users add` makes a user)");
  }
  if (removal.asked_by && removal.asked_by != caller.name) return removal.asked_by;
  const std::string what = Describe(channel.name, contents);
  store::AskForRemoval(db, channel.id, caller.name, RequestFor(channel, contents));
  store::Audit(db, channel.id, caller.name, "request_removal", fmt::format("{}: {}", what, reason));
  return std::nullopt;
}

Removal DecideRemoval(Connection& db, const Config& config, const Caller& caller, const StoredChannel& channel,
                      const std::string& reason) {
  store::LockWholeChannel(db, channel.id);
  Removal removal = Assess(db, config, channel);
  RefuseFor(removal.obstacles, channel.name, "removed");
  std::string remark;
  if (removal.takes_two_people) {
    const auto asker = OtherPerson(db, caller, channel, removal, reason);
    removal.result = Removal::Result::kAwaitsSecondPerson;
    if (!asker) return removal;
    remark = fmt::format(" (requested by {})", *asker);
  }
  // An approval that was being carried out may have published a journal since.
  store::EndPendingApprovals(db, channel.id);
  RefuseFor(Assess(db, config, channel).obstacles, channel.name, "removed");
  store::BeginRemoval(db, channel.id);
  store::Audit(db, channel.id, caller.name, "remove_channel",
               fmt::format("{}: {}{}", Describe(channel.name, removal.contents), reason, remark));
  removal.result = Removal::Result::kRemoved;
  return removal;
}

// Under other keys or in another zone, every day changes.
std::vector<std::string> ObstaclesToNewLayout(Connection& db, const store::Channel& channel) {
  std::vector<std::string> obstacles;
  const engine::SealedDays sealed = store::ReadSealedDays(db);
  std::vector<ReconDate> days = store::DaysWithRecords(db, channel);
  const auto [first, last] = std::pair(engine::kFirstRecordDay, engine::kLastRecordDay);
  for (const store::Batch& batch : store::BatchesOfDays(db, channel, first, last)) days.push_back(batch.date);
  if (std::ranges::any_of(days, [&](ReconDate day) { return sealed.Contains(day); })) {
    obstacles.emplace_back(
        "pruning has sealed some of its days, which can take no other keys or zone; configure a new channel with a "
        "later start_date instead");
  }
  std::vector<std::string> closed;
  for (const store::Close& close : store::FindCloses(db, channel, first, last)) {
    if (!close.reopened_at) closed.push_back(FormatDate(close.date));
  }
  if (!closed.empty())
    obstacles.push_back("it has closed days; `reckon reopen` them first: " + absl::StrJoin(closed, ", "));
  return obstacles;
}

void BeginRebuild(Connection& db, const store::Channel& channel, const ChannelConfig& config,
                  const store::RebuildRequest& request) {
  store::LockWholeChannel(db, channel.id);
  const auto terms = [](const store::RebuildRequest& r) {
    return std::tie(r.settings, r.mappings_from, r.withdraws_refused);
  };
  const auto earlier = store::FindRebuild(db, channel.id);
  const bool goes_on = earlier && (earlier->under_way() || earlier->step == store::RebuildStep::kAwaitingApproval);
  if (goes_on && terms(*earlier) == terms(request)) return;

  const StoredChannel stored = store::ReadStoredChannel(db, channel.id);
  const std::string layout = store::LayoutOf(config.channel.rules);
  std::vector<std::string> obstacles = WorkUnderWay(db, stored);
  if (store::ReadContents(db, channel.id).pending_repairs > 0)
    obstacles.emplace_back("the outcome of a repair is not known; let a worker learn it under the old settings");
  if (layout != stored.layout) std::ranges::move(ObstaclesToNewLayout(db, channel), std::back_inserter(obstacles));
  RefuseFor(obstacles, channel.name, "rebuilt");
  store::BeginRebuild(db, channel.id, request);
  const std::string change =
      layout != stored.layout ? store::DescribeLayoutChange(stored.layout, layout) : "its mappings";
  store::Audit(
      db, channel.id, request.asked_by, "rebuild_channel",
      fmt::format("{}{}: {}", change, request.mappings_from ? ", from " + FormatDate(*request.mappings_from) : "",
                  request.reason));
}

void RequireRights(const Caller& caller, Role role, const std::string& channel, const std::string& reason) {
  RequireActor(caller.name);
  RequireText("a reason", reason);
  caller.Require(role);
  if (!caller.SeesChannel(channel) || !caller.SeesWholeChannels())
    throw Forbidden(fmt::format("{} does not see all of {}", caller.name, channel));
}

}  // namespace

Renaming RenameChannel(Resources& resources, const temporal::Client& temporal, const Caller& caller,
                       const std::string& from, const std::string& to, const std::string& reason) {
  RequireRights(caller, Role::kAdmin, from, reason);
  RequireNewNameConfigured(resources.config(), from, to);
  RequireWritable(resources);
  const ChannelConfig& config = resources.config().Channel(to);
  const auto db = resources.pool().Get();
  const store::NamedLock lock(*db, kLock);
  const auto renamed = store::FindChannelOnceNamed(*db, from);
  const bool done = renamed && renamed->name == to;
  // Before the schedules are touched.
  if (!done)
    RefuseFor(ObstaclesToRenaming(*db, GetStored(*db, from), config, store::FindStoredChannel(*db, to)), from,
              "renamed");
  {
    const store::NamedLock repairs = HoldRepairs(*db, from);
    ChannelSchedules(resources, temporal, caller.name).Rename(from, to, [&] {
      if (done) return;
      const store::NamedLock users(*db, "users");
      RenameStored(*db, caller, from, config, reason);
    });
  }
  const Runs runs(resources, temporal, caller.name);
  CancelFollowUps(temporal, runs, from);
  const store::Channel& channel = resources.Channel(to);
  if (store::HasRepairsUnderWay(*db, channel)) runs.Pursue(to);
  if (store::HasUnjudgedRecords(*db, channel)) runs.Refresh(to);
  return {store::ReadStoredChannel(*db, channel.id).first_name, done};
}

Removal PlanRemoval(Resources& resources, const std::string& channel) {
  const auto db = resources.pool().Get();
  Removal removal;
  store::ReadSnapshot(*db, [&] { removal = Assess(*db, resources.config(), GetStored(*db, channel)); });
  return removal;
}

Removal RemoveChannel(Resources& resources, const temporal::Client& temporal, const Caller& caller,
                      const std::string& channel, const std::string& reason, const std::function<void()>& keep_going) {
  RequireRights(caller, Role::kReviewer, channel, reason);
  RequireWritable(resources);
  const auto db = resources.pool().Get();
  const store::NamedLock lock(*db, kLock, keep_going);
  const StoredChannel stored = GetStored(*db, channel);
  Removal removal{.result = Removal::Result::kRemoved, .contents = store::ReadContents(*db, stored.id)};
  if (stored.state == ChannelState::kInUse) {
    const store::NamedLock repairs = HoldRepairs(*db, channel);
    store::Transact(*db, [&] { removal = DecideRemoval(*db, resources.config(), caller, stored, reason); });
    if (removal.result != Removal::Result::kRemoved) return removal;
  }
  const Runs runs(resources, temporal, caller.name);
  ChannelSchedules(resources, temporal, caller.name).Remove(channel);
  CancelFollowUps(temporal, runs, channel);
  store::DeleteContents(*db, stored.id, keep_going);
  store::EndRemoval(*db, stored.id);
  JudgeOrders(resources, keep_going);
  if (removal.contents.payouts == 0) return removal;
  // Other channels' payouts may have arrived together with its own.
  for (const auto& [name, bank] : resources.config().banks) {
    if (!ProblemWithBank(resources, bank.get())) runs.Settle(bank->channels.front());
  }
  return removal;
}

temporal::WorkflowRef StartRebuild(Resources& resources, const temporal::Client& temporal, const Caller& caller,
                                   const std::string& channel, const RebuildOptions& options) {
  RequireRights(caller, Role::kOperator, channel, options.reason);
  const ChannelConfig& config = resources.config().Channel(channel);
  if (const RunTraits& traits = TraitsOf(config); !traits.takes_records)
    throw UsageError(fmt::format("{} is {}; `reckon run` reads a day again under new settings", channel, traits.noun));
  RequireWritable(resources);
  const store::Channel& stored = resources.ChannelAsStored(channel);
  {
    const auto db = resources.pool().Get();
    const store::NamedLock lock(*db, kLock);
    const store::NamedLock repairs = HoldRepairs(*db, channel);
    store::Transact(*db, [&] {
      BeginRebuild(
          *db, stored, config,
          {StoredSettingsOf(config), caller.name, options.reason, options.mappings_from, options.withdraws_refused});
    });
  }
  return Runs(resources, temporal, caller.name).GoOnRebuilding(channel);
}

std::string MoneyAtRisk(const store::ChannelContents& contents) {
  return absl::StrJoin(
      Pluck(contents.at_risk_minor, [](const auto& money) { return FormatMoney(money.second, money.first); }), ", ");
}

}  // namespace reckon::operations
