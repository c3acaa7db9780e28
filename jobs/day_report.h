#pragma once

#include "operations/inspection.h"
#include "operations/runs.h"

namespace reckon::jobs {

// Tells on standard error what a run did that its stages do not show. Make it before the run starts.
class DayReport {
 public:
  DayReport(Resources& resources, operations::Day day);

  // `retried_from` is the stage that was asked to run again.
  void Print(std::optional<store::Stage> retried_from = std::nullopt) const;

 private:
  struct Progress {
    std::optional<store::Batch> current;
    int64_t repairs_sent = 0;
  };

  Progress ReadProgress() const;

  Resources& resources_;
  operations::Day day_;
  Progress before_;
};

}  // namespace reckon::jobs
