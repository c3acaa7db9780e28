#include "store/differences.h"

#include <fmt/core.h>

#include "adapters/mysql/connection.h"
#include "messages/messages.h"
#include "store/difference_writer.h"
#include "store/sql/differences.h"
#include "store/sql/visibility.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

void Select(Connection& db, const Sql& selection, const std::function<void(Difference&&)>& visit) {
  db.Query(
      {"SELECT evidence, id, group_id, predecessor_id, version, status, recon_date, type, fingerprint, note, ticket,"
       " handled_by, closed_by_person, requested_action, unanswered, opened_at, decided_as FROM recon_diff ?",
       selection},
      [&](Row& row) {
        Difference d{.finding = json::DecodeEvidence(row.Next<std::string_view>())};
        row.Read(d.id, d.group_id, d.predecessor_id, d.version, d.status, d.finding.date, d.finding.type,
                 d.finding.fingerprint, d.note, d.ticket, d.handled_by, d.closed_by_person, d.requested_action,
                 d.unanswered, d.opened_at, d.decided_as);
        visit(std::move(d));
      });
}

Difference OnlyOne(std::vector<Difference> found, int64_t id) {
  if (found.empty()) throw UsageError(fmt::format("there is no difference {}", id));
  return std::move(found.front());
}

}  // namespace

std::vector<DiffStatus> OpenStatuses() {
  std::vector<DiffStatus> open;
  for (const auto name : NamesOf(DiffStatus{})) {
    if (const auto status = FromName<DiffStatus>(name); IsOpen(status)) open.push_back(status);
  }
  return open;
}

void ForEachDifference(Connection& db, const Sql& selection, const std::function<void(Difference&&)>& visit) {
  Select(db, {"WHERE ?", selection}, visit);
}

void LockDifferencesOfGroups(Connection& db, std::span<const int64_t> group_ids,
                             const std::function<void(Difference&&)>& visit) {
  Select(db, {"FORCE INDEX (group_id) WHERE group_id IN (?) ORDER BY id FOR UPDATE", group_ids}, visit);
}

std::vector<Difference> FindDifferencesAmong(Connection& db, std::span<const int64_t> ids, const Sql& condition) {
  std::vector<Difference> found;
  found.reserve(ids.size());
  // They are sorted here, because ORDER BY can lead the server to scan the whole primary key.
  Select(db, {"FORCE INDEX (PRIMARY) WHERE id IN (?) AND ?", ids, condition},
         [&](Difference&& difference) { found.push_back(std::move(difference)); });
  if (!std::ranges::is_sorted(found, {}, &Difference::id)) std::ranges::sort(found, {}, &Difference::id);
  return found;
}

std::vector<Difference> FindDifferences(Connection& db, const Sql& selection) {
  std::vector<Difference> found;
  ForEachDifference(db, selection, [&](Difference&& difference) { found.push_back(std::move(difference)); });
  return found;
}

std::vector<Difference> DifferencesWithIds(Connection& db, std::span<const int64_t> ids) {
  return FindDifferencesAmong(db, ids, "TRUE");
}

Difference ReadDifference(Connection& db, int64_t id) { return OnlyOne(FindDifferences(db, {"id = ?", id}), id); }

Difference LockDifference(Connection& db, int64_t id) {
  return OnlyOne(FindDifferences(db, {"id = ? FOR UPDATE", id}), id);
}

std::optional<std::string> ChannelNameOfDifference(Connection& db, int64_t id) {
  return db.Scalar<std::string>(
      {"SELECT c.name FROM recon_diff d JOIN recon_channel c ON c.id = d.channel_id WHERE d.id = ?", id});
}

const Channel* ChannelOfDifference(Connection& db, const Visibility& visible, int64_t id) {
  const auto channel_id = db.Scalar<int>({"SELECT channel_id FROM recon_diff WHERE id = ? AND ?", id, Within(visible)});
  return channel_id ? &ChannelWithId(visible.channels, *channel_id) : nullptr;
}

void WriteChanges(Connection& db, const Channel& channel, std::span<const DiffChange> changes) {
  DifferenceWriter writer(db, channel);
  writer.Write(changes);
  writer.Finish();
}

std::vector<DiffChange> TryChanges(Connection& db, const Channel& channel, std::vector<DiffChange> changes) {
  return SharedAnnouncements().TryChanges(db, channel, std::move(changes));
}

void SetOwner(Connection& db, int64_t id, const std::string& owner) {
  db.Execute({"UPDATE recon_diff SET owner = ? WHERE id = ?", owner, id});
}

}  // namespace reckon::store
