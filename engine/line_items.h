#pragma once

#include <optional>
#include <string>

#include "domain/record.h"

namespace reckon::engine {

// Finds the signs of a file that has a row for each line item under the order's id. Those rows would be taken for
// versions, and only the last amount would count.
class LineItemFinder {
 public:
  // Takes a file's records, with those of one payment_id together. Says what is wrong if this one looks like an item.
  std::optional<std::string> Check(const RecordView& record);

 private:
  struct SettledRow {
    std::string payment_id;
    Kind kind{};
    Instant occurred_at;
    std::optional<int64_t> version;
    int64_t amount_minor = 0;
    int64_t line = 0;
  };

  SettledRow last_;
};

}  // namespace reckon::engine
