#include "store/difference_writer.h"

#include <map>

#include "messages/messages.h"
#include "store/differences.h"
#include "store/notices/news.h"
#include "store/outbox.h"
#include "store/rule_store.h"
#include "store/sql/background_inserter.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

std::optional<int64_t> AmountOf(const std::optional<Record>& record) {
  return record ? std::optional(record->amount_minor) : std::nullopt;
}

// Everything but the id, the group, the predecessor and the times.
const std::vector<std::string_view> kChangingColumns = {"recon_date",
                                                        "version",
                                                        "status",
                                                        "type",
                                                        "risk",
                                                        "kind",
                                                        "merchant_ref",
                                                        "channel_ref",
                                                        "tenant",
                                                        "biz_type",
                                                        "currency",
                                                        "channel_amount_minor",
                                                        "internal_amount_minor",
                                                        "at_risk_minor",
                                                        "evidence",
                                                        "fingerprint",
                                                        "note",
                                                        "ticket",
                                                        "handled_by",
                                                        "closed_by_person",
                                                        "requested_action",
                                                        "unanswered",
                                                        "decided_as"};

Sql WrittenColumns() {
  Sql columns("id, group_id, predecessor_id, channel_id");
  for (const auto name : kChangingColumns) columns.Add(", ?", Sql::Trusted(name));
  return columns;
}

mysql::RowInserter DifferenceUpserter(Connection& db) {
  // A void one that comes back is as young as a new one.
  Sql updates("opened_at = IF(status = ? AND VALUES(status) IN (?), NOW(3), opened_at)", DiffStatus::kVoid,
              OpenStatuses());
  for (const auto name : kChangingColumns) updates.Add(", ? = VALUES(?)", Sql::Trusted(name), Sql::Trusted(name));
  return {db, {"INSERT INTO recon_diff (?)", WrittenColumns()}, {"ON DUPLICATE KEY UPDATE ?", updates}};
}

template <class Inserter>
void AddDifference(Inserter& rows, const Channel& channel, const Difference& d) {
  const Finding& f = d.finding;
  rows.Add(d.id, d.group_id, d.predecessor_id, channel.id, f.date, d.version, d.status, f.type, RiskOf(f.type),
           f.lead().kind, f.Either(&Record::merchant_ref), f.Either(&Record::channel_ref), f.TenantOr(channel.tenant),
           f.Either(&Record::biz_type), f.lead().currency, AmountOf(f.channel), AmountOf(f.internal),
           f.AmountAtRiskMinor(), json::EncodeEvidence(f), f.fingerprint, d.note, d.ticket, d.handled_by,
           d.closed_by_person, d.requested_action, d.unanswered, d.decided_as);
}

// On a bad day thousands of differences take the same step for the same reason, so these share one statement.
void UpdateProgress(Connection& db, std::span<const DiffChange> changes) {
  std::map<std::string, std::vector<int64_t>> ids_by_assignments;
  for (const DiffChange& change : changes) {
    const Difference& d = change.after;
    const Sql assignments(
        "version = ?, status = ?, note = ?, ticket = ?, handled_by = ?, closed_by_person = ?,"
        " requested_action = ?, unanswered = ?",
        d.version, d.status, d.note, d.ticket, d.handled_by, d.closed_by_person, d.requested_action, d.unanswered);
    ids_by_assignments[assignments.text()].push_back(d.id);
  }
  for (const auto& [assignments, ids] : ids_by_assignments) {
    const Sql set = Sql::Trusted(assignments);
    InSlices(ids, [&](auto slice) {
      db.Execute({"UPDATE recon_diff FORCE INDEX (PRIMARY) SET ? WHERE id IN (?)", set, slice});
    });
  }
}

