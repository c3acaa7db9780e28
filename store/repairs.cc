#include "store/repairs.h"

#include "messages/messages.h"
#include "store/channel_answers.h"
#include "store/difference_writer.h"
#include "store/feed.h"
#include "store/live/rows.h"
#include "store/records/booking_source.h"
#include "store/records/group_source.h"
#include "store/sql/differences.h"
#include "store/summary.h"

namespace reckon::store {
namespace {

using engine::DifferenceSelection;
using engine::Repair;
using engine::RepairState;
using mysql::Row;
using mysql::Sql;

std::vector<Repair> FindRepairs(Connection& db, const Sql& condition) {
  std::vector<Repair> repairs;
  db.Query({"SELECT repair_no, group_id, action, request_no, diff_id, recon_date, state, requested_by, currency,"
            " amount_minor, claim, request, calls, last_answer, created_at, finished_at"
            " FROM recon_repair_record WHERE ? ORDER BY created_at",
            condition},
           [&](Row& row) {
             Repair& r = repairs.emplace_back();
             row.Read(r.repair_no, r.group_id, r.action, r.request_no, r.diff_id, r.date, r.state, r.requested_by,
                      r.currency, r.amount_minor, r.claim, r.request, r.calls, r.last_answer, r.created_at,
                      r.finished_at);
           });
  return repairs;
}

Sql IsSelected(const DifferenceSelection& selection) {
  Sql condition("status IN (?)", selection.statuses);
  if (selection.date) condition.Add(" AND recon_date = ?", selection.date);
  if (selection.review_note)
    condition.Add(" AND (status <> ? OR note = ?)", DiffStatus::kWaitManualReview, *selection.review_note);
  return condition;
}

// Not the difference's own changed_at, which a comment moves too.
Sql AppliedAt() {
  return "(SELECT MAX(r.finished_at) FROM recon_repair_record r"
         " WHERE r.group_id = recon_diff.group_id AND r.state = 'APPLIED')";
}

class MysqlRepairStore final : public engine::RepairStore {
 public:
  MysqlRepairStore(Connection& db, const Channel& channel, store::CommitWithEvent commit,
                   std::shared_ptr<SharedAnnouncements> announcements)
      : db_(db), channel_(channel), commit_(std::move(commit)), announcements_(std::move(announcements)) {}

  void Transact(const std::function<void()>& body) override { db_.Transact(body); }
  Instant Now() override { return db_.Now(); }
  engine::ChannelView ReadView() override { return ReadChannelView(db_, channel_); }
  engine::GroupSource& groups() override { return *groups_; }
  engine::LiveStore* live() override {
    if (!live_) live_ = OpenLiveStore(db_, channel_);
    return live_.get();
  }
  engine::BookingSource& bookings() override { return *bookings_; }

  std::vector<int64_t> IdsToPlan(const DifferenceSelection& selection) override {
    return db_.Column<int64_t>(
        {"SELECT id FROM recon_diff d WHERE channel_id = ? AND ? AND NOT EXISTS(SELECT 1 FROM recon_repair_record r"
         " WHERE r.group_id = d.group_id AND r.state = 'PENDING') ORDER BY id",
         channel_.id, IsSelected(selection)});
  }

  std::vector<Difference> DifferencesAmong(std::span<const int64_t> ids,
                                           const DifferenceSelection& selection) override {
    return FindDifferencesAmong(db_, ids, IsSelected(selection));
  }

  bool AnyDifference(const DifferenceSelection& selection) override {
    return db_.Exists({"SELECT 1 FROM recon_diff WHERE channel_id = ? AND ?", channel_.id, IsSelected(selection)});
  }

  Difference LockDifference(int64_t id) override { return store::LockDifference(db_, id); }

  std::vector<DiffChange> TryChanges(std::vector<DiffChange> changes) override {
    return announcements_->TryChanges(db_, channel_, std::move(changes));
  }

  bool HistoryHasReason(int64_t diff_id, std::string_view reason) override {
    return std::ranges::count(HistoryOf(db_, diff_id), reason, &AuditEntry::reason) > 0;
  }

  void RecordChannelAnswer(int64_t diff_id, const ChannelAnswer& answer) override {
    store::RecordChannelAnswer(db_, diff_id, kSystemActor, answer);
  }

