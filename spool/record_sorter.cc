#include "spool/record_sorter.h"

#include <array>
#include <cstring>

#include "domain/packed_record.h"

namespace reckon {

void RecordSorter::Add(std::string_view key, const RecordView& record, uint64_t tag) {
  std::array<char, sizeof tag + kMostPackedBytes> packed;
  std::memcpy(packed.data(), &tag, sizeof tag);
  sorter_.Add(key, {packed.data(), PackRecord(record, packed.data() + sizeof tag)});
}

void RecordSorter::ForEach(const Visitor& visit) {
  RecordView record;
  sorter_.ForEach([&](std::string_view key, std::string_view payload) {
    uint64_t tag = 0;
    std::memcpy(&tag, payload.data(), sizeof tag);
    UnpackRecord(payload.data() + sizeof tag, record);
    visit(key, record, tag);
  });
}

}  // namespace reckon
