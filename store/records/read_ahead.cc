#include "store/records/read_ahead.h"

#include <algorithm>
#include <tuple>

#include "store/records/group_source.h"

namespace reckon::store {
namespace {

// Taking rows copies them. One reference may have a million, and those are better read again than held twice.
constexpr size_t kMostRowsToKeep = 200'000;

auto IdentityOf(const engine::DaySide& side) { return std::tuple(side.side, side.date, side.batch_id, side.position); }

}  // namespace

void ReadAhead::Begin(engine::Hashes hashes) {
  Await();
  hashes_.assign(hashes.begin(), hashes.end());
  read_.clear();
  for (const engine::DaySide& side : asked_for_) read_.emplace_back().side = side;
  asked_for_.clear();
  reading_ = std::async(std::launch::async, [this] {
    const auto db = pool_.Get();
    const auto source = OpenGroupSource(*db, channel_);
    for (Rows& rows : read_) source->ReadUnder(rows.side, hashes_, rows.records);
    std::erase_if(read_, [](const Rows& rows) { return rows.records.size() > kMostRowsToKeep; });
  });
}

bool ReadAhead::Take(const engine::DaySide& side, engine::Hashes hashes, RecordSet& into) {
  if (std::ranges::count(asked_for_, IdentityOf(side), IdentityOf) == 0) asked_for_.push_back(side);
  Await();
  const auto rows = std::ranges::find(read_, IdentityOf(side), [](const Rows& r) { return IdentityOf(r.side); });
  if (rows == read_.end() || !std::ranges::equal(hashes, hashes_)) return false;
  for (const RecordView& record : rows->records.records()) into.Add(record);
  read_.erase(rows);
  return true;
}

void ReadAhead::Await() {
  if (reading_.valid()) reading_.get();
}

}  // namespace reckon::store
