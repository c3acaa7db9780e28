#include "spool/bucketed_records.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <thread>

#include "adapters/system/parallel.h"
#include "domain/packed_record.h"

namespace reckon {
namespace {

struct [[gnu::packed]] Header {
  RefHash hash;
  uint16_t size;
};

constexpr size_t kLatestBytes = size_t{8} << 10;

// Visits the hash and the bytes, header included, of each record.
template <class Visit>
void ForEachIn(std::string_view block, Visit visit) {
  for (Header header{}; !block.empty(); block.remove_prefix(header.size)) {
    std::memcpy(&header, block.data(), sizeof header);
    visit(RefHash{header.hash}, block.substr(0, header.size));
  }
}

}  // namespace

BucketedRecords::BucketedRecords(std::filesystem::path scratch, size_t budget_bytes)
    : bytes_(std::move(scratch), budget_bytes), latest_(kLatestBytes + sizeof(Header) + kMostPackedBytes) {}

void BucketedRecords::Add(RefHash hash, const RecordView& record) {
  char* const begin = &latest_[latest_bytes_];
  const Header header{hash, static_cast<uint16_t>(PackRecord(record, begin + sizeof(Header)) - begin)};
  std::memcpy(begin, &header, sizeof header);
  latest_bytes_ += header.size;
  if (latest_bytes_ >= kLatestBytes) SpreadLatest();
}

void BucketedRecords::SpreadLatest() {
  ForEachIn(latest(), [this](RefHash hash, std::string_view record) {
    const int bucket = BucketOf(hash);
    char* const place = bytes_.Reserve(bucket, record.size());
    char* const end = place + record.copy(place, record.size());
    bytes_.Commit(bucket, end);
    ++counts_[bucket];
    // The processor cannot foresee writes to so many places.
    __builtin_prefetch(end + 64, 1);
    __builtin_prefetch(end + 128, 1);
  });
  latest_bytes_ = 0;
}

uint32_t BucketedRecords::CountIn(int bucket) const {
  uint32_t count = counts_[bucket];
  ForEachIn(latest(), [&](RefHash hash, std::string_view) { count += BucketOf(hash) == bucket ? 1 : 0; });
  return count;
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

void BucketReader::ListEntries(int bucket) {
  entries_.clear();
  packed_.clear();
  const auto list = [this](RefHash hash, std::string_view record) {
    entries_.push_back({hash, static_cast<uint32_t>(packed_.size())});
    packed_.push_back(record.data() + sizeof(Header));
  };
  for (size_t i = 0; i < sources_.size(); ++i) {
    const auto blocks = sources_[i]->bytes_.Read(bucket, buffers_[i]);
    for (size_t block = 0; block < blocks.size(); ++block) {
      // Each record says where the next begins, so the processor cannot fetch ahead by itself.
      const char* ahead = blocks[std::min(block + 1, blocks.size() - 1)].data();
      ForEachIn(blocks[block], [&](RefHash hash, std::string_view record) {
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + 64);
        ahead += record.size();
        list(hash, record);
      });
    }
    ForEachIn(sources_[i]->latest(), [&](RefHash hash, std::string_view record) {
      if (BucketOf(hash) == bucket) list(hash, record);
    });
  }
  SortEntries();
}

inline void BucketReader::Unpack(size_t entry, RecordView& record) const {
  constexpr size_t kLookAhead = 16;
  const auto place = [&](size_t ahead) { return entries_[std::min(entry + ahead, entries_.size() - 1)].place; };
  __builtin_prefetch(static_cast<const void*>(&packed_[place(2 * kLookAhead)]));
  const char* const soon = packed_[place(kLookAhead)];
  __builtin_prefetch(soon);
  __builtin_prefetch(soon + 48);
  __builtin_prefetch(soon + 96);
  UnpackRecord(packed_[entries_[entry].place], record);
}

void BucketReader::Read(int bucket, const Visitor& visit, const std::function<void(const RecordView&)>& visit_crowded) {
  constexpr size_t kSetSize = 64;
  constexpr size_t kLargestSet = 1024;
  ListEntries(bucket);
  for (size_t first = 0, end = 0; first < entries_.size(); first = end) {
    end = std::min(first + kSetSize, entries_.size());
    while (end < entries_.size() && entries_[end].hash == entries_[end - 1].hash) ++end;
    size_t crowd = end;
    if (visit_crowded && end - first > kLargestSet) {
      while (crowd > first && entries_[crowd - 1].hash == entries_[end - 1].hash) --crowd;
    }
    hashes_.resize(crowd - first);
    if (records_.size() < hashes_.size()) records_.resize(hashes_.size());
    for (size_t i = 0; i < hashes_.size(); ++i) {
      hashes_[i] = entries_[first + i].hash;
      Unpack(first + i, records_[i]);
    }
    if (!hashes_.empty()) visit(hashes_, std::span(records_).first(hashes_.size()));
    for (; crowd < end; ++crowd) {
      RecordView record;
      Unpack(crowd, record);
      visit_crowded(record);
    }
  }
}

void BucketReader::ReadEach(int bucket, const std::function<void(RefHash, const RecordView&)>& visit) {
  ListEntries(bucket);
  RecordView record;
  for (size_t i = 0; i < entries_.size(); ++i) {
    Unpack(i, record);
    visit(entries_[i].hash, record);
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
