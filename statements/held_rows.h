#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>

#include "statements/header.h"

namespace reckon::statements {

// Rows that cannot be read until a later one has come. They wait in a temporary file without a name.
class HeldRows {
 public:
  HeldRows();

  void Add(uint32_t line, Cells cells);
  // In the order in which they came.
  void Release(const std::function<void(uint32_t line, Cells cells)>& visit) &&;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::vector<uint32_t> sizes_;
  std::string text_;
  size_t rows_ = 0;
};

}  // namespace reckon::statements
