#include "operations/search.h"

#include <map>
#include <set>

#include "adapters/store/batches.h"
#include "adapters/store/record_rows.h"
#include "adapters/store/reference_pages.h"

namespace reckon::operations {
namespace {

using mysql::Connection;
using mysql::Row;
using mysql::Sql;

constexpr size_t kMostRecords = 500;
constexpr int kMostDifferences = 50;

class ChannelSearch {
 public:
  ChannelSearch(Connection& db, const store::Channel& channel, const std::string& reference)
      : db_(db), channel_(channel), reference_(reference) {}

  // `known` are records of differences that carry the reference.
  std::vector<FoundRecord> Run(const Caller& caller, const std::vector<Record>& known) {
    Want(HashReference(reference_));
    for (const RefHash hash : store::LookUpReference(db_, channel_, reference_)) Want(hash);
    for (const RefHash hash : db_.Column<RefHash>(
             {"SELECT ref_hash FROM recon_suspense FORCE INDEX (merchant_ref) WHERE channel_id = ? AND merchant_ref = "
              "? UNION"
              " SELECT ref_hash FROM recon_suspense FORCE INDEX (channel_ref) WHERE channel_id = ? AND channel_ref = ?",
              channel_.id, reference_, channel_.id, reference_})) {
      Want(hash);
    }
    for (const Record& record : known) Want(HashOf(View(record), channel_.rules.keys));
    for (const RefHash hash :
         db_.Column<RefHash>({"SELECT linked_hash FROM recon_group_link WHERE channel_id = ? AND ref_hash IN (?)",
                              channel_.id, hashes_})) {
      Want(hash);
    }
    ReadRecords();

    std::set<std::string> keys;
    for (const FoundRecord& found : read_) {
      const Record& r = found.record;
      if (r.merchant_ref == reference_ || r.channel_ref == reference_ || r.order_ref == reference_)
        keys.insert(GroupKeyOf(r));
    }
    std::map<std::string, std::vector<FoundRecord>> groups;
    for (const FoundRecord& found : read_) {
      if (const std::string key = GroupKeyOf(found.record); keys.contains(key)) groups[key].push_back(found);
    }
    std::vector<FoundRecord> visible;
    for (auto& [key, members] : groups) {
      ReadOutcomes(key, members);
      for (const FoundRecord& member : members) {
        if (MaySee(caller, member.record, members)) visible.push_back(member);
      }
    }
    return visible;
  }

 private:
  void Want(RefHash hash) {
    if (hashes_.size() < kMostRecords) hashes_.insert(hash);
  }

  void Read(const store::DayRows& rows, const Sql& condition, bool judged) {
    if (read_.size() >= kMostRecords) return;
    RecordSet records;
    rows.Read(db_, {"ref_hash IN (?) AND ? LIMIT ?", hashes_, condition, kMostRecords}, records);
    for (const RecordView& record : records.records()) {
      const bool matched = record.settled() && !record.settlement_only;
      read_.push_back({&channel_, Own(record)});
      if (judged) read_.back().outcome = matched ? Outcome::kMatched : Outcome::kNoMatchNeeded;
    }
  }

  // Each gets the outcome that it has unless the second level has stored a group for it.
  void ReadRecords() {
    Sql hashes("SELECT NULL AS hash");
    for (const RefHash hash : hashes_) hashes.Add(" UNION ALL SELECT ?", hash);
    std::map<ReconDate, uint32_t> billed_days;
    db_.Query(
        {"SELECT STRAIGHT_JOIN DISTINCT b.recon_date, b.id FROM recon_batch b JOIN (?) h JOIN channel_bill_detail r"
         " ON r.recon_date = b.recon_date AND r.batch_id = b.id AND r.ref_hash = h.hash"
         " WHERE b.channel_id = ? AND b.counts = 1",
         hashes, channel_.id},
        [&](Row& row) {
          const auto date = row.Next<ReconDate>();
          row.Read(billed_days[date]);
        });
    for (const auto& [date, batch_id] : billed_days) Read(store::DayRows::OfBill(date, batch_id), "TRUE", true);

    int64_t position = 0;
    int64_t judged = 0;
    db_.Query({"SELECT position, judged_position FROM recon_feed JOIN recon_channel ON id = channel_id WHERE id = ?",
               channel_.id},
              [&](Row& row) { row.Read(position, judged); });
    for (const ReconDate date : db_.Column<ReconDate>(
             {"SELECT STRAIGHT_JOIN DISTINCT d.recon_date FROM (SELECT recon_date FROM recon_feed_change"
              " WHERE channel_id = ? GROUP BY channel_id, recon_date) d JOIN (?) h JOIN payment_flow_recon r"
              " ON r.recon_date = d.recon_date AND r.channel_id = ? AND r.ref_hash = h.hash",
              channel_.id, hashes, channel_.id})) {
      const auto rows = store::DayRows::OfFlows(date, channel_, position);
      Read(rows, {"since_position <= ?", judged}, store::CountingBatch(db_, channel_, date).has_value());
      Read(rows, {"since_position > ?", judged}, false);
    }
  }

