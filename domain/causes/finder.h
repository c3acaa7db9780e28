#pragma once

#include <functional>
#include <vector>

#include "domain/causes/pattern.h"
#include "domain/difference.h"
#include "domain/open_money.h"

namespace reckon::causes {

struct Cause {
  // The same for as long as the cause is found, whichever differences it has. That of a gap may change with its times.
  uint64_t key = 0;
  Pattern pattern;
  // In order, and at least one.
  std::vector<int64_t> diff_ids;
  Amounts at_risk_minor;
  ReconDate first_date;
  ReconDate last_date;

  std::string Sentence() const { return pattern.Sentence(std::ssize(diff_ids)); }
};

// One channel, as of one moment.
class Evidence {
 public:
  virtual ~Evidence() = default;

  // In order of id.
  virtual void ForEachOpenDifference(const std::function<void(int64_t id, const Finding&)>& visit) = 0;
  virtual Finding FindingWithId(int64_t id) = 0;
  // Of that side's settled records of the day, in any order.
  virtual std::vector<Instant> TimesOf(Side side, ReconDate date) = 0;
  // For a sample of the day's rows that have a record of ours: how much later ours is.
  virtual std::vector<Duration> DelaysOf(ReconDate date) = 0;
};

// Each open difference is in exactly one. Those with the most differences come first. The differences are read once,
// and about 150 bytes are kept of each.
std::vector<Cause> FindCauses(Evidence& evidence, absl::TimeZone zone);

}  // namespace reckon::causes
