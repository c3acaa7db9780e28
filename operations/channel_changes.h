#pragma once

#include "operations/access.h"
#include "operations/runs.h"
#include "store/channel_removal.h"

// Renaming and removing a channel. What the channel's state does not allow is InputRefused. Both are safe to repeat.
namespace reckon::operations {

struct Renaming {
  // What its repair numbers derive from.
  std::string first_name;
  bool was_done_before = false;
};

// The configuration must have `to`, and no longer `from`.
Renaming RenameChannel(Resources& resources, const temporal::Client& temporal, const Caller& caller,
                       const std::string& from, const std::string& to, const std::string& reason);

struct Removal {
  enum class Result : uint8_t { kWouldRemove, kRefused, kAwaitsSecondPerson, kRemoved };

  Result result = Result::kWouldRemove;
  store::ChannelContents contents;
  // A sentence for each thing that forbids it.
  std::vector<std::string> obstacles;
  // More is open than one person may write off, or its payouts have bank entries.
  bool takes_two_people = false;
  // The first of the two, if their request still stands.
  std::optional<std::string> asked_by;
};
constexpr auto NamesOf(Removal::Result) { return Names("WOULD_REMOVE", "REFUSED", "AWAITS_SECOND_PERSON", "REMOVED"); }

// It changes nothing.
Removal PlanRemoval(Resources& resources, const std::string& channel);
// Where it takes two people, the first call only asks. `keep_going` may throw to stop it.
Removal RemoveChannel(Resources& resources, const temporal::Client& temporal, const Caller& caller,
                      const std::string& channel, const std::string& reason, const std::function<void()>& keep_going);

// As "1.00 CNY, 2.00 EUR".
std::string MoneyAtRisk(const store::ChannelContents& contents);

struct RebuildOptions {
  std::string reason;
  std::optional<ReconDate> mappings_from;
  bool withdraws_refused = false;
};

// Starts applying the channel's present settings to what it has stored, or joins the rebuild that does just that.
temporal::WorkflowRef StartRebuild(Resources& resources, const temporal::Client& temporal, const Caller& caller,
                                   const std::string& channel, const RebuildOptions& options);

}  // namespace reckon::operations
