#include "spool/buckets.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace reckon {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;
// Blocks fill at the same pace, so at a distance of a power of two they would all share a few lines of the cache.
constexpr size_t kBlockStride = SpilledBuckets::kBlockBytes + 64;

}  // namespace

SpilledBuckets::SpilledBuckets(std::filesystem::path scratch, size_t budget_bytes)
    : scratch_(std::move(scratch)),
      memory_bytes_((std::max(budget_bytes, kBucketCount * kBlockStride) / kHugePageBytes + 1) * kHugePageBytes),
      memory_(static_cast<char*>(std::aligned_alloc(kHugePageBytes, memory_bytes_)), std::free) {
  if (!memory_) throw std::bad_alloc();
  // Pages cost nothing until they are written, and then their faults cost more than the writing.
  // The first blocks keep small pages, since a small input writes only the start of each.
  constexpr size_t kFirstBytes = kBucketCount * kBlockStride / kHugePageBytes * kHugePageBytes;
  madvise(memory_.get() + kFirstBytes, memory_bytes_ - kFirstBytes, MADV_HUGEPAGE);
  for (OpenBlock& open : open_) open = TakeBlock();
}

SpilledBuckets::OpenBlock SpilledBuckets::TakeBlock() {
  char* block = memory_.get() + std::exchange(used_bytes_, used_bytes_ + kBlockStride);
  return {block, block};
}

void SpilledBuckets::CloseBlock(int bucket) {
  OpenBlock& open = open_[bucket];
  const size_t size = open.end - open.begin;
  if (used_bytes_ + kBlockStride <= memory_bytes_) {
    closed_[bucket].push_back({open.begin, 0, size});
    open = TakeBlock();
    return;
  }
  if (!file_) file_ = FileDescriptor::OpenNameless(scratch_);
  closed_[bucket].push_back({nullptr, file_bytes_, size});
  // With its unused end, since the kernel then keeps the block as one piece, at a fraction of the cost.
  std::memset(open.end, 0, kBlockBytes - size);
  file_.WriteAll({open.begin, kBlockBytes}, scratch_);
  file_bytes_ += static_cast<off_t>(kBlockBytes);
  open.end = open.begin;
}

std::vector<std::string_view> SpilledBuckets::Read(int bucket, std::string& buffer) const {
  size_t spilled = 0;
  for (const ClosedBlock& block : closed_[bucket]) spilled += block.memory != nullptr ? 0 : block.size;
  if (buffer.size() < spilled) buffer.resize(spilled);
  char* free = buffer.data();
  std::vector<std::string_view> blocks;
  for (const auto& [memory, offset, size] : closed_[bucket]) {
    if (memory == nullptr && std::cmp_not_equal(pread(file_.get(), free, size, offset), size)) {
      ThrowSystemError("cannot read back from " + scratch_.string());
    }
    blocks.emplace_back(memory != nullptr ? memory : std::exchange(free, free + size), size);
  }
  blocks.emplace_back(open_[bucket].begin, open_[bucket].end);
  return blocks;
}

}  // namespace reckon
