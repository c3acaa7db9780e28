#pragma once

#include <string>
#include <string_view>

#include "messages/cell.h"

namespace reckon::json {

// Appends one JSON object to `out`, member by member. It gives the same bytes as Dump, without building a Value first,
// which matters where a bad day has a million to write. Keys must need no escapes.
class ObjectWriter {
 public:
  explicit ObjectWriter(std::string& out) : out_(out) { out_ += '{'; }

  void Add(std::string_view key, const Cell& cell);
  // The caller appends the member's value.
  void AddKey(std::string_view key);
  void Close() { out_ += '}'; }

 private:
  std::string& out_;
};

}  // namespace reckon::json
