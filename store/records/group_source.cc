#include "store/records/group_source.h"

#include <absl/container/flat_hash_set.h>

#include "store/records/day_rows.h"
#include "store/records/first_level_reader.h"
#include "store/records/read_ahead.h"

namespace reckon::store {
namespace {

using engine::DaySide;
using engine::Hashes;
using mysql::Row;
using mysql::Sql;

class MysqlGroupSource final : public engine::GroupSource {
 public:
  MysqlGroupSource(Connection& db, const Channel& channel, ReadAhead* ahead)
      : db_(db), channel_(channel), ahead_(ahead) {}

  void ReadUnder(const DaySide& side, Hashes hashes, RecordSet& into) override {
    if (ahead_ != nullptr && ahead_->Take(side, hashes, into)) return;
    const DayRows rows = DayRows::Of(side, channel_);
    if (ReadAsOneRange(rows, hashes, into)) return;
    InSlices(hashes, [&](Hashes slice) { rows.Read(db_, {"ref_hash IN (?)", slice}, into); });
  }

  void ReadBucket(const DaySide& side, int bucket, RecordSet& into) override { buckets_.Read(side, bucket, into); }

  std::vector<engine::Host> ScanForHosts(const DaySide& side, Hashes sorted_other_hashes,
                                         int64_t after_position) override {
    constexpr size_t kLongestList = 10'000;
    const Sql other = OtherReferenceColumn(channel_.rules.keys);
    Sql query("SELECT CRC32(?), ref_hash FROM ?", other, DayRows::Of(side, channel_).from_where());
    if (side.side == Side::kInternal) query.Add(" AND since_position > ?", after_position);
    if (sorted_other_hashes.size() <= kLongestList) query.Add(" AND CRC32(?) IN (?)", other, sorted_other_hashes);
    std::vector<engine::Host> hosts;
    db_.Query(query, [&](Row& row) {
      engine::Host host;
      row.Read(host.other_hash, host.hash);
      if (std::ranges::binary_search(sorted_other_hashes, host.other_hash)) hosts.push_back(host);
    });
    return hosts;
  }

  std::vector<RefHash> AllKeyless() override {
    return db_.Column<RefHash>({"SELECT ref_hash FROM recon_keyless WHERE channel_id = ?", channel_.id});
  }

  std::vector<RefHash> KeylessAmong(std::vector<RefHash> hashes) override {
    // Most channels have no such record, and a bad day has a million references to look up.
    if (!db_.Exists({"SELECT 1 FROM recon_keyless WHERE channel_id = ?", channel_.id})) return {};
    return LookUp(Distinct(std::move(hashes)), [&](Hashes slice) {
      return Sql("SELECT ref_hash FROM recon_keyless FORCE INDEX (PRIMARY) ?", Under(slice));
    });
  }

  std::vector<RefHash> LeftOverWithOtherHash(Hashes other_hashes) override {
    return LookUp(other_hashes, [&](Hashes slice) {
      return Sql(
          "SELECT STRAIGHT_JOIN l.ref_hash FROM recon_left_over l FORCE INDEX (other_hash) JOIN recon_batch b"
          " ON b.id = l.batch_id WHERE l.other_hash IN (?) AND b.channel_id = ? AND b.counts = 1",
          slice, channel_.id);
    });
  }

  std::vector<engine::StoredGroup> GroupsUnder(Hashes hashes) override {
    std::vector<engine::StoredGroup> groups;
    InSlices(WorthLookingUp("recon_group FORCE INDEX (by_hash)", hashes), [&](Hashes slice) {
      db_.Query({"SELECT id, match_key, first_date, last_date FROM recon_group FORCE INDEX (by_hash) ?", Under(slice)},
                [&](Row& row) {
                  engine::StoredGroup& group = groups.emplace_back();
                  row.Read(group.id, group.match_key, group.dates.first, group.dates.last);
                });
    });
    return groups;
  }

  std::vector<RefHash> LinkedTo(Hashes hashes) override {
    return LookUp(WorthLookingUp("recon_group_link FORCE INDEX (PRIMARY)", hashes), [&](Hashes slice) {
      return Sql("SELECT linked_hash FROM recon_group_link FORCE INDEX (PRIMARY) ?", Under(slice));
    });
  }

 private:
  // For fewer, trying a whole range first does not pay.
  static constexpr size_t kFewestHashes = 500;

  // Where a day has fewer rows among the hashes than there are hashes, reading them all beats looking each one up.
  bool ReadAsOneRange(const DayRows& rows, Hashes hashes, RecordSet& into) {
    if (hashes.size() < kFewestHashes) return false;
    const auto [lowest, highest] = std::ranges::minmax(hashes);
    const Sql range("ref_hash BETWEEN ? AND ?", lowest, highest);
    if (db_.Scalar<int>({"SELECT 1 FROM ? AND ? LIMIT 1 OFFSET ?", rows.from_where(), range, hashes.size()}))
      return false;
    RecordSet all;
    rows.Read(db_, range, all);
    if (!std::ranges::equal(hashes, last_hashes_)) {
      last_hashes_.assign(hashes.begin(), hashes.end());
      wanted_ = {hashes.begin(), hashes.end()};
    }
    for (const RecordView& record : all.records()) {
      if (wanted_.contains(HashOf(record, channel_.rules.keys))) into.Add(record);
    }
    return true;
  }

  // On a bad day a slice's hashes lie close together, and the table has few or none among them.
  std::vector<RefHash> WorthLookingUp(const Sql& table, Hashes hashes) {
    std::vector<RefHash> kept(hashes.begin(), hashes.end());
    if (hashes.size() < kFewestHashes) return kept;
    const auto [lowest, highest] = std::ranges::minmax(hashes);
    const auto stored = db_.Column<RefHash>(
        {"SELECT ref_hash FROM ? WHERE channel_id = ? AND ref_hash BETWEEN ? AND ? ORDER BY ref_hash LIMIT ?", table,
         channel_.id, lowest, highest, hashes.size()});
    if (stored.size() < hashes.size())
      std::erase_if(kept, [&](RefHash hash) { return !std::ranges::binary_search(stored, hash); });
    return kept;
  }

  Sql Under(Hashes hashes) const { return {"WHERE channel_id = ? AND ref_hash IN (?)", channel_.id, hashes}; }

  std::vector<RefHash> LookUp(Hashes hashes, const std::function<Sql(Hashes)>& query_for) {
    std::vector<RefHash> found;
    InSlices(hashes, [&](Hashes slice) {
      db_.Query(query_for(slice), [&](Row& row) { found.push_back(row.Next<RefHash>()); });
    });
    return found;
  }

  Connection& db_;
  const Channel& channel_;
  ReadAhead* const ahead_;
  FirstLevelReader buckets_{db_, channel_};
  // The same hashes are asked for day after day.
  std::vector<RefHash> last_hashes_;
  absl::flat_hash_set<RefHash> wanted_;
};

}  // namespace

std::unique_ptr<engine::GroupSource> OpenGroupSource(Connection& db, const Channel& channel, ReadAhead* ahead) {
  return std::make_unique<MysqlGroupSource>(db, channel, ahead);
}

}  // namespace reckon::store
