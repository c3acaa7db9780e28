#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "activities/rebuilding.h"
#include "feeds/kept_batches.h"

namespace reckon::activities {

// What a rebuild does with the batches of live feeds.
class BatchesOfRebuild {
 public:
  // Stands for the unknown settings of a batch without kept rows. They differ from any others, so the batch's versions
  // give way when the feed brings them again.
  static constexpr std::string_view kReadBeforeRebuild = "before a rebuild";

  // What the rebuild could not bring up to date.
  struct Shortfall {
    // For the end of the rebuild's outcome.
    std::string advice;
    std::vector<uint32_t> without_rows;
  };

  explicit BatchesOfRebuild(const Rebuilding& rebuilding);

  // Null if the batch keeps the mapping that it has.
  const FeedConfig* NewSettingsOf(const store::Import& batch);
  // As store::ReadAgain.
  bool Read(const store::Import& batch, const engine::IncomingRecords::Visit& visit);
  // Before the commit.
  Shortfall FindShortfall();

 private:
  bool KeepsItsMapping(const store::Import& batch) const;
  // Null unless its feed has another mapping now, which the rebuild is to apply.
  const FeedConfig* WantedSettingsOf(const store::Import& batch) const;
  std::string WayOn(const std::string& feed) const;

  const Rebuilding& rebuilding_;
  feeds::KeptBatches kept_;
};

}  // namespace reckon::activities