  // A record without the key's reference belongs with the one that has its other reference.
  std::string GroupKeyOf(const Record& record) const {
    const KeyRules& rules = channel_.rules.keys;
    const MatchKey key = KeyOf(View(record), rules);
    if (!key.keyless) return key.Text();
    for (const FoundRecord& other : read_) {
      const RecordView host = View(other.record);
      if (host.kind == key.kind && !KeyOf(host, rules).keyless && OtherReference(host, rules) == key.reference)
        return KeyOf(host, rules).Text();
    }
    return key.Text();
  }

  void ReadOutcomes(const std::string& key, std::vector<FoundRecord>& members) const {
    const auto ids =
        db_.Column<int64_t>({"SELECT id FROM recon_group FORCE INDEX (by_hash) WHERE channel_id = ?"
                             " AND ref_hash IN (?) AND match_key = ?",
                             channel_.id, hashes_, key});
    db_.Query({"SELECT recon_date, side, to_outcome, (SELECT MAX(id) FROM recon_diff d WHERE d.group_id = m.group_id)"
               " FROM recon_group_move m WHERE group_id IN (?) AND to_outcome <> 'NO_MATCH_NEEDED'",
               ids},
              [&](Row& row) {
                ReconDate date;
                Side side{};
                Outcome outcome{};
                std::optional<int64_t> diff_id;
                row.Read(date, side, outcome, diff_id);
                for (FoundRecord& member : members) {
                  const Record& r = member.record;
                  if (r.date != date || r.side != side || !member.outcome || IsSpareAttempt(r, members)) continue;
                  member.outcome = outcome;
                  member.diff_id = diff_id;
                }
              });
    for (FoundRecord& member : members) {
      if (!member.record.settled() || member.outcome != Outcome::kMatched) continue;
      // The first level's word on a record is final only if there is a counterpart.
      const auto other_side = [&](const FoundRecord& other) { return other.record.side != member.record.side; };
      if (std::ranges::none_of(members, other_side)) member.outcome.reset();
    }
  }

  static bool IsSpareAttempt(const Record& record, const std::vector<FoundRecord>& members) {
    return !record.settled() && std::ranges::any_of(members, [&](const FoundRecord& other) {
      return other.record.side == record.side && Precedes(View(record), View(other.record));
    });
  }

  // A statement's row names no tenant, so it goes with our records of the same order.
  bool MaySee(const Caller& caller, const Record& record, const std::vector<FoundRecord>& members) const {
    const auto sees = [&](const Record& r) { return caller.SeesTenant(r.tenant.empty() ? channel_.tenant : r.tenant); };
    if (record.side == Side::kInternal) return sees(record);
    bool has_ours = false;
    for (const FoundRecord& member : members) {
      if (member.record.side != Side::kInternal) continue;
      if (!sees(member.record)) return false;
      has_ours = true;
    }
    return has_ours || sees(record);
  }

  Connection& db_;
  const store::Channel& channel_;
  const std::string& reference_;
  std::set<RefHash> hashes_;
  std::vector<FoundRecord> read_;
};

}  // namespace

SearchResult Search(Resources& resources, const Caller& caller, const std::string& reference,
                    const std::optional<std::string>& channel_name) {
  RequireText("a reference", reference, kMaxReferenceBytes);
  const DifferenceFilter filter{.channel = channel_name, .reference = reference};
  SearchResult result{.differences = LoadDifferences(
                          resources, caller, SelectDifferences(resources, caller, filter, {}, kMostDifferences))};
  const auto db = resources.pool().Get();
  for (const store::Channel* channel : VisibleChannels(resources, caller, channel_name)) {
    std::vector<Record> known;
    for (const ListedDifference& listed : result.differences) {
      if (listed.channel == channel) known.push_back(listed.difference.finding.lead());
    }
    store::UpdateReferencePages(*db, *channel, [] {});
    db->ReadSnapshot([&] {
      std::ranges::move(ChannelSearch(*db, *channel, reference).Run(caller, known), std::back_inserter(result.records));
    });
  }
  std::ranges::sort(result.records, {}, [](const FoundRecord& found) {
    const Record& r = found.record;
    return std::tuple(r.occurred_at, r.side, r.file_id, r.line);
  });
  result.records.resize(std::min(result.records.size(), kMostRecords));
  return result;
}

}  // namespace reckon::operations
