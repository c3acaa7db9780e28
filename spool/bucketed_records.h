#pragma once

#include <functional>
#include <span>

#include "domain/record.h"
#include "spool/buckets.h"

namespace reckon {

// Any number of records in bounded memory, to be taken a bucket at a time in the order of their hashes.
class BucketedRecords {
 public:
  static constexpr size_t kDefaultBudget = size_t{96} << 20;

  explicit BucketedRecords(std::filesystem::path scratch, size_t budget_bytes = kDefaultBudget);

  void Add(RefHash hash, const RecordView& record);
  uint32_t CountIn(int bucket) const;

 private:
  friend class BucketReader;

  void SpreadLatest();
  std::string_view latest() const { return {latest_.data(), latest_bytes_}; }

  SpilledBuckets bytes_;
  // The last few records, of all buckets. Spreading them together lets the waits for memory overlap.
  std::vector<char> latest_;
  size_t latest_bytes_ = 0;
  // Of those in `bytes_`.
  std::array<uint32_t, kBucketCount> counts_{};
};

// For one thread, which can use its buffers for bucket after bucket.
class BucketReader {
 public:
  using Visitor = std::function<void(std::span<const RefHash>, std::span<const RecordView>)>;

  explicit BucketReader(std::vector<const BucketedRecords*> sources)
      : sources_(std::move(sources)), buffers_(sources_.size()) {}

  // In sets that fit the processor's cache and never part one hash. Under one hash, the order of adding is kept.
  // If `visit_crowded` is given, it takes the records of a hash that has over a thousand or so, one at a time.
  void Read(int bucket, const Visitor& visit, const std::function<void(const RecordView&)>& visit_crowded = {});
  // In the same order, one at a time.
  void ReadEach(int bucket, const std::function<void(RefHash, const RecordView&)>& visit);

 private:
  struct Entry {
    RefHash hash;
    // In `packed_`.
    uint32_t place;
  };

  void ListEntries(int bucket);
  void SortEntries();
  void Unpack(size_t entry, RecordView& record) const;

  std::vector<const BucketedRecords*> sources_;
  std::vector<std::string> buffers_;
  std::vector<const char*> packed_;
  std::vector<Entry> entries_;
  std::vector<Entry> spare_;
  std::vector<RefHash> hashes_;
  std::vector<RecordView> records_;
};

// Buckets are begun in their order, by as many threads as there are cores, up to four.
void ForEachBucketInParallel(const std::vector<const BucketedRecords*>& sources,
                             const std::function<void(BucketReader&, int bucket)>& visit);

}  // namespace reckon
