#include "tests/simulation/memory/stores.h"

namespace reckon::simulation {
namespace {

class MemoryBookingSource final : public engine::BookingSource {
 public:
  explicit MemoryBookingSource(Memory& memory) : memory_(memory) {}

  void ReadWithReferences(const Scan& scan, std::span<const std::string_view> references, RecordSet& into) override {
    Read(scan, into, [&](const StoredRecord& r) {
      return Has(references, r.record.merchant_ref) || Has(references, r.record.channel_ref);
    });
  }

  void ReadUnmatchedWithAmounts(const Scan& scan, std::span<const int64_t> amounts_minor,
                                bool only_without_other_reference, const engine::Statement* statement,
                                RecordSet& into) override {
    Read(scan, into, [&](const StoredRecord& r) {
      return r.record.settled() && Has(amounts_minor, r.record.amount_minor) &&
             (!only_without_other_reference || OtherReference(View(r.record), memory_.rules().keys).empty()) &&
             (statement == nullptr || r.since_position > statement->feed_position || IsLeftOver(*statement, r.hash));
    });
  }

  void ReadOncePaid(ReconDate date, engine::Hashes hashes, RecordSet& into) override {
    for (const StoredRecord& r : memory_.Call().records) {
      if (memory_.tables().imports.at(r.record.file_id).undone_at) continue;
      if (r.record.date == date && Has(hashes, r.hash) && r.record.settled() && r.until_position > r.since_position) {
        into.Add(View(r.record));
      }
    }
  }

 private:
  void Read(const Scan& scan, RecordSet& into, const std::function<bool(const StoredRecord&)>& is_sought) {
    memory_.Call();
    memory_.ForEachOf(scan.records, [&](const StoredRecord& r) {
      if (r.since_position > scan.after_position && is_sought(r)) into.Add(View(r.record));
    });
  }

  bool IsLeftOver(const engine::Statement& statement, RefHash hash) const {
    const auto& lists = memory_.BatchOf(statement.batch_id).lone_lists;
    if (lists.contains(BucketOf(hash)) && lists.at(BucketOf(hash)).Find(hash) != nullptr) return true;
    const auto& buckets = memory_.BatchOf(statement.batch_id).buckets;
    const auto found = buckets.find(BucketOf(hash));
    return found != buckets.end() &&
           std::ranges::any_of(found->second.left_over, [&](const auto& hashes) { return hashes.first == hash; });
  }

  Memory& memory_;
};

}  // namespace

std::unique_ptr<engine::BookingSource> OpenBookingSource(Memory& memory) {
  return std::make_unique<MemoryBookingSource>(memory);
}

}  // namespace reckon::simulation
