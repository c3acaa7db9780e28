#include "store/rebuilds.h"

#include <fmt/core.h>

#include "adapters/mysql/connection.h"
#include "domain/errors.h"
#include "store/stored_channels.h"

namespace reckon::store {

using enum RebuildStep;

std::string Rebuild::Progress() const {
  switch (step) {
    case kPreparing: return "preparing";
    case kStatements:
      return total == 0 ? "reading statements" : fmt::format("reading statements, {} of {} done", done, total);
    case kRecords:
      return total == 0 ? "reading your records" : fmt::format("storing your records, {} of {} done", done, total);
    case kMatching: return total == 0 ? "matching days" : fmt::format("matching days, {} of {} done", done, total);
    case kJudging: return "judging all days, in one commit";
    default: return outcome;
  }
}

std::optional<Rebuild> FindRebuild(Connection& db, int channel_id) {
  std::optional<Rebuild> found;
  db.Query(
      {"SELECT channel_id, number, settings, asked_by, reason, mappings_from, withdraws_refused, step, done, total,"
       " holds_channel, has_written, outcome, clears, approved_by FROM recon_rebuild WHERE channel_id = ?",
       channel_id},
      [&](mysql::Row& row) {
        Rebuild& r = found.emplace();
        row.Read(r.channel_id, r.number, r.settings, r.asked_by, r.reason, r.mappings_from, r.withdraws_refused, r.step,
                 r.done, r.total, r.holds_channel, r.has_written, r.outcome, r.clears, r.approved_by);
      });
  return found;
}

std::optional<std::string> HoldOfRebuild(Connection& db, const Channel& channel) {
  const auto rebuild = FindRebuild(db, channel.id);
  if (!rebuild || !rebuild->holds_channel) return std::nullopt;
  return fmt::format(
      "the rebuild of {0} {1}: {2}. Until it has ended, the earlier results stand and nothing new is taken; "
      "`reckon channel rebuild --channel {0} --reason TEXT` goes on with it",
      channel.name,
      rebuild->under_way()       ? "is under way"
      : rebuild->step == kFailed ? "has failed"
                                 : "awaits a second person",
      rebuild->Progress());
}

void RequireNoRebuild(Connection& db, const Channel& channel) {
  if (const auto hold = HoldOfRebuild(db, channel)) throw HeldByRebuild(*hold);
  if (ReadStoredChannel(db, channel.id).layout != LayoutOf(channel.rules))
    throw HeldByRebuild(
        fmt::format("{} was rebuilt meanwhile; restart this process with its new settings", channel.name));
}

bool WasRebuiltOtherwise(Connection& db, int channel_id, std::string_view settings, Duration within) {
  return db.Exists(
      {"SELECT 1 FROM recon_rebuild WHERE channel_id = ? AND applied_settings <> ?"
       " AND applied_at > NOW(3) - INTERVAL ? MICROSECOND",
       channel_id, settings, within.count() * 1000});
}

bool ApproveRebuild(Connection& db, const Rebuild& seen, std::string_view approved_by) {
  return db.Execute({"UPDATE recon_rebuild SET step = ?, approved_by = ?"
                     " WHERE channel_id = ? AND number = ? AND step = ? AND clears = ?",
                     kJudging, approved_by, seen.channel_id, seen.number, kAwaitingApproval, seen.clears}) == 1;
}

void BeginRebuild(Connection& db, int channel_id, const RebuildRequest& r) {
  const mysql::Sql request(
      "settings = ?, asked_by = ?, reason = ?, mappings_from = ?, withdraws_refused = ?, step = ?, holds_channel = "
      "TRUE",
      r.settings, r.asked_by, r.reason, r.mappings_from, r.withdraws_refused, kPreparing);
  db.Execute(
      {"INSERT INTO recon_rebuild SET channel_id = ?, number = 1, ? ON DUPLICATE KEY UPDATE number = number + 1, ?,"
       " done = 0, total = 0, fence = 0, outcome = NULL, clears = '', approved_by = NULL",
       channel_id, request, request});
}

RebuildAttempt::RebuildAttempt(Connection& db, const Rebuild& rebuild, AttemptTime began)
    : channel_id_(rebuild.channel_id), number_(rebuild.number), fence_(began.time_since_epoch().count()) {
  // The step is compared too, since the attempt before may have moved on after `rebuild` was read.
  if (db.Execute({"UPDATE recon_rebuild SET fence = ? WHERE channel_id = ? AND number = ? AND step = ? AND fence < ?",
                  fence_, channel_id_, number_, rebuild.step, fence_}) != 1) {
    throw FencedOff();
  }
}

mysql::Sql RebuildAttempt::IsLatest() const {
  return {"channel_id = ? AND number = ? AND fence = ?", channel_id_, number_, fence_};
}

void RebuildAttempt::CheckFence(Connection& db) const {
  if (!db.Scalar<int>({"SELECT 1 FROM recon_rebuild WHERE ? FOR UPDATE", IsLatest()})) throw FencedOff();
}

void RebuildAttempt::Set(Connection& db, const mysql::Sql& assignments) const {
  db.Transact([&] {
    CheckFence(db);
    db.Execute({"UPDATE recon_rebuild SET ? WHERE ?", assignments, IsLatest()});
  });
}

void RebuildAttempt::SetProgress(Connection& db, RebuildStep step, int64_t done, int64_t total) const {
  Set(db, {"step = ?, done = ?, total = ?", step, done, total});
}

void RebuildAttempt::NoteWriting(Connection& db) const { Set(db, "has_written = TRUE"); }

void RebuildAttempt::Succeed(Connection& db, std::string_view outcome) const {
  Set(db, {"step = ?, outcome = ?, holds_channel = FALSE, has_written = FALSE, applied_settings = settings,"
           " applied_at = NOW(3)",
           kDone, outcome});
}

void RebuildAttempt::AwaitApproval(Connection& db, std::string_view what, std::string_view clears) const {
  Set(db, {"step = ?, outcome = ?, clears = ?, approved_by = NULL", kAwaitingApproval, what, clears});
}

void RebuildAttempt::Fail(Connection& db, std::string_view cause) const {
  Set(db, {"step = ?, outcome = ?, holds_channel = has_written", kFailed, cause});
}

}  // namespace reckon::store
