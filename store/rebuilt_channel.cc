#include "store/rebuilt_channel.h"

#include <fmt/core.h>

#include <set>

#include "domain/errors.h"
#include "engine/undo_scope.h"
#include "store/closes.h"
#include "store/feed.h"
#include "store/feed_position.h"
#include "store/imported_days.h"
#include "store/live/rows.h"
#include "store/records/staged_rows.h"
#include "store/sealed_days.h"
#include "store/second_level.h"
#include "store/sql/batches.h"
#include "store/sql/imports.h"
#include "store/stored_channels.h"
#include "store/summary.h"
#include "store/tasks.h"
#include "store/undo.h"

namespace reckon::store {
namespace {

class Commit {
 public:
  Commit(Connection& db, Pool& pool, const Channel& channel, const RebuildCommit& commit)
      : db_(db), pool_(pool), channel_(channel), commit_(commit) {}

  RebuildEffects Run() && {
    HoldSealedDays(db_);
    LockWholeChannel(db_, channel_.id);
    if (commit_.settling) {
      effects_ += CorrectSettlement(
          db_, pool_, *commit_.settling, [this] { return Switch(); }, commit_.scratch, commit_.keep_going);
    } else {
      Switch();
    }
    for (const auto& [read_with, ids] : commit_.imports_read_again) SetReadWith(db_, ids, read_with);
    return {std::ssize(matched_), undone_, std::move(effects_)};
  }

 private:
  engine::Correction Switch() {
    const std::string stored_layout = ReadStoredChannel(db_, channel_.id).layout;
    engine::Correction correction = engine::CorrectionForRebuild(stored_layout != LayoutOf(channel_.rules));
    if (correction.regroups) {
      db_.Execute({"UPDATE recon_channel SET layout = ? WHERE id = ?", LayoutOf(channel_.rules), channel_.id});
      MoveCoverage(WithLayout(channel_.rules, stored_layout).zone);
      PlaceLiveRowsAgain(db_, channel_, PositionAfterRebuild(db_, channel_));
    }
    DiscardStagedRows(db_, channel_.id);
    db_.Execute(
        {"UPDATE recon_feed SET position = ? WHERE channel_id = ?", PositionAfterRebuild(db_, channel_), channel_.id});
    SwitchRevisions(correction);
    PutFailedDraftsLast(correction);
    RequireNoneClosed(db_, channel_, correction.days);
    NoteMisreadFiles(correction);
    effects_ += CorrectResults(db_, pool_, channel_, correction, commit_.keep_going);
    for (const Batch& draft : matched_) {
      commit_.keep_going();
      const Batch batch = GetBatch(db_, draft.id);
      VerifyDay(pool_, channel_, batch, ReadOutcomes(db_, channel_, batch));
    }
    return correction;
  }

  // Whoever corrects a mapping may first import the same file again, which fixes the differences of its first reading.
  void NoteMisreadFiles(engine::Correction& correction) {
    std::map<std::string, const Import*> by_content;
    const auto files = SelectImports(db_, {"i.channel_id = ? AND kind IN (?, ?) AND undone_at IS NULL ORDER BY i.id",
                                           channel_.id, ImportKind::kExport, ImportKind::kPartial});
    for (const Import& later : files) {
      const Import* first = std::exchange(by_content[later.file.sha256], &later);
      if (first == nullptr || first->file.read_with == later.file.read_with || later.changed == 0 || !first->reach)
        continue;
      correction.file_ids.insert(first->id);
      for (const ReconDate day : DaysWithRecords(db_, channel_)) {
        if (first->reach->Contains(day)) correction.days.insert(day);
      }
    }
  }

  void MoveCoverage(absl::TimeZone old_zone) {
    FeedState feed = ReadFeedState(db_, channel_);
    for (const std::string& source : commit_.sources_of_days) {
      SetCoverage(db_, channel_, source,
                  engine::MoveToZone(feed.coverage_by_source[source], old_zone, channel_.rules.zone));
    }
  }

  void SwitchRevisions(engine::Correction& correction) {
    matched_ = DraftsToMatch(db_, channel_);
    const std::vector<Batch> drafts = DraftsOfRebuild(db_, channel_);
    for (const Batch& draft : drafts) {
      if (!draft.error.empty()) continue;
      UpdateBatch(db_, draft.id, "counts = 0, finished_at = NOW(3)");
      for (const Stage stage : {Stage::kSnapshot, Stage::kSecondLevel, Stage::kRepair, Stage::kSummary})
        MarkSucceeded(db_, {draft.id, stage}, "done by a rebuild");
      AdvanceBatch(db_, draft.id, BatchEvent::kRebuild);
    }
    for (const Batch& draft : matched_) {
      if (!StoredRowsAreAsParsed(db_, draft.id))
        throw PermanentFailure(fmt::format("the stored rows of {} are not those of its statement", draft.batch_no));
      SetRepairsAllowed(db_, draft.id, CurrentBatch(db_, channel_, draft.date).value().repairs_allowed);
      SetCurrentRevision(db_, channel_, draft.date, draft.id);
      correction.restated_days.insert(draft.date);
    }
    for (const Batch& draft : drafts) {
      if (!draft.error.empty()) WithdrawRefused(draft, correction);
    }
    if (undone_ > 0) MarkFilesWithoutDaysUndone(db_, channel_, commit_.rebuild.asked_by, "a rebuild refused it");
    correction.days = correction.restated_days;
  }

