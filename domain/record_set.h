#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "domain/record.h"

namespace reckon {

// Records that own their text in one arena, so that adding one rarely allocates.
class RecordSet {
 public:
  void Add(RecordView record) {
    ForEachText([this](std::string_view& text) { text = Keep(text); }, record);
    records_.push_back(record);
  }

  void Clear() {
    records_.clear();
    arena_.release();
  }

  std::span<const RecordView> records() const { return records_; }
  size_t size() const { return records_.size(); }

 private:
  std::string_view Keep(std::string_view text) {
    if (text.empty()) return {};
    auto* copy = static_cast<char*>(arena_.allocate(text.size(), 1));
    return {copy, text.copy(copy, text.size())};
  }

  std::pmr::monotonic_buffer_resource arena_;
  std::vector<RecordView> records_;
};

}  // namespace reckon
