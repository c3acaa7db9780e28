#pragma once

#include <deque>
#include <memory_resource>

#include "domain/record.h"

namespace reckon {

// Records by number, packed so that millions fit in memory.
class RecordPool {
 public:
  using Index = uint32_t;

  Index Add(const RecordView& record);
  // Its text lasts as long as the pool.
  RecordView operator[](Index index) const;
  // As PackRecord wrote it.
  const char* BytesOf(Index index) const { return packed_[index]; }
  Index size() const { return static_cast<Index>(packed_.size()); }

 private:
  std::pmr::monotonic_buffer_resource arena_;
  std::deque<const char*> packed_;
};

// Tells a loose record from every other of its day, in whichever file and line it was read.
uint64_t IdentityOf(const RecordView& record);

}  // namespace reckon
