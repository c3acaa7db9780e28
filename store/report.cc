#include "store/report.h"

#include "domain/settled_rows.h"
#include "messages/messages.h"
#include "store/sql/differences.h"

namespace reckon::store {

void ForEachReportedDifference(Connection& db, const Channel& channel, ReconDate from, ReconDate to,
                               const std::function<void(const ReportedDifference&)>& visit) {
  db.Query({"SELECT recon_date, currency, type, status,"
            " COALESCE(type = 'AMOUNT_MISMATCH' AND channel_amount_minor > internal_amount_minor"
            "  OR type = 'DUPLICATE_PAYMENT', FALSE),"
            " type <> 'DUPLICATE_PAYMENT' AND EXISTS(SELECT 1 FROM recon_subject s WHERE s.group_id = d.group_id),"
            " at_risk_minor, IF(type = 'DUPLICATE_RECORD', evidence, '')"
            " FROM recon_diff d WHERE channel_id = ? AND recon_date BETWEEN ? AND ?"
            " AND status <> ? AND id = ?",
            channel.id, from, to, DiffStatus::kVoid, LatestDifferenceOf("d.group_id")},
           [&](mysql::Row& row) {
             ReportedDifference d;
             row.Read(d.date, d.currency, d.type, d.status, d.channel_moved_more, d.beyond_matching, d.at_risk_minor);
             // The evidence still has the repeated rows when a corrected statement has taken them from the group.
             if (d.type == DiffType::kDuplicateRecord)
               d.channel_moved_more = SettledRowsOf(json::DecodeEvidence(row.Next<std::string_view>())).size() > 1;
             visit(d);
           });
}

}  // namespace reckon::store