  DayFacts ReadDayFacts(ReconDate date) override {
    const auto batch = CurrentBatch(db_, channel_, date);
    if (!batch) return {.repairs_allowed = false};
    std::map<Side, int64_t> records;
    // Abandoned carts and the channel's own fees would make a bad day look mostly good.
    for (const auto& [key, tally] : ReadOutcomes(db_, channel_, *batch)) {
      if (key.outcome != Outcome::kNoMatchNeeded) records[key.side] += tally.count;
    }
    // Those that repairs have mended still count, or a wrong file could be repaired a few rows at a time.
    const auto differences = db_.Scalar<int64_t>(
        {"SELECT COUNT(*) FROM recon_diff d WHERE channel_id = ? AND recon_date = ? AND (status NOT IN ('FIXED', "
         "'VOID')"
         " OR closed_by_person OR EXISTS(SELECT 1 FROM recon_repair_record r WHERE r.group_id = d.group_id))"
         " AND NOT EXISTS(SELECT 1 FROM recon_subject s WHERE s.group_id = d.group_id)",
         channel_.id, date});
    return {batch->repairs_allowed, std::max(records[Side::kChannel], records[Side::kInternal]), *differences};
  }

  std::vector<DiffFacts> ReadDiffFacts(std::span<const Difference> differences) override {
    const auto return_keys = [](const Difference& d) {
      const Kind kind = d.finding.lead().kind;
      return std::array{ReturnKey(kind, d.finding.Either(&Record::merchant_ref)),
                        ReturnKey(kind, d.finding.Either(&Record::channel_ref))};
    };
    auto returned = db_.Column<uint64_t>(
        {"SELECT return_key FROM recon_returned FORCE INDEX (PRIMARY) WHERE channel_id = ? AND return_key IN (?)"
         " ORDER BY 1",
         channel_.id, Pluck(differences, return_keys)});
    auto repaired = db_.Column<int64_t>(
        {"SELECT group_id FROM recon_repair_record FORCE INDEX (by_request) WHERE group_id IN (?) ORDER BY 1",
         Pluck(differences, &Difference::group_id)});
    const auto repaired_rows = RepairedRowsNear(differences);
    const auto lost_references = ReferencesOfLostEvidence();
    return Pluck(differences, [&](const Difference& d) {
      const auto is_returned = [&](uint64_t key) { return std::ranges::binary_search(returned, key); };
      const auto is_its_row = [&](const auto& repair) {
        return std::abs(repair.second - d.finding.date) <= channel_.rules.lookback_days;
      };
      const auto [first, end] = repaired_rows.equal_range(ClaimOf(View(d.finding.lead())));
      const bool may_be_a_lost_row = lost_references.contains(d.finding.lead().merchant_ref) ||
                                     lost_references.contains(d.finding.lead().channel_ref);
      return DiffFacts{
          std::ranges::any_of(return_keys(d), is_returned),
          std::ranges::binary_search(repaired, d.group_id) || std::any_of(first, end, is_its_row) || may_be_a_lost_row};
    });
  }

  bool RepairsAreForbidden(ReconDate date) override {
    const auto batch = CurrentBatch(db_, channel_, date);
    return batch && !batch->repairs_allowed;
  }

  void LockSpending() override {
    db_.Execute(
        {"INSERT INTO recon_sequence VALUES (CONCAT('repairs/', ?), 1) ON DUPLICATE KEY UPDATE last_id = last_id + 1",
         channel_.id});
  }

  RepairSpending ReadSpending(ReconDate date) override {
    RepairSpending spending;
    db_.Query({"SELECT currency, SUM(amount_minor), COUNT(*) FROM recon_repair_record"
               " WHERE channel_id = ? AND recon_date = ? AND requested_by = ? GROUP BY currency",
               channel_.id, date, kSystemActor},
              [&](Row& row) {
                const auto currency = row.Next<Currency>();
                row.Read(spending.amount_minor[currency]);
                spending.count += row.Next<int64_t>();
              });
    return spending;
  }

  std::vector<Repair> PendingRepairs() override {
    return FindRepairs(db_, {"channel_id = ? AND state = 'PENDING'", channel_.id});
  }

  std::vector<Repair> RepairsOfGroup(int64_t group_id) override {
    return RepairsOfGroups(db_, std::span(&group_id, 1));
  }

  std::optional<Repair> FindRepair(const std::string& repair_no) override {
    auto found = FindRepairs(db_, {"repair_no = ?", repair_no});
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
  }

  void StorePendingRepair(const Repair& r) override {
    db_.Execute(
        {"INSERT INTO recon_repair_record (repair_no, group_id, action, request_no, diff_id, channel_id, recon_date,"
         " state, requested_by, currency, amount_minor, claim, request)"
         " VALUES (?, ?, ?, ?, ?, ?, ?, 'PENDING', ?, ?, ?, ?, ?)"
         " ON DUPLICATE KEY UPDATE state = 'PENDING', finished_at = NULL, diff_id = VALUES(diff_id),"
         " requested_by = VALUES(requested_by)",
         r.repair_no, r.group_id, r.action, r.request_no, r.diff_id, channel_.id, r.date, r.requested_by, r.currency,
         r.amount_minor, r.claim, r.request});
  }

