#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "feeds/rows.h"

// The form in which a batch's rows are kept, so that they can be read again under other settings.
namespace reckon::feeds {

// What a feed made of a row.
struct RowUse {
  uint32_t item = 0;
  // The number under which it was stored.
  std::optional<int64_t> version;
  bool deleted = false;
};

// Collects rows as they are read. Which of them count is known only when they are stored.
class RowCollector {
 public:
  struct Choice {
    // Counts the rows that were added, from 0.
    size_t row = 0;
    RowUse use;
  };

  void Add(const TableRow& row);
  std::string Pack(std::span<const Choice> chosen) const;

 private:
  struct Place {
    // In `headers_`, and in `cells_`.
    size_t header = 0;
    size_t begin = 0;
    size_t end = 0;
  };

  std::vector<std::vector<std::string>> headers_;
  std::string cells_;
  std::vector<Place> places_;
};

// Reads what RowCollector::Pack made.
void ForEachKeptRow(std::string_view packed, const std::function<void(const TableRow&, const RowUse&)>& visit);

}  // namespace reckon::feeds