  // An earlier revision must not take the place of a current one just because that is refused.
  void WithdrawRefused(const Batch& draft, engine::Correction& correction) {
    DeleteDraft(db_, draft);
    const auto current = CurrentBatch(db_, channel_, draft.date);
    const bool is_current = current && current->import_id == draft.import_id;
    if (is_current) correction.restated_days.insert(draft.date);
    for (const Import& import : ImportsOfStatements(db_, channel_, {draft.date, draft.date})) {
      if (!is_current && import.id != draft.import_id) continue;
      const std::string reason = "a rebuild refused " + draft.error;
      MarkUndone(db_, import.id, commit_.rebuild.asked_by, reason);
      WithdrawStatement(db_, channel_, import);
      Audit(db_, channel_.id, commit_.rebuild.asked_by, "undo_import", fmt::format("import {}: {}", import.id, reason));
      ++undone_;
    }
  }

  // A run goes on with the last batch of its day, and must not use rows that were stored under the old settings.
  void PutFailedDraftsLast(const engine::Correction& correction) {
    for (const Batch& draft : FindBatches(db_, {"channel_id = ? AND counts IS NULL", channel_.id})) {
      if (correction.regroups) {
        SetContentKey(db_, draft.id, "");
        ResetTasksFrom(db_, draft.id, Stage::kParse);
      }
      const auto [revision, number] = NextRevision(db_, channel_, draft.date);
      if (revision > draft.revision + 1) UpdateBatch(db_, draft.id, {"revision = ?, batch_no = ?", revision, number});
    }
  }

  Connection& db_;
  Pool& pool_;
  const Channel& channel_;
  const RebuildCommit& commit_;
  std::vector<Batch> matched_;
  int undone_ = 0;
  engine::CorrectionEffects effects_;
};

}  // namespace

Batch RevisionOf(Connection& db, const Channel& channel, const Import& import) {
  const auto batches = FindBatches(db, {"channel_id = ? AND recon_date = ? AND import_id = ? AND counts IS NOT NULL",
                                        channel.id, import.reach.value().first, import.id});
  return batches.at(batches.size() - 1);
}

std::vector<Batch> DraftsOfRebuild(Connection& db, const Channel& channel) {
  return FindBatches(db, {"channel_id = ? AND state = ?", channel.id, BatchState::kRebuilding});
}

Batch AddDraftOfRebuild(Connection& db, const Channel& channel, const Batch& earlier, std::string_view content_key) {
  const uint32_t id = AddDraft(db, channel, earlier.date, earlier.shard_count, BatchState::kRebuilding).id;
  UpdateBatch(db, id, {"import_id = ?, content_key = ?", earlier.import_id, content_key});
  SetHowImported(db, id, HowImported(db, earlier.id));
  for (const SourceFile& file : FilesOfBatch(db, earlier.id)) AddSourceFile(db, channel, id, file);
  for (const Stage stage : {Stage::kProbe, Stage::kDownload})
    MarkSucceeded(db, {id, stage}, "the files of " + earlier.batch_no);
  return GetBatch(db, id);
}

void MarkRefused(Connection& db, const Batch& draft, std::string_view cause) {
  UpdateBatch(db, draft.id, {"error = ?", cause});
}

std::vector<Batch> DraftsToMatch(Connection& db, const Channel& channel) {
  return FindBatches(db, {"channel_id = ? AND state = ? AND error IS NULL AND import_id IN"
                          " (SELECT import_id FROM recon_batch WHERE channel_id = ? AND counts = 1)",
                          channel.id, BatchState::kRebuilding, channel.id});
}

int64_t PositionAfterRebuild(Connection& db, const Channel& channel) { return ReadFeedState(db, channel).position + 1; }

std::string RebuildEffects::Describe() const {
  return fmt::format(
      "{} days have a new revision, and {} refused statements were undone; "
      "differences: {} void, {} fixed, {} opened, {} changed; {} repairs have lost their evidence",
      new_revisions, undone_statements, differences.voided, differences.fixed, differences.opened, differences.changed,
      differences.repaired_groups.size());
}

RebuildEffects CommitRebuild(Connection& db, Pool& pool, const Channel& channel, const RebuildCommit& commit) {
  return Commit(db, pool, channel, commit).Run();
}

}  // namespace reckon::store
