#pragma once

#include <set>
#include <string>
#include <vector>

#include "operations/access.h"
#include "operations/runs.h"
#include "store/backfill_list.h"

// Running a range of days, and stopping and resuming that.
namespace reckon::operations {

struct BackfillOptions {
  std::vector<std::string> channels;
  ReconDate from;
  ReconDate to;
  // A day that overtakes the one before it reports as missing the rows that are on that one's statement.
  int parallel = 1;
  bool repair = false;
  Duration wait{};
};

struct StartedBackfill : temporal::StartedWorkflow {
  // Unset if it was joined, and is one that an earlier release did not store.
  std::optional<int64_t> id;
};

struct BackfillProgress {
  struct Failure {
    std::string channel;
    std::string date;
    std::string cause;
  };

  int total = 0;
  int succeeded = 0;
  int failed = 0;
  std::vector<Failure> failures;
};

// Only one backfill of these channels and days can run at a time.
std::string BackfillWorkflowId(const std::set<std::string>& channels, ReconDate from, ReconDate to);

// Throws UsageError unless the days are in order, and few enough for one backfill.
void RequireBackfillRange(ReconDate from, ReconDate to);

// Throws NotFound unless the caller can see each of its channels.
store::ListedBackfill GetBackfill(Resources& resources, const Caller& caller, int64_t id);

// What a person does is audited under the actor of `runs`.
class Backfills {
 public:
  Backfills(Resources& resources, Runs runs) : resources_(resources), runs_(std::move(runs)) {}

  // Joins the backfill of these channels and days if one is running with the same options, and is refused with others.
  StartedBackfill Start(const BackfillOptions& options) const;
  // Runs its failed and stopped days, with the options that it was started with.
  StartedBackfill Resume(const store::ListedBackfill& backfill) const;
  // These also cancel the runs of its days.
  temporal::WorkflowRef Stop(const store::ListedBackfill& backfill) const;
  temporal::WorkflowRef StopRange(const BackfillOptions& options) const;

  // Needs a worker.
  BackfillProgress ProgressOf(const temporal::WorkflowRef& backfill) const;
  // For whoever has seen its workflow end. A worker would notice that some seconds later.
  void NoteEnd(const temporal::WorkflowRef& backfill) const;

 private:
  void RequireRunnable(const store::Backfill& backfill) const;
  std::vector<store::ListedBackfill> StoredUnder(const std::string& workflow_id) const;
  std::optional<store::BackfillDay> StoppedDayUnderWay(const store::ListedBackfill& backfill) const;
  StartedBackfill Join(const store::Backfill& wanted) const;
  void Audit(store::Connection& db, const store::Backfill& backfill, std::string_view action,
             const std::string& what) const;

  Resources& resources_;
  Runs runs_;
};

}  // namespace reckon::operations
