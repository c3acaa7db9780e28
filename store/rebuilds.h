#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "store/days.h"

// What MySQL knows of a channel's latest rebuild.
namespace reckon::store {

enum class RebuildStep : uint8_t {
  kPreparing,
  kStatements,
  kRecords,
  kMatching,
  kJudging,
  kDone,
  kFailed,
  kAwaitingApproval
};
constexpr auto NamesOf(RebuildStep) {
  return Names("PREPARING", "STATEMENTS", "RECORDS", "MATCHING", "JUDGING", "DONE", "FAILED", "AWAITS_APPROVAL");
}

struct RebuildRequest {
  // A hash of the settings that it applies.
  std::string settings;
  std::string asked_by;
  std::string reason;
  // Files of earlier days keep the mapping that they were read with.
  std::optional<ReconDate> mappings_from;
  // Whether a statement that the settings refuse is undone. If not, the rebuild fails.
  bool withdraws_refused = false;
};

struct Rebuild : RebuildRequest {
  int channel_id = 0;
  int number = 0;
  RebuildStep step = RebuildStep::kPreparing;
  // Of the step.
  int64_t done = 0;
  int64_t total = 0;
  bool holds_channel = false;
  // It has stored records at the feed's next position. Only a rebuild that succeeds can then let the channel go.
  bool has_written = false;
  // What it did, why it failed, or what it would clear.
  std::string outcome;
  // Where it takes a second person: a hash of the open differences that it would clear, and who has approved just that.
  std::string clears;
  std::optional<std::string> approved_by;

  bool under_way() const { return step < RebuildStep::kDone; }
  // For people: how far it has come.
  std::string Progress() const;
};

// A passing fault, so that work for the channel is tried again.
class HeldByRebuild : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::optional<Rebuild> FindRebuild(Connection& db, int channel_id);
// For people. Empty unless a rebuild holds the channel.
std::optional<std::string> HoldOfRebuild(Connection& db, const Channel& channel);
// Under the lock of the channel or its feed. Throws HeldByRebuild, also if a rebuild has changed how the channel's
// rows are stored since `channel` was read.
void RequireNoRebuild(Connection& db, const Channel& channel);

// Whether a rebuild that has ended within that time applied other settings than these.
bool WasRebuiltOtherwise(Connection& db, int channel_id, std::string_view settings, Duration within);

// Lets a rebuild that awaits this go on. False if it is no longer that one, or would clear other differences.
bool ApproveRebuild(Connection& db, const Rebuild& seen, std::string_view approved_by);

// Under the locks of the channel and its feed. It takes the place of any rebuild that is under way.
void BeginRebuild(Connection& db, int channel_id, const RebuildRequest& request);

// The right to write for a rebuild. A later attempt, or another rebuild, takes it away.
class RebuildAttempt {
 public:
  // All of these throw FencedOff.
  RebuildAttempt(Connection& db, const Rebuild& rebuild, AttemptTime began);
  // Inside a transaction, this stays the latest attempt until that ends.
  void CheckFence(Connection& db) const;
  void SetProgress(Connection& db, RebuildStep step, int64_t done = 0, int64_t total = 0) const;
  void NoteWriting(Connection& db) const;
  void Succeed(Connection& db, std::string_view outcome) const;
  void AwaitApproval(Connection& db, std::string_view what, std::string_view clears) const;
  void Fail(Connection& db, std::string_view cause) const;

 private:
  mysql::Sql IsLatest() const;
  void Set(Connection& db, const mysql::Sql& assignments) const;

  int channel_id_;
  int number_;
  int64_t fence_;
};

}  // namespace reckon::store
