#include "store/records/booking_source.h"

#include "domain/lists.h"
#include "store/lone_lists.h"
#include "store/records/day_index.h"
#include "store/records/day_rows.h"
#include "store/sql/imports.h"

namespace reckon::store {
namespace {

using mysql::Sql;

class MysqlBookingSource final : public engine::BookingSource {
 public:
  MysqlBookingSource(Connection& db, const Channel& channel) : db_(db), channel_(channel) {}

  void ReadWithReferences(const Scan& scan, std::span<const std::string_view> references, RecordSet& into) override {
    auto hashes = LookUpInDay(db_, channel_, scan.records.date, Pluck(references, SoughtReference));
    // A record that has one as the key's reference lies under that one's hash.
    if (hashes) std::ranges::transform(references, std::back_inserter(*hashes), HashReference);
    Read(scan, {"(channel_ref IN (?) OR merchant_ref IN (?))", references, references}, hashes, into);
  }

  void ReadUnmatchedWithAmounts(const Scan& scan, std::span<const int64_t> amounts_minor,
                                bool only_without_other_reference, const engine::Statement* statement,
                                RecordSet& into) override {
    Sql condition("status = ? AND amount_minor IN (?)", Status::kSuccess, amounts_minor);
    if (only_without_other_reference) condition.Add(" AND ? = ''", OtherReferenceColumn(channel_.rules.keys));
    if (statement != nullptr) {
      // Those in a list were left over too. Each has its other reference.
      if (!only_without_other_reference) Read(scan, condition, MatchedInLists(*statement), into);
      condition.Add(
          " AND (since_position > ? OR ref_hash IN (SELECT ref_hash FROM recon_left_over WHERE batch_id = ?))",
          statement->feed_position, statement->batch_id);
    }
    const auto hashes = only_without_other_reference
                            ? LookUpInDay(db_, channel_, scan.records.date, Pluck(amounts_minor, SoughtAmount))
                            : std::nullopt;
    Read(scan, condition, hashes, into);
  }

  void ReadOncePaid(ReconDate date, engine::Hashes hashes, RecordSet& into) override {
    InSlices(hashes, [&](engine::Hashes slice) {
      DayRows::OfAllVersions(date, channel_)
          .Read(db_,
                {"ref_hash IN (?) AND status = ? AND until_position > since_position AND ?", slice, Status::kSuccess,
                 IsNotUndone("file_id")},
                into);
    });
  }

 private:
  std::vector<RefHash> MatchedInLists(const engine::Statement& statement) {
    std::vector<RefHash> hashes;
    for (const auto& [bucket, list] : ReadLoneLists(db_, statement.batch_id)) {
      for (const engine::LoneRecord& listed : list.records) {
        if (listed.outcome == Outcome::kMatched) hashes.push_back(listed.hash);
      }
    }
    return hashes;
  }

  // Without `hashes`, it scans the day.
  void Read(const Scan& scan, Sql condition, const std::optional<std::vector<RefHash>>& hashes, RecordSet& into) {
    if (hashes) {
      if (scan.after_position) condition.Add(" AND since_position > ?", scan.after_position);
      InSlices(Distinct(*hashes), [&](engine::Hashes slice) {
        DayRows::Of(scan.records, channel_).Read(db_, {"ref_hash IN (?) AND ?", slice, condition}, into);
      });
      return;
    }
    if (scan.after_position) {
      Sql buckets("FALSE");
      for (const int bucket : db_.Column<int>({"SELECT bucket FROM recon_feed_change"
                                               " WHERE channel_id = ? AND recon_date = ? AND position > ?",
                                               channel_.id, scan.records.date, scan.after_position})) {
        buckets.Add(" OR ref_hash BETWEEN ? AND ?", FirstHashOf(bucket), LastHashOf(bucket));
      }
      condition.Add(" AND (?) AND since_position > ?", buckets, scan.after_position);
    }
    DayRows::Of(scan.records, channel_).Read(db_, condition, into);
  }

  Connection& db_;
  const Channel& channel_;
};

}  // namespace

std::unique_ptr<engine::BookingSource> OpenBookingSource(Connection& db, const Channel& channel) {
  return std::make_unique<MysqlBookingSource>(db, channel);
}

}  // namespace reckon::store
