#pragma once

#include <string>

namespace reckon {

// Delivered at least once; consumers de-duplicate on the key.
struct Event {
  std::string key;
  std::string type;
  std::string body;
};

}  // namespace reckon