void AuditSteps(Connection& db, const Channel& channel, std::span<const DiffChange> changes) {
  const auto write = [&](auto rows) {
    for (const DiffChange& change : changes) {
      const Difference& d = change.after;
      rows.Add(channel.id, d.id, d.version, change.actor, change.event, change.before, d.status, change.reason);
    }
    rows.Flush();
  };
  const Sql columns("channel_id, diff_id, diff_version, actor, action, status_before, status_after, reason");
  // A bulk load leaves some ids unused, and the audit chain has to watch each such gap for a day.
  constexpr size_t kFewestToLoad = 1000;
  if (changes.size() < kFewestToLoad) return write(mysql::RowInserter(db, {"INSERT INTO recon_audit (?)", columns}));
  write(BackgroundInserter(db, "recon_audit", columns));
}

bool NeedsAnnouncing(const DiffChange& change) {
  const bool is_news = change.before != change.after.status || change.event == DiffEvent::kNewEvidence;
  return is_news && change.after.status == DiffStatus::kWaitManualReview;
}

// Locks the differences, and drops the steps of those that are no longer at the version that they started from.
void DropOvertaken(Connection& db, std::vector<DiffChange>& changes) {
  std::map<int64_t, int64_t> versions;
  InSlices(Pluck(changes, [](const DiffChange& change) { return change.after.id; }), [&](auto ids) {
    db.Query({"SELECT id, version FROM recon_diff FORCE INDEX (PRIMARY) WHERE id IN (?) FOR UPDATE", ids},
             [&](Row& row) {
               const auto id = row.Next<int64_t>();
               row.Read(versions[id]);
             });
  });
  std::erase_if(changes,
                [&](const DiffChange& change) { return versions[change.after.id] + 1 != change.after.version; });
}

}  // namespace

void DifferenceWriter::Write(std::span<const DiffChange> changes) {
  BackgroundInserter opened(db_, "recon_diff", WrittenColumns());
  for (const DiffChange& change : changes) {
    if (change.event == DiffEvent::kOpen) AddDifference(opened, channel_, change.after);
  }
  opened.Flush();
  mysql::RowInserter changed = DifferenceUpserter(db_);
  for (const DiffChange& change : changes) {
    if (change.event != DiffEvent::kOpen) AddDifference(changed, channel_, change.after);
  }
  changed.Flush();
  Report(changes);
}

void DifferenceWriter::WriteProgress(std::span<const DiffChange> changes) {
  UpdateProgress(db_, changes);
  Report(changes);
}

void DifferenceWriter::Report(std::span<const DiffChange> changes) {
  AuditSteps(db_, channel_, changes);
  std::vector<Event> events;
  for (const DiffChange& change : changes) {
    const std::string_view tenant = change.after.finding.TenantOr(channel_.tenant);
    if (NeedsAnnouncing(change) && tally_.Add(change.after, tenant))
      events.push_back(json::ReviewEvent(channel_.name, tenant, change.after));
  }
  AddEvents(db_, channel_, events);
  AddNewsOfChanges(db_, channel_, changes);
  NoteDaysDueForRules(db_, channel_, changes);
}

void DifferenceWriter::Finish() {
  std::vector<Event> events;
  for (const auto& [likeness, many] : tally_.many())
    events.push_back(json::ManyForReviewEvent(channel_.name, likeness, many));
  AddEvents(db_, channel_, events);
}

std::vector<DiffChange> SharedAnnouncements::TryChanges(Connection& db, const Channel& channel,
                                                        std::vector<DiffChange> changes) {
  if (changes.empty()) return changes;
  std::unique_lock lock(mutex_);
  const AnnouncedCounts before = announced_;
  for (const DiffChange& change : changes) {
    if (NeedsAnnouncing(change)) ++announced_[change.after.finding.type];
  }
  lock.unlock();
  db.Transact([&] {
    DropOvertaken(db, changes);
    DifferenceWriter writer(db, channel, before);
    writer.WriteProgress(changes);
    writer.Finish();
  });
  return changes;
}

}  // namespace reckon::store
