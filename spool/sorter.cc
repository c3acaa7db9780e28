#include "spool/sorter.h"

#include <endian.h>

#include <algorithm>
#include <cstring>
#include <queue>
#include <span>

#include "adapters/system/file_descriptor.h"

namespace reckon {
namespace {

struct Header {
  uint32_t key_size;
  uint32_t payload_size;
};

// A header, the key and the payload, side by side.
class Entry {
 public:
  explicit Entry(const char* bytes) : bytes_(bytes) { std::memcpy(&header_, bytes, sizeof header_); }
  std::string_view key() const { return {bytes_ + sizeof header_, header_.key_size}; }
  std::string_view payload() const { return {key().end(), header_.payload_size}; }
  std::string_view whole() const { return {bytes_, payload().end()}; }

 private:
  const char* bytes_;
  Header header_{};
};

uint64_t PrefixOf(std::string_view key) {
  uint64_t prefix = 0;
  key.copy(reinterpret_cast<char*>(&prefix), sizeof prefix);
  return be64toh(prefix);
}

// The keys agree before `depth`. Each slot holds the next bytes of its key,
// so that comparing seldom reads an entry, even if all ids begin alike.
template <class Slot>
void SortFrom(size_t depth, std::span<Slot> slots, const std::string& entries) {
  const auto key_of = [&](const Slot& slot) { return Entry(&entries[slot.offset]).key(); };
  const auto before = [](const Slot& a, const Slot& b) {
    return a.key_prefix != b.key_prefix ? a.key_prefix < b.key_prefix : a.offset < b.offset;
  };
  if (!std::ranges::is_sorted(slots, before)) std::ranges::sort(slots, before);
  depth += sizeof(uint64_t);
  for (auto first = slots.begin(); first != slots.end();) {
    const uint64_t prefix = first->key_prefix;
    const std::span alike(first, std::find_if(first, slots.end(), [&](auto& s) { return s.key_prefix != prefix; }));
    first = alike.end();
    if (alike.size() == 1) continue;
    bool any_goes_on = false;
    for (Slot& slot : alike) {
      const std::string_view key = key_of(slot);
      any_goes_on |= key.size() > depth;
      slot.key_prefix = PrefixOf(key.substr(std::min(depth, key.size())));
    }
    if (any_goes_on) {
      SortFrom(depth, alike, entries);
    } else {
      // They can still differ in how many zero bytes they end with.
      std::ranges::sort(alike, {}, [&](const Slot& slot) { return std::pair(key_of(slot).size(), slot.offset); });
    }
    for (Slot& slot : alike) slot.key_prefix = prefix;
  }
}

// Sorted entries lie all over the memory, so each is fetched some turns before it is needed.
template <class Slot>
void VisitEntries(const std::vector<Slot>& slots, const std::string& entries, const auto& visit) {
  constexpr size_t kTurnsAhead = 12;
  constexpr size_t kCacheLineBytes = 64;
  for (size_t i = 0; i < slots.size(); ++i) {
    const size_t ahead = slots[std::min(i + kTurnsAhead, slots.size() - 1)].offset;
    for (size_t line = 0; line < 3; ++line)
      __builtin_prefetch(&entries[std::min(ahead + line * kCacheLineBytes, entries.size())]);
    visit(Entry(&entries[slots[i].offset]));
  }
}

struct RunReader {
  std::FILE* file;
  std::string buffer;
  uint64_t key_prefix = 0;

  Entry entry() const { return Entry(buffer.data()); }

  bool Advance() {
    buffer.resize(sizeof(Header));
    if (fread_unlocked(buffer.data(), sizeof(Header), 1, file) != 1) {
      if (std::ferror(file) != 0) ThrowSystemError("reading a sort run");
      return false;
    }
    const size_t rest = entry().whole().size() - sizeof(Header);
    buffer.resize(sizeof(Header) + rest);
    if (fread_unlocked(&buffer[sizeof(Header)], 1, rest, file) != rest) ThrowSystemError("reading a sort run");
    key_prefix = PrefixOf(entry().key());
    return true;
  }
};

}  // namespace

void Sorter::Add(std::string_view key, std::string_view payload) {
  const Header header{static_cast<uint32_t>(key.size()), static_cast<uint32_t>(payload.size())};
  const size_t size = sizeof header + key.size() + payload.size();
  if (!slots_.empty() && entries_.size() + size + slots_.size() * sizeof(Slot) > budget_bytes_) Spill();
  // Reserved pages cost nothing until they are written, and growing would copy.
  if (entries_.empty()) entries_.reserve(budget_bytes_);
  slots_.push_back({PrefixOf(key), entries_.size()});
  entries_.append(reinterpret_cast<const char*>(&header), sizeof header).append(key).append(payload);
}

void Sorter::SortSlots() { SortFrom(0, std::span(slots_), entries_); }

void Sorter::Spill() {
  std::FILE* run = runs_.emplace_back(fdopen(FileDescriptor::OpenNameless(scratch_).Release(), "w+")).get();
  constexpr size_t kBufferBytes = 1 << 18;
  if (run == nullptr) ThrowSystemError("opening a sort run");
  SortSlots();
  std::string buffer;
  const auto flush = [&] {
    if (std::fwrite(buffer.data(), 1, buffer.size(), run) != buffer.size() || std::fflush(run) != 0) {
      ThrowSystemError("writing to " + scratch_.string());
    }
    buffer.clear();
  };
  VisitEntries(slots_, entries_, [&](const Entry& entry) {
    buffer += entry.whole();
    if (buffer.size() >= kBufferBytes) flush();
  });
  flush();
  entries_.clear();
  slots_.clear();
}

void Sorter::ForEach(const Visitor& visit) {
  if (!runs_.empty()) {
    if (!slots_.empty()) Spill();
    entries_.shrink_to_fit();
    slots_.shrink_to_fit();
    return Merge(visit);
  }
  SortSlots();
  VisitEntries(slots_, entries_, [&](const Entry& entry) { visit(entry.key(), entry.payload()); });
}

void Sorter::Merge(const Visitor& visit) {
  const auto later = [](const RunReader* a, const RunReader* b) {
    if (a->key_prefix != b->key_prefix) return a->key_prefix > b->key_prefix;
    const int order = a->entry().key().compare(b->entry().key());
    return order != 0 ? order > 0 : a > b;
  };
  std::vector<RunReader> readers;
  readers.reserve(runs_.size());
  std::priority_queue<RunReader*, std::vector<RunReader*>, decltype(later)> heads(later);
  for (const auto& run : runs_) {
    if (std::fseek(run.get(), 0, SEEK_SET) != 0) ThrowSystemError("reading a sort run");
    if (readers.emplace_back(RunReader{run.get()}).Advance()) heads.push(&readers.back());
  }
  while (!heads.empty()) {
    RunReader* first = heads.top();
    heads.pop();
    visit(first->entry().key(), first->entry().payload());
    if (first->Advance()) heads.push(first);
  }
}

}  // namespace reckon
