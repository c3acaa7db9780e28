#include "store/records/superseded_records.h"

#include <cstring>

#include "store/sql/covering_keys.h"

namespace reckon::store {
namespace {

constexpr size_t kSortBytes = size_t{32} << 20;
constexpr size_t kRecordsPerTurn = 18'000;

struct Place {
  int64_t flow_no = 0;
  RefHash hash = 0;
  ReconDate date;
};

// They are of one day.
void End(Connection& db, const Channel& channel, std::span<const Place> places, int64_t position) {
  InSlices(places, [&](std::span<const Place> slice) {
    const mysql::Sql table("payment_flow_recon FORCE INDEX (PRIMARY)");
    const mysql::Sql of_day("recon_date = ? AND channel_id = ?", slice.front().date, channel.id);
    // "+ 0" keeps the optimiser from multiplying the two lists into ranges.
    db.Execute({"UPDATE ? SET until_position = ? WHERE ? AND ? AND flow_no + 0 IN (?)", table, position, of_day,
                CoveringKeys(db, {"? WHERE ?", table, of_day}, "ref_hash", Pluck(slice, &Place::hash)),
                Pluck(slice, &Place::flow_no)});
  });
}

}  // namespace

std::string SortKeyOfPlace(ReconDate date, RefHash hash) {
  std::string key;
  AppendSortable(key, static_cast<uint32_t>(date - engine::kFirstRecordDay));
  AppendSortable(key, hash);
  return key;
}

SupersededRecords::SupersededRecords(const std::filesystem::path& scratch) : by_place_(scratch, kSortBytes) {}

void SupersededRecords::Add(ReconDate date, const engine::VersionPlace& place) {
  const Place kept{place.flow_no, place.hash, date};
  by_place_.Add(SortKeyOfPlace(date, place.hash), {reinterpret_cast<const char*>(&kept), sizeof kept});
}

void SupersededRecords::EndAt(Connection& db, const Channel& channel, int64_t position) {
  std::vector<Place> places;
  by_place_.ForEach([&](std::string_view, std::string_view bytes) {
    Place place;
    std::memcpy(static_cast<void*>(&place), bytes.data(), sizeof place);
    if (places.size() == kRecordsPerTurn || (!places.empty() && places.back().date != place.date))
      End(db, channel, std::exchange(places, {}), position);
    places.push_back(place);
  });
  End(db, channel, places, position);
}

}  // namespace reckon::store
