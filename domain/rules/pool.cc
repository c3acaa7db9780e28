#include "domain/rules/pool.h"

#include <xxhash.h>

#include <array>
#include <cstring>

#include "domain/packed_record.h"

namespace reckon {

RecordPool::Index RecordPool::Add(const RecordView& record) {
  std::array<char, kMostPackedBytes> room;
  const auto bytes = static_cast<size_t>(PackRecord(record, room.data()) - room.data());
  packed_.push_back(static_cast<const char*>(std::memcpy(arena_.allocate(bytes, 1), room.data(), bytes)));
  return size() - 1;
}

RecordView RecordPool::operator[](Index index) const {
  RecordView record;
  UnpackRecord(packed_[index], record);
  return record;
}

uint64_t IdentityOf(const RecordView& r) {
  const std::array<int64_t, 4> figures = {static_cast<int64_t>(r.side), static_cast<int64_t>(r.kind), r.amount_minor,
                                          r.date - ReconDate()};
  uint64_t hash = XXH3_64bits(figures.data(), sizeof figures);
  for (const auto text : {r.currency.code(), r.merchant_ref, r.channel_ref, r.order_ref, r.account}) {
    hash = XXH3_64bits_withSeed(text.data(), text.size(), hash + 1);
  }
  // Entries without a reference of the bank's differ only in what was written.
  const bool by_text = r.side == Side::kChannel && r.channel_ref.empty();
  return by_text ? XXH3_64bits_withSeed(r.text.data(), r.text.size(), hash) : hash;
}

}  // namespace reckon
