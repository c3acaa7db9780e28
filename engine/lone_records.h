#pragma once

#include <set>

#include "domain/groups.h"
#include "engine/change_source.h"
#include "engine/lone_outcomes.h"
#include "engine/rule_store.h"

namespace reckon::engine {

// Keeps a channel's lists of lone records true, for one run of the second level. A record stays in its list only while
// nothing else nearby shares one of its references, since only then is its group just what the list says.
// Hashes show that here, except for the keys that have a print: FindRepeatedKeys touches those.
class LoneRecords {
 public:
  // Is told of all that are released. Their groups must be judged before the commit.
  using Released = std::function<void(const std::vector<RefHash>&, ReconDate)>;

  LoneRecords(const LoneInputs& in, ChangeSource& changes, RuleStore& rule_matches, Released released)
      : in_(in), changes_(changes), rule_matches_(rule_matches), released_(std::move(released)) {}

  // Call it first, once all buckets are matched at the view's position and marked as judged. `changed_days` have a
  // bucket that was stored, or rules that have changed. The lists near `corrected_days` are judged again too.
  void CatchUp(const std::set<ReconDate>& changed_days, DateRange corrected_days, int64_t judged_position);

  bool any() const { return !days_.empty(); }

  // Releases the members of these groups that are in a list. Returns whether there were any.
  bool ReleaseMembersOf(std::span<const Group> groups);
  // In order. Their groups are not stored yet, and must be, although their days are sealed.
  Hashes released_on_sealed_days() const { return released_on_sealed_days_; }

 private:
  void FindDays();
  DateRange Near(ReconDate date) const;
  const Statement& StatementOf(ReconDate date) const { return in_.view.statements.at(date); }
  void Report(const std::vector<RefHash>& released, ReconDate date);

  void ForEachListed(ReconDate date, const std::function<void(const LoneRecord&)>& visit) const;
  std::vector<RefHash> ListedHashes(ReconDate date) const;
  std::vector<RefHash> HashesWithoutPrint(ReconDate date, int64_t after_position) const;
  std::vector<RefHash> LeftOverHashes(DateRange dates) const;
  void ReleaseThoseWith(const std::vector<RefHash>& sorted_hashes, ReconDate date);
  void ReleaseAround(ReconDate date, bool has_changed, int64_t judged_position);
  void ReleaseUnlessAlone(ReconDate date);

  const LoneInputs in_;
  ChangeSource& changes_;
  RuleStore& rule_matches_;
  const Released released_;
  std::map<ReconDate, LoneDay> days_;
  std::vector<RefHash> released_on_sealed_days_;
};

}  // namespace reckon::engine
