#include "adapters/spool/bucketed_records.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <thread>

#include "adapters/spool/packed_record.h"
#include "adapters/system/parallel.h"

namespace reckon {
namespace {

struct Header {
  RefHash hash;
  uint32_t size;
};

}  // namespace

void BucketedRecords::Add(RefHash hash, const RecordView& record) {
  const int bucket = BucketOf(hash);
  char* const begin = bytes_.Reserve(bucket, sizeof(Header) + kMostPackedBytes);
  char* const end = PackRecord(record, begin + sizeof(Header));
  const Header header{hash, static_cast<uint32_t>(end - begin)};
  std::memcpy(begin, &header, sizeof header);
  bytes_.Commit(bucket, end);
  ++counts_[bucket];
  // The processor cannot foresee writes to so many places.
  __builtin_prefetch(end + 64, 1);
  __builtin_prefetch(end + 128, 1);
}

// A radix sort of the bits below the bucket's.
void BucketReader::SortEntries() {
  constexpr int kDigitBits = kBucketShift / 2;
  spare_.resize(entries_.size());
  for (const int shift : {0, kDigitBits}) {
    const auto digit = [shift](const Entry& entry) { return entry.hash >> shift & ((1U << kDigitBits) - 1); };
    std::array<uint32_t, 1 << kDigitBits> places{};
    for (const Entry& entry : entries_) ++places[digit(entry)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Entry& entry : entries_) spare_[places[digit(entry)]++] = entry;
    entries_.swap(spare_);
  }
}

void BucketReader::Read(int bucket, const Visitor& visit) {
  entries_.clear();
  for (size_t i = 0; i < sources_.size(); ++i) {
    for (std::string_view block : sources_[i]->bytes_.Read(bucket, buffers_[i])) {
      for (Header header{}; !block.empty(); block.remove_prefix(header.size)) {
        __builtin_prefetch(block.data() + 1024);
        std::memcpy(&header, block.data(), sizeof header);
        entries_.push_back({header.hash, block.data() + sizeof header});
      }
    }
  }
  SortEntries();

  constexpr size_t kSetSize = 128;
  constexpr size_t kLookAhead = 16;
  for (size_t next = 0; next < entries_.size();) {
    hashes_.clear();
    records_.clear();
    for (; next < entries_.size() && (hashes_.size() < kSetSize || entries_[next].hash == hashes_.back()); ++next) {
      __builtin_prefetch(entries_[std::min(next + kLookAhead, entries_.size() - 1)].packed + 32);
      hashes_.push_back(entries_[next].hash);
      records_.push_back(UnpackRecord(entries_[next].packed));
    }
    visit(hashes_, records_);
  }
}

void ForEachBucketInParallel(const std::vector<const BucketedRecords*>& sources,
                             const std::function<void(BucketReader&, int bucket)>& visit) {
  std::atomic<int> next = 0;
  RepeatInParallel(std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, 4), [&] {
    BucketReader reader(sources);
    for (int bucket = next++; bucket < kBucketCount; bucket = next++) visit(reader, bucket);
    return false;
  });
}

}  // namespace reckon
