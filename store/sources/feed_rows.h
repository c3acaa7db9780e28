#pragma once

#include <functional>
#include <span>
#include <variant>

#include "store/sources/table.h"

// What a feed reads from the merchant's table.
namespace reckon::store {

struct FeedColumns {
  // When the row was last written.
  SourceColumn changed;
  // Orders the rows that changed at the same time.
  SourceColumn key;
  // Those that the feed's settings name.
  std::vector<SourceColumn> values;
};

// Borrowed text, which lasts until the next row. Among the values, a NULL is empty and an instant has its offset.
struct FeedRow {
  std::string_view changed;
  std::optional<std::string_view> key;
  std::span<const std::string_view> values;
};

// The next rows in order of `changed` and `key`.
struct PageOfChanges {
  struct Place {
    std::string changed;
    std::optional<std::string> key;
  };

  // The lowest value of `changed` on a first page.
  std::string from;
  // On later pages, the last row of the page before.
  std::optional<Place> after;
  size_t most_rows = 0;
};

struct ChangedSince {
  std::string from;
};

// Both ends are included, here and for numbers.
struct TimeBetweenOrNull {
  SourceColumn column;
  Instant first;
  Instant last;
};

struct NumberBetweenOrNull {
  SourceColumn column;
  int64_t first = 0;
  int64_t last = 0;
};

struct ValueAmong {
  SourceColumn column;
  std::span<const std::string> values;
};

using FeedRowFilter = std::variant<PageOfChanges, ChangedSince, TimeBetweenOrNull, NumberBetweenOrNull, ValueAmong>;

}  // namespace reckon::store
