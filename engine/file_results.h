#pragma once

#include <deque>
#include <functional>

#include "domain/rules/passes.h"

namespace reckon::engine {

// Records that belong together, or that a rule suggests might. It lasts only for its visit.
struct ShownGroup {
  // Empty for a suggestion.
  std::optional<Outcome> outcome;
  // Of a difference.
  std::optional<DiffType> type;
  // Empty for a record that is alone, unless a rule set it aside.
  std::string_view rule;
  std::string_view evidence;
  Members members;
};

using ShowGroup = std::function<void(const ShownGroup&)>;

// What becomes of the groups of two files that are taken as complete. It keeps records packed, and makes a finding
// only when it is asked for, so that millions fit in memory. First add every group, then apply the rules.
class FileResults {
 public:
  // `show`, unless it is empty, is given each record once with its outcome, and besides that the suggestions.
  FileResults(const MatchRules& rules, KindSet covered, ShowGroup show)
      : rules_(rules), covered_(covered), show_(std::move(show)) {}

  void ShowSettled(Members members, const Verdict& verdict) const;
  void Add(const Group& group);
  void ApplyRules();
  // In order of risk, type and reference.
  void ForEachFinding(const std::function<void(Finding)>& visit) const;

 private:
  using Index = RecordPool::Index;
  // A group that is a difference by its key, or that has a loose record and further, unpaid ones.
  struct KeptGroup {
    // Its two pointers are null. `channel` and `internal` say to which members they pointed.
    Verdict verdict;
    std::optional<Index> channel;
    std::optional<Index> internal;
    std::shared_ptr<const Finding> finding;
    // Its members, in `members_`.
    Index first = 0;
    Index count = 0;
  };
  enum class Source : uint8_t { kLooseRecord, kKeptGroup, kRuleMatch };
  struct Listed {
    // The start of its reference, so that sorting seldom has to fetch the two below.
    std::array<unsigned char, 16> start;
    std::string_view merchant_ref;
    std::string_view channel_ref;
    uint32_t number;
    Source source;
    DiffType type;
  };

  std::optional<uint32_t> KeptGroupOf(Index loose) const;
  Outcome FinalOutcomeOf(const Verdict& verdict) const;
  uint32_t Keep(const Group& group);
  // The group points into `records`.
  Group Restore(Source source, uint32_t number, std::vector<RecordView>& records) const;
  void Conclude(Source source, uint32_t number);
  void Conclude(RuleMatch match);
  void List(Source source, uint32_t number, DiffType type, const RecordView* theirs, const RecordView* ours);
  void Show(ShownGroup shown, std::span<const Index> loose, bool with_unpaid) const;

  const MatchRules& rules_;
  const KindSet covered_;
  const ShowGroup show_;
  RecordPool loose_;
  RecordPool members_;
  std::deque<KeptGroup> kept_;
  // Loose records that have unpaid ones beside them, and their groups, in order.
  std::vector<std::pair<Index, uint32_t>> kept_of_loose_;
  std::deque<RuleMatch> differing_matches_;
  std::deque<Listed> listed_;
};

}  // namespace reckon::engine
