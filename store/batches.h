#pragma once

#include <optional>
#include <string>
#include <vector>

#include "domain/batch_states.h"
#include "domain/first_level.h"
#include "domain/source_file.h"
#include "store/channels.h"

namespace reckon::store {

// One revision of one day's statement, and the run that reconciles it.
struct Batch {
  uint32_t id = 0;
  std::string batch_no;
  ReconDate date;
  int revision = 0;
  BatchState state = BatchState::kInit;
  RevisionState revision_state = RevisionState::kDraft;
  int shard_count = 0;
  bool repairs_allowed = true;
  std::string content_key;
  std::string format;
  int parser_version = 0;
  int algorithm_version = 0;
  std::string rule_settings;
  int64_t feed_position = 0;
  KindSet covered_kinds;
  std::string control_totals;
  RevisionChanges changes;
  std::string error;
  Instant created_at;
  std::optional<Instant> finished_at;
  // Unset for the draft of a run.
  std::optional<uint32_t> import_id;

  bool is_draft() const { return revision_state == RevisionState::kDraft; }
  bool is_current() const { return revision_state == RevisionState::kCurrent; }
  bool summed_up() const { return state == BatchState::kFinished || state == BatchState::kWaitManualReview; }
};

// In order of date and revision, without those that were withdrawn and the drafts of a rebuild.
std::vector<Batch> BatchesOfDays(Connection& db, const Channel& channel, ReconDate from, ReconDate to);
std::optional<Batch> CurrentBatch(Connection& db, const Channel& channel, ReconDate date);
std::optional<ReconDate> LastDayRun(Connection& db, const Channel& channel);
// Throws PermanentFailure if it is gone.
Batch GetBatch(Connection& db, uint32_t id);

// The day's draft, which is made if there is none.
Batch OpenDraft(Connection& db, const Channel& channel, ReconDate date, int shard_count);
// Removes the statement rows and first-level results of a draft.
void EmptyDraft(Connection& db, const Batch& draft);
void DeleteDraft(Connection& db, const Batch& draft);

// For a draft.
void SetContentKey(Connection& db, uint32_t batch_id, std::string_view content_key);
void SetFeedPosition(Connection& db, uint32_t batch_id, int64_t position);
void SetRevisionChanges(Connection& db, uint32_t batch_id, const RevisionChanges& changes);
void SetRepairsAllowed(Connection& db, uint32_t batch_id, bool allowed);

// Stores the step with its audit row. `error` is for a failure. Throws PermanentFailure if the step is not possible.
void AdvanceBatch(Connection& db, uint32_t batch_id, BatchEvent event, std::string_view error = {});
// Ends its run, as FINISHED or as WAIT_MANUAL_REVIEW.
void SumUpBatch(Connection& db, const Channel& channel, const Batch& batch);
// Keeps FINISHED and WAIT_MANUAL_REVIEW in step with the open differences. Call it after they have changed.
void RefreshBatchStates(Connection& db, const Channel& channel);

uint32_t AddSourceFile(Connection& db, const Channel& channel, std::optional<uint32_t> batch_id,
                       const SourceFile& file);
// In the order in which they were stored.
std::vector<SourceFile> FilesOfBatch(Connection& db, uint32_t batch_id);
std::vector<SourceFile> FilesWithIds(Connection& db, const std::vector<uint32_t>& ids);

}  // namespace reckon::store
