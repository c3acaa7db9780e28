#include "store/approvals.h"

#include "adapters/files/digest.h"
#include "adapters/mysql/connection.h"
#include "store/bulk_decisions.h"
#include "store/sql/visibility.h"

namespace reckon::store {
namespace {

using mysql::Sql;

std::vector<Approval> SelectApprovals(Connection& db, const Channels& channels, const Sql& selection) {
  std::vector<Approval> found;
  db.Query({"SELECT channel_id, id, kind, state, tenant, diff_id, action, currency, amount_minor, summary,"
            " reason, content, requested_by, requested_at, decided_by, decided_at, decision_reason"
            " FROM recon_approval WHERE ?",
            selection},
           [&](mysql::Row& row) {
             Approval& a = found.emplace_back();
             a.channel = &ChannelWithId(channels, row.Next<int>());
             row.Read(a.id, a.kind, a.state, a.tenant, a.diff_id, a.action, a.currency, a.amount_minor, a.summary,
                      a.reason, a.content, a.requested_by, a.requested_at, a.decided_by, a.decided_at,
                      a.decision_reason);
           });
  return found;
}

}  // namespace

std::string Approval::Digest() const { return HexDigest(DigestKind::kSha256, content); }

std::vector<Approval> FindApprovals(Connection& db, const Visibility& visible, const std::string& viewer,
                                    const ApprovalFilter& filter) {
  Sql condition("(? OR ? AND requested_by = ?)", Within(visible), Within(Visibility{visible.channels}), viewer);
  if (filter.id) condition.Add(" AND id = ?", filter.id);
  if (filter.diff_id) {
    const auto ids =
        db.Column<int64_t>({"SELECT approval_id FROM recon_approval_other WHERE diff_id = ?", filter.diff_id});
    condition.Add(" AND (diff_id = ? OR id IN (?) OR id IN (?))", filter.diff_id, ids,
                  BulkApprovalsOf(db, *filter.diff_id));
  }
  if (filter.state) condition.Add(" AND state = ?", filter.state);
  return SelectApprovals(db, visible.channels, {"? ORDER BY id DESC LIMIT 200", condition});
}

Approval ReadApproval(Connection& db, const Channel& channel, int64_t id) {
  return SelectApprovals(db, {&channel}, {"id = ?", id}).at(0);
}

Approval InsertApproval(Connection& db, const ApprovalRequest& r, const std::string& requested_by) {
  const int64_t id = db.Insert(
      {"INSERT INTO recon_approval (kind, state, channel_id, tenant, diff_id, action, currency,"
       " amount_minor, summary, reason, content, requested_by) VALUES (?, 'PENDING', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
       r.kind, r.channel->id, r.tenant, r.diff_id, r.action, r.currency, r.amount_minor, r.summary, r.reason, r.content,
       requested_by});
  return ReadApproval(db, *r.channel, id);
}

void AddDifferencesToApproval(Connection& db, int64_t id, const std::vector<int64_t>& diff_ids) {
  mysql::RowInserter rows(db, "INSERT INTO recon_approval_other (diff_id, approval_id)");
  for (const int64_t diff_id : diff_ids) rows.Add(diff_id, id);
  rows.Flush();
}

bool EndPendingApproval(Connection& db, int64_t id, ApprovalState state, const std::optional<std::string>& decided_by,
                        const std::string& reason) {
  return db.Execute({"UPDATE recon_approval SET state = ?, decided_by = ?, decided_at = NOW(3), decision_reason = ?"
                     " WHERE id = ? AND state = 'PENDING'",
                     state, decided_by, reason, id}) == 1;
}

}  // namespace reckon::store