  bool RecordAnswer(const Repair& repair, RepairState state, std::string_view answer) override {
    return db_.Execute({"UPDATE recon_repair_record SET state = ?, calls = calls + 1, last_answer = ?,"
                        " finished_at = IF(?, NULL, NOW(3)) WHERE repair_no = ? AND state = 'PENDING'",
                        state, answer, state == RepairState::kPending, repair.repair_no}) == 1;
  }

  void CommitWithEvent(const Repair& repair, const std::function<bool()>& work) override {
    commit_(db_, json::RepairAppliedEvent(repair.request, repair.diff_id, repair.date, repair.requested_by), work);
  }

  std::vector<Difference> UnconfirmedAppliedBy(Instant time) override {
    return FindDifferences(db_, {"? AND ? <= ?", IsUnconfirmed(), AppliedAt(), time});
  }

  std::optional<Instant> OldestUnconfirmed() override {
    return db_.Scalar<Instant>({"SELECT MIN(?) FROM recon_diff WHERE ?", AppliedAt(), IsUnconfirmed()});
  }

 private:
  // The day of each repair, by its claim. A row that a re-issue moved to another day may be in another group there.
  std::multimap<uint64_t, ReconDate> RepairedRowsNear(std::span<const Difference> differences) {
    engine::DateRange dates;
    for (const Difference& difference : differences) dates.Include(difference.finding.date);
    std::multimap<uint64_t, ReconDate> rows;
    if (dates.empty()) return rows;
    dates = dates.Widened(channel_.rules.lookback_days);
    // Another channel that ran the very same file is this one under another name.
    std::vector<int> channel_ids = db_.Column<int>(
        {"SELECT STRAIGHT_JOIN DISTINCT other.channel_id FROM recon_batch b JOIN recon_source_file f ON f.batch_id = "
         "b.id"
         " JOIN recon_channel c JOIN recon_source_file other ON other.channel_id = c.id AND other.sha256 = f.sha256"
         " WHERE b.channel_id = ? AND b.recon_date BETWEEN ? AND ?",
         channel_.id, dates.first, dates.last});
    channel_ids.push_back(channel_.id);
    db_.Query(
        {"SELECT claim, recon_date FROM recon_repair_record WHERE channel_id IN (?) AND recon_date BETWEEN ? AND ?"
         " AND claim IN (?)",
         channel_ids, dates.first, dates.last,
         Pluck(differences, [](const Difference& d) { return ClaimOf(View(d.finding.lead())); })},
        [&](Row& row) {
          const auto claim = row.Next<uint64_t>();
          rows.emplace(claim, row.Next<ReconDate>());
        });
    return rows;
  }

  // Under a changed mapping, a repaired row may be back with another reference, and so in another group.
  std::set<std::string> ReferencesOfLostEvidence() {
    std::set<std::string> references;
    db_.Query(
        {"SELECT merchant_ref, channel_ref FROM recon_diff FORCE INDEX (by_state)"
         " WHERE status IN (?) AND risk = ? AND type = ? AND channel_id = ?",
         NamesOf(DiffStatus{}), RiskOf(DiffType::kRepairEvidenceGone), DiffType::kRepairEvidenceGone, channel_.id},
        [&](Row& row) { references.insert({row.Next<std::string>(), row.Next<std::string>()}); });
    references.erase("");
    return references;
  }

  Sql IsUnconfirmed() const { return {"channel_id = ? AND status = 'AUTO_REPAIR_SUCCESS'", channel_.id}; }

  Connection& db_;
  const Channel& channel_;
  const store::CommitWithEvent commit_;
  const std::shared_ptr<SharedAnnouncements> announcements_;
  const std::unique_ptr<engine::GroupSource> groups_ = OpenGroupSource(db_, channel_);
  const std::unique_ptr<engine::BookingSource> bookings_ = OpenBookingSource(db_, channel_);
  std::unique_ptr<engine::LiveStore> live_;
};

}  // namespace

std::vector<Repair> RepairsOfGroups(Connection& db, std::span<const int64_t> group_ids) {
  return FindRepairs(db, {"group_id IN (?)", group_ids});
}

std::unique_ptr<engine::RepairStore> OpenRepairStore(Connection& db, const Channel& channel, CommitWithEvent commit,
                                                     std::shared_ptr<SharedAnnouncements> announcements) {
  if (!announcements) announcements = std::make_shared<SharedAnnouncements>();
  return std::make_unique<MysqlRepairStore>(db, channel, std::move(commit), std::move(announcements));
}

}  // namespace reckon::store
