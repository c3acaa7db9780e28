#include "store/records/earlier_records.h"

#include "engine/export_ids.h"
#include "spool/sorter.h"
#include "store/sql/exports.h"

namespace reckon::store {
namespace {

using mysql::Sql;

constexpr std::string_view kInNewFile = "+";

// A condition on a stored record.
Sql SharesIdsWith(Connection& db, const Channel& channel, const std::string& export_name) {
  const auto file_ids = db.Column<uint32_t>(
      {"SELECT id FROM recon_import WHERE channel_id = ? AND kind IN ('EXPORT', 'PARTIAL') AND has_own_ids"
       " AND ? IN (source, '')",
       channel.id, export_name});
  if (!export_name.empty()) return {"file_id IN (?)", file_ids};
  return file_ids.empty() ? Sql("TRUE") : Sql("file_id NOT IN (?)", file_ids);
}

class SortedEarlierRecords final : public engine::EarlierRecords {
 public:
  SortedEarlierRecords(Connection& db, const Channel& channel, const engine::Delivery& an_export,
                       const std::filesystem::path& scratch)
      : ids_(scratch) {
    const engine::Export& now = an_export.as_export.value();
    const Sql earlier("recon_export e WHERE ?", Overlapping(channel, now));
    const auto file_ids = db.Column<uint32_t>({"SELECT file_id FROM ?", earlier});
    if (file_ids.empty() && !db.Exists({"SELECT 1 FROM ? AND e.file_id IS NULL", FilesOfRecords(channel)})) return;
    const auto days = db.Column<ReconDate>(
        {"SELECT DISTINCT recon_date FROM recon_feed_change WHERE channel_id = ? AND (recon_date BETWEEN ? AND ?"
         " OR EXISTS(SELECT 1 FROM ? AND recon_date BETWEEN e.first_date AND e.last_date"
         " AND recon_date NOT BETWEEN e.covers_from AND e.covers_to))",
         channel.id, now.covers.first, now.covers.last, earlier});
    const Sql shares_its_ids = SharesIdsWith(db, channel, an_export.export_name);
    engine::ExportIds own_ids(an_export.export_name);
    for (const ReconDate day : days) {
      // On a covered day, the export may also hold a record that another source brought first.
      const Sql may_be_held = now.covers.Contains(day) ? shares_its_ids : Sql("file_id IN (?)", file_ids);
      int64_t& current = current_by_day_[day];
      db.Query({"SELECT payment_id, until_position IS NULL FROM payment_flow_recon"
                " WHERE recon_date = ? AND channel_id = ? AND ?",
                day, channel.id, may_be_held},
               [&](mysql::Row& row) {
                 ids_.Add(own_ids.FiledId(row.Next<std::string_view>()), {});
                 current += row.Next<int>();
                 empty_ = false;
               });
    }
  }

  void ForEachLacking(const engine::IncomingRecords& incoming,
                      const std::function<void(std::string_view)>& visit) override {
    if (empty_) return;
    incoming.for_each([&](const RecordView& record, bool) { ids_.Add(record.payment_id, kInNewFile); });
    // The file's entry for an id comes after the stored ones.
    std::optional<std::string> lacking;
    ids_.ForEach([&](std::string_view id, std::string_view mark) {
      if (lacking && *lacking != id) visit(*lacking);
      lacking = mark == kInNewFile ? std::nullopt : std::optional<std::string>(id);
    });
    if (lacking) visit(*lacking);
  }

  int64_t CurrentOn(ReconDate day) const override {
    return current_by_day_.contains(day) ? current_by_day_.at(day) : 0;
  }

 private:
  Sorter ids_;
  bool empty_ = true;
  std::map<ReconDate, int64_t> current_by_day_;
};

}  // namespace

std::unique_ptr<engine::EarlierRecords> ReadEarlierRecords(Connection& db, const Channel& channel,
                                                           const engine::Delivery& an_export,
                                                           const std::filesystem::path& scratch) {
  return std::make_unique<SortedEarlierRecords>(db, channel, an_export, scratch);
}

}  // namespace reckon::store
