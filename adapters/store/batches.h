#pragma once

#include <optional>
#include <string>
#include <vector>

#include "adapters/store/channels.h"
#include "domain/first_level.h"

namespace reckon::store {

enum class BatchState : uint8_t {
  kInit,
  kBillDownloading,
  kReconciling,
  kAutoRepairing,
  kWaitManualReview,
  kFinished,
  kFailed
};
constexpr auto NamesOf(BatchState) {
  return Names("INIT", "BILL_DOWNLOADING", "RECONCILING", "AUTO_REPAIRING", "WAIT_MANUAL_REVIEW", "FINISHED", "FAILED");
}

// One revision of one day's statement, and the run that reconciles it.
struct Batch {
  uint32_t id = 0;
  std::string batch_no;
  ReconDate date;
  int revision = 0;
  BatchState state = BatchState::kInit;
  // Unset for a draft, which no result depends on. False once a later revision has taken its place.
  std::optional<bool> counts;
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

  bool summed_up() const { return state == BatchState::kFinished || state == BatchState::kWaitManualReview; }
};

// In order of date and revision.
std::vector<Batch> FindBatches(Connection& db, const mysql::Sql& condition);
std::vector<Batch> BatchesOfDays(Connection& db, const Channel& channel, ReconDate from, ReconDate to);
std::optional<Batch> CountingBatch(Connection& db, const Channel& channel, ReconDate date);
std::optional<ReconDate> LastDayRun(Connection& db, const Channel& channel);
// Throws PermanentFailure if it is gone.
Batch GetBatch(Connection& db, uint32_t id);

// The day's draft, which is made if there is none.
Batch OpenDraft(Connection& db, const Channel& channel, ReconDate date, int shard_count);
// Removes the statement rows and first-level results of a draft.
void EmptyDraft(Connection& db, const Batch& draft);
void DeleteDraft(Connection& db, const Batch& draft);

void UpdateBatch(Connection& db, uint32_t id, const mysql::Sql& assignments);
// Keeps FINISHED and WAIT_MANUAL_REVIEW in step with the open differences. Call it after they have changed.
void RefreshBatchStates(Connection& db, const Channel& channel);

struct SourceFile {
  uint32_t id = 0;
  std::string sha256;
  int64_t size = 0;
  std::string name;
  std::string location;
  std::string verified_checksum;
  std::string read_with;
};

uint32_t AddSourceFile(Connection& db, const Channel& channel, std::optional<uint32_t> batch_id,
                       const SourceFile& file);
std::vector<SourceFile> FindSourceFiles(Connection& db, const mysql::Sql& condition);

}  // namespace reckon::store
