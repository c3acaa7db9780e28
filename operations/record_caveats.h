#pragma once

#include <optional>
#include <set>
#include <string>

#include "domain/coverage.h"
#include "store/channels.h"

// Why results that look clean may not be: the merchant's records are not judged yet, or have not all come.
namespace reckon::operations {

// Of some days of one channel. Make it inside the snapshot that reads their results.
class RecordCaveats {
 public:
  RecordCaveats(store::Connection& db, const store::Channel& channel, ReconDate from, ReconDate to);

  // Empty if there is nothing to say. `suspended` is the day's count of both sides.
  std::string RemarkOn(ReconDate date, int64_t suspended) const;

 private:
  absl::TimeZone zone_;
  Coverage complete_;
  std::set<ReconDate> unjudged_;
};

// For the command line.
struct UnjudgedRecords {
  std::string problem;
  std::string advice;
};
std::optional<UnjudgedRecords> FindUnjudgedRecords(store::Connection& db, const store::Channel& channel,
                                                   std::optional<ReconDate> from = std::nullopt,
                                                   std::optional<ReconDate> to = std::nullopt);

}  // namespace reckon::operations
