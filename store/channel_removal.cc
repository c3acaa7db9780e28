#include "store/channel_removal.h"

#include "store/differences.h"
#include "store/records/removed_rows.h"
#include "store/repeated_orders.h"
#include "store/sql/deletion.h"

namespace reckon::store {
namespace {

using mysql::Sql;

// A table with a column channel_id, and the tables that refer to its rows.
struct Family {
  std::string_view table;
  std::string_view id;
  std::string_view reference;
  std::vector<std::string_view> dependents;
};

std::vector<Family> Families() {
  return {{"recon_diff",
           "id",
           "diff_id",
           {"recon_attachment", "recon_channel_answer", "recon_hand_match_member", "recon_approval_other"}},
          {"recon_rule_match", "id", "match_id", {"recon_rule_match_record"}},
          {"recon_journal", "id", "journal_id", {"recon_journal_line"}},
          {"recon_acceptance", "approval_id", "approval_id", {"recon_acceptance_diff"}},
          {"recon_bulk", "id", "bulk_id", {"recon_bulk_member", "recon_bulk_total"}},
          {"recon_payout_report",
           "id",
           "report_id",
           {"recon_payout_report_row", "recon_payout_report_share", "recon_payout_report_day"}},
          {"recon_batch",
           "id",
           "batch_id",
           {"recon_batch_total",      "recon_task",           "recon_bucket",           "recon_bucket_total",
            "recon_left_over",        "recon_reference_page", "recon_reference_paging", "recon_batch_summed",
            "recon_batch_share",      "recon_batch_payout",   "recon_batch_payout_day", "recon_batch_tied",
            "recon_batch_tied_share", "recon_matched_keys",   "recon_order_prints",     "recon_order_change",
            "recon_changed_key",      "recon_batch_facts",    "recon_batch_movement",   "recon_batch_conversion",
            "recon_batch_balance",    "recon_batch_followed", "recon_lone_list"}}};
}

constexpr auto kOtherTables =
    Names("recon_numbered_batch", "recon_feed_coverage", "recon_feed_source", "recon_feed_reject", "recon_feed_change",
          "recon_keyless", "recon_returned", "recon_order_settings", "recon_group", "recon_group_move",
          "recon_group_link", "recon_suspense", "recon_rule_due", "recon_diff_count", "recon_hand_match",
          "recon_repair_record", "recon_approval", "recon_subject", "recon_settlement", "recon_payout",
          "recon_payout_entry", "recon_payout_choice", "recon_journal_export", "recon_export", "recon_import_note",
          "recon_flow_page", "recon_flow_paging", "recon_flow_indexed", "recon_flow_index", "recon_day_in_payout",
          "recon_day_in_batch", "recon_day", "recon_backfill_day", "recon_feed_rows", "recon_import",
          "recon_imported_day", "recon_imported_day_file", "recon_live_row", "recon_live_source", "recon_live_minute",
          "recon_live_notification", "recon_live_outcome", "recon_live_caller", "recon_live_unpaid", "recon_news",
          "recon_news_told", "recon_warehouse_file", "recon_rebuild", "recon_ledger_posting", "recon_ledger_balance");

// Dependents go first, since they are found only through the rows that they refer to.
void DeleteFamily(Connection& db, const Family& family, int channel_id, const std::function<void()>& keep_going) {
  const Sql id = Sql::Identifier(family.id);
  while (true) {
    const auto ids = db.Column<int64_t>(
        {"SELECT ? FROM ? WHERE channel_id = ? LIMIT 500", id, Sql::Identifier(family.table), channel_id});
    if (ids.empty()) return;
    for (const std::string_view table : family.dependents)
      DeleteInTurns(db, table, {"? IN (?)", Sql::Identifier(family.reference), ids}, keep_going);
    DeleteInTurns(db, family.table, {"? IN (?)", id, ids}, keep_going);
  }
}

}  // namespace

ChannelContents ReadContents(Connection& db, int channel_id) {
  const auto figure = [&](const Sql& what, const Sql& table, const Sql& condition = "TRUE") {
    return db.Scalar<int64_t>({"SELECT ? FROM ? WHERE channel_id = ? AND ?", what, table, channel_id, condition})
        .value_or(0);
  };
  ChannelContents contents{
      .statements = figure("COUNT(*)", "recon_batch", "counts IS NOT NULL"),
      .statement_rows = figure("SUM(record_count)", "recon_batch JOIN recon_batch_total ON batch_id = id"),
      .record_versions = figure("last_flow_no", "recon_feed"),
      .differences = figure("COUNT(*)", "recon_diff"),
      .open = CountOpenDifferences(db, channel_id),
      .difference_versions = figure("SUM(version)", "recon_diff"),
      .payouts = figure("COUNT(*)", "recon_payout"),
      .bank_entries = figure("COUNT(DISTINCT entry_id)", "recon_payout_entry"),
      .pending_approvals = figure("COUNT(*)", "recon_approval", "state = 'PENDING'"),
      .pending_repairs = figure("COUNT(*)", "recon_repair_record", "state = 'PENDING'"),
      .applied_repairs = figure("COUNT(*)", "recon_repair_record", "state NOT IN ('PENDING', 'REFUSED')"),
      .published_journals = figure("COUNT(*)", "recon_journal", "state = 'PUBLISHED'"),
      .closed_days = figure("COUNT(*)", "recon_close", "reopened_at IS NULL")};
  db.Query(
      {"SELECT currency, SUM(at_risk_minor) FROM recon_diff WHERE channel_id = ? AND status IN (?) GROUP BY currency",
       channel_id, OpenStatuses()},
      [&](mysql::Row& row) {
        const auto currency = row.Next<Currency>();
        contents.at_risk_minor[currency] = row.Next<int64_t>();
      });
  return contents;
}

std::optional<std::string> WhoAskedForRemoval(Connection& db, int channel_id, const std::string& what) {
  return db.Scalar<std::string>(
      {"SELECT removal_asked_by FROM recon_channel WHERE id = ? AND removal_asked_for = ?", channel_id, what});
}

void AskForRemoval(Connection& db, int channel_id, const std::string& who, const std::string& what) {
  db.Execute(
      {"UPDATE recon_channel SET removal_asked_by = ?, removal_asked_for = ? WHERE id = ?", who, what, channel_id});
}

void EndPendingApprovals(Connection& db, int channel_id) {
  db.Execute({"UPDATE recon_approval SET state = 'STALE' WHERE state = 'PENDING' AND channel_id = ?", channel_id});
}

void BeginRemoval(Connection& db, int channel_id) {
  db.Execute({"DELETE FROM recon_feed WHERE channel_id = ?", channel_id});
  db.Execute({"UPDATE recon_channel SET state = ? WHERE id = ?", ChannelState::kRemoving, channel_id});
}

void DeleteContents(Connection& db, int channel_id, const std::function<void()>& keep_going) {
  DeleteRowsOfChannel(db, channel_id, keep_going);
  for (const Family& family : Families()) DeleteFamily(db, family, channel_id, keep_going);
  ForgetOrdersOf(db, channel_id);
  for (const std::string_view table : kOtherTables)
    DeleteInTurns(db, table, {"channel_id = ?", channel_id}, keep_going);
}

void EndRemoval(Connection& db, int channel_id) {
  db.Transact([&] {
    db.Execute(
        {"UPDATE recon_channel SET name = CONCAT(name, ' (removed ', id, ')'), state = ? WHERE id = ? AND state = ?",
         ChannelState::kRemoved, channel_id, ChannelState::kRemoving});
    db.Execute({"DELETE FROM recon_former_name WHERE channel_id = ?", channel_id});
  });
}

}  // namespace reckon::store
