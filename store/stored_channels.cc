#include "store/stored_channels.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "adapters/mysql/connection.h"
#include "store/closes.h"
#include "store/differences.h"
#include "store/feed_position.h"
#include "store/schedules.h"
#include "store/users.h"

namespace reckon::store {
namespace {

constexpr std::string_view kScopedRefunds = ", refunds scoped to their order";

std::vector<StoredChannel> SelectChannels(Connection& db, const mysql::Sql& condition) {
  std::vector<StoredChannel> channels;
  db.Query({"SELECT id, name, COALESCE(first_name, name), state, layout FROM recon_channel WHERE ? ORDER BY name",
            condition},
           [&](mysql::Row& row) {
             StoredChannel& c = channels.emplace_back();
             row.Read(c.id, c.name, c.first_name, c.state, c.layout);
           });
  return channels;
}

std::optional<StoredChannel> SelectChannel(Connection& db, const mysql::Sql& condition) {
  auto found = SelectChannels(db, {"state <> ? AND ?", ChannelState::kRemoved, condition});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

}  // namespace

std::vector<StoredChannel> StoredChannels(Connection& db) {
  return SelectChannels(db, {"state <> ?", ChannelState::kRemoved});
}

std::optional<StoredChannel> FindStoredChannel(Connection& db, std::string_view name) {
  return SelectChannel(db, {"name = ?", name});
}

std::optional<StoredChannel> FindChannelOnceNamed(Connection& db, std::string_view name) {
  return SelectChannel(db, {"id IN (SELECT channel_id FROM recon_former_name f WHERE f.name = ?)", name});
}

StoredChannel ReadStoredChannel(Connection& db, int id) {
  auto found = SelectChannels(db, {"id = ?", id});
  if (found.empty()) throw std::runtime_error("the database has lost a channel that it had; restart this process");
  return std::move(found.front());
}

bool HasData(Connection& db, int channel_id) {
  return db.Exists({"SELECT 1 FROM recon_feed WHERE channel_id = ? AND position > 0", channel_id}) ||
         db.Exists({"SELECT 1 FROM recon_batch WHERE channel_id = ? AND (control_totals <> '' OR counts IS NOT NULL)",
                    channel_id}) ||
         db.Exists({"SELECT 1 FROM recon_feed_coverage WHERE channel_id = ?", channel_id}) ||
         db.Exists({"SELECT 1 FROM recon_diff WHERE channel_id = ?", channel_id});
}

bool HasPayoutsAtBank(Connection& db, int channel_id, const std::string& bank) {
  return db.Exists(
      {"SELECT 1 FROM recon_payout_entry p JOIN recon_bank_entry e ON e.id = p.entry_id"
       " JOIN recon_bank_statement s ON s.id = e.statement_id WHERE p.channel_id = ? AND s.bank = ?",
       channel_id, bank});
}

bool HasRepairs(Connection& db, int channel_id) {
  return db.Exists({"SELECT 1 FROM recon_repair_record WHERE channel_id = ?", channel_id});
}

OpenCounts CountOpenDifferences(Connection& db, int channel_id) {
  OpenCounts open;
  db.Query({"SELECT COUNT(*), COALESCE(SUM(risk = 'P0'), 0) FROM recon_diff WHERE channel_id = ? AND status IN (?)",
            channel_id, OpenStatuses()},
           [&](mysql::Row& row) { row.Read(open.differences, open.p0); });
  return open;
}

std::string LayoutOf(const MatchRules& rules) {
  return fmt::format("match_on = {}, match_account = {}, timezone = {}{}", Name(rules.keys.match_on),
                     rules.keys.by_account, rules.zone.name(),
                     rules.keys.refunds_scoped_to_order ? kScopedRefunds : "");
}

MatchRules WithLayout(MatchRules rules, const std::string& layout) {
  std::map<std::string, std::string> settings;
  for (const auto setting : absl::StrSplit(layout, ", "))
    settings.insert(std::pair<std::string, std::string>(absl::StrSplit(setting, " = ")));
  rules.keys = {FromName<MatchOn>(settings.at("match_on")), settings.at("match_account") == "true",
                layout.ends_with(kScopedRefunds)};
  if (!absl::LoadTimeZone(settings.at("timezone"), &rules.zone))
    throw UsageError(fmt::format("the time zone {} is unknown here; install tzdata", settings.at("timezone")));
  return rules;
}

std::string DescribeLayoutChange(const std::string& stored, const std::string& configured) {
  const auto settings_of = [](const std::string& layout) {
    std::vector<std::string> settings = absl::StrSplit(layout, ", ");
    const bool scoped = layout.ends_with(kScopedRefunds);
    if (scoped) settings.pop_back();
    settings.emplace_back(scoped ? "a format that numbers refunds within their order"
                                 : "a format that numbers refunds across orders");
    return settings;
  };
  const auto was = settings_of(stored);
  const auto now = settings_of(configured);
  std::vector<std::string> changes;
  for (size_t i = 0; i < was.size(); ++i) {
    if (was[i] != now.at(i)) changes.push_back(fmt::format("stored with {}, but configured with {}", was[i], now[i]));
  }
  return absl::StrJoin(changes, "; and ");
}

void LockWholeChannel(Connection& db, int channel_id) {
  LockFeed(db, channel_id);
  LockChannel(db, {.id = channel_id});
}

void SetFirstName(Connection& db, int channel_id, const std::string& first_name) {
  db.Transact([&] {
    db.Execute({"UPDATE recon_channel SET first_name = ? WHERE id = ?", first_name, channel_id});
    db.Execute(
        {"INSERT IGNORE INTO recon_former_name SELECT first_name, id FROM recon_channel"
         " WHERE id = ? AND first_name <> name",
         channel_id});
  });
}

void RenameChannel(Connection& db, const StoredChannel& channel, const std::string& name) {
  db.Execute({"UPDATE recon_channel SET name = ?, first_name = ? WHERE id = ?", name, channel.first_name, channel.id});
  db.Execute({"DELETE FROM recon_former_name WHERE name = ?", name});
  db.Execute({"INSERT INTO recon_former_name VALUES (?, ?)", channel.name, channel.id});
  if (ReadSchedules(db).contains(DailyScheduleOf(channel.name))) {
    ForgetSchedule(db, DailyScheduleOf(name));
    db.Execute({"UPDATE recon_schedule SET id = ? WHERE id = ?", DailyScheduleOf(name), DailyScheduleOf(channel.name)});
  }
  for (User& user : AllUsers(db)) {
    if (std::ranges::count(user.channels, channel.name) == 0) continue;
    std::erase(user.channels, name);
    std::ranges::replace(user.channels, channel.name, name);
    UpdateRights(db, user);
  }
}

}  // namespace reckon::store
