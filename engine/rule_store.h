#pragma once

#include <optional>
#include <string>
#include <vector>

#include "domain/rules/passes.h"
#include "engine/group_source.h"

namespace reckon::engine {

// A broken one is kept for good: a person has said that its records do not belong together.
enum class RuleMatchState : uint8_t { kApplied, kBroken };
constexpr auto NamesOf(RuleMatchState) { return Names("APPLIED", "BROKEN"); }

struct StoredRuleMatch {
  int64_t id = 0;
  // Of its records.
  uint64_t identity = 0;
  // Of all that is stored about it.
  uint64_t digest = 0;
  DateRange dates;
};

struct NewRuleMatch : StoredRuleMatch {
  std::string_view rule;
  std::string_view evidence;
  RuleVerdict verdict;
  // The first one leads.
  std::vector<RecordView> records;
};

struct RuleMatchedRecord {
  int64_t match_id = 0;
  GroupPlace place;
  uint64_t identity = 0;
};

// What a rule match means for one of its records.
struct RuleRole {
  RuleMatchState state = RuleMatchState::kApplied;
  std::string rule;
  Outcome outcome = Outcome::kMatched;
  // Only the record that leads has it.
  std::optional<Finding> finding;
};

// One record of a rule match that a person has broken.
struct BrokenRecord {
  int64_t match_id = 0;
  uint64_t claim = 0;
  Side side = Side::kChannel;
  ReconDate date;
  bool is_first = false;
};

// A fingerprint or a claim, and the day of its record.
struct DatedMark {
  uint64_t mark = 0;
  ReconDate date;
};

// An entry of some bank account that has been tied to a channel's payout.
struct ConfirmedPayout {
  ReconDate booked_on;
  Currency currency;
  int64_t signed_minor = 0;
  std::string customer_ref;
  std::string bank_ref;
  std::string paid_by_channel;
};

// Whether the step may take a record away from the rules, or give one back.
bool BearsOnRules(const DiffChange& step);

// One channel's rule matches, and what bears on them. Lists come in any order.
class RuleStore {
 public:
  virtual ~RuleStore() = default;

  // What the first level has left over on the days of current revisions.
  virtual std::vector<Host> LeftOverWithin(DateRange dates) = 0;
  virtual std::vector<RefHash> HashesOf(const DaySide& records) = 0;

  // The fingerprints of the differences on which a person's decision stands, or would if their records came back.
  virtual std::vector<DatedMark> DecidedWithin(DateRange dates) = 0;
  // The claims of the rows that a repair was ever stored for.
  virtual std::vector<DatedMark> RepairedWithin(DateRange dates) = 0;
  virtual std::vector<BrokenRecord> BrokenRecords() = 0;
  virtual std::vector<ConfirmedPayout> ConfirmedPayouts() = 0;

  // The days of the steps for which BearsOnRules held, each step once.
  virtual std::vector<ReconDate> TakeDueDays() = 0;

  // The applied ones that overlap these days.
  virtual std::vector<StoredRuleMatch> MatchesWithin(DateRange dates) = 0;
  virtual std::vector<RuleMatchedRecord> RecordsOf(std::span<const int64_t> match_ids) = 0;
  // With the identity of each record.
  virtual std::vector<std::pair<uint64_t, RuleRole>> RolesUnder(Hashes hashes) = 0;

  virtual void Remove(std::span<const int64_t> match_ids) = 0;
  virtual void Add(std::span<const NewRuleMatch> matches) = 0;
};

}  // namespace reckon::engine
