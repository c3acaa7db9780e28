#include "store/rule_store.h"

#include <set>

#include "adapters/mysql/bulk_load.h"
#include "messages/messages.h"
#include "store/records/days.h"
#include "store/rule_matches.h"
#include "store/sql/delete_by_key.h"
#include "store/sql/rule_matches.h"

namespace reckon::store {
namespace {

using engine::DateRange;
using engine::RuleMatchState;
using mysql::Row;
using mysql::Sql;

class MysqlRuleStore final : public engine::RuleStore {
 public:
  MysqlRuleStore(Connection& db, const Channel& channel) : db_(db), channel_(channel) {}

  std::vector<engine::Host> LeftOverWithin(DateRange dates) override {
    return ReadAll<engine::Host>(
        {"SELECT STRAIGHT_JOIN l.other_hash, l.ref_hash FROM recon_batch b JOIN recon_left_over l"
         " FORCE INDEX (PRIMARY) ON l.batch_id = b.id WHERE ? AND b.counts = 1",
         Within(dates)},
        [](Row& row, auto& record) { row.Read(record.other_hash, record.hash); });
  }

  std::vector<RefHash> HashesOf(const engine::DaySide& records) override {
    return store::HashesOf(db_, channel_, records);
  }

  std::vector<engine::DatedMark> DecidedWithin(DateRange dates) override {
    return Pluck(StandingDecisionsWithin(db_, channel_, dates),
                 [](const StandingDecision& d) { return engine::DatedMark{d.fingerprint, d.date}; });
  }

  std::vector<engine::DatedMark> RepairedWithin(DateRange dates) override {
    return ReadAll<engine::DatedMark>({"SELECT claim, recon_date FROM recon_repair_record WHERE ?", Within(dates)},
                                      [](Row& row, auto& repair) { row.Read(repair.mark, repair.date); });
  }

  std::vector<engine::BrokenRecord> BrokenRecords() override {
    return ReadAll<engine::BrokenRecord>(
        {"SELECT STRAIGHT_JOIN m.id, r.claim, r.side, r.recon_date, r.place = 0 FROM recon_rule_match m FORCE INDEX "
         "(by_date)"
         " JOIN recon_rule_match_record r FORCE INDEX (PRIMARY) ON r.match_id = m.id WHERE m.channel_id = ? AND "
         "m.state = ?",
         channel_.id, RuleMatchState::kBroken},
        [](Row& row, auto& r) { row.Read(r.match_id, r.claim, r.side, r.date, r.is_first); });
  }

  // By id, since a row that is not committed yet may have a lower one than these.
  std::vector<ReconDate> TakeDueDays() override {
    std::vector<int64_t> ids;
    auto days = ReadAll<ReconDate>({"SELECT id, recon_date FROM recon_rule_due WHERE channel_id = ?", channel_.id},
                                   [&](Row& row, ReconDate& date) { row.Read(ids.emplace_back(), date); });
    InSlices(ids, [&](auto some) { db_.Execute({"? WHERE id IN (?)", DeleteByKeyFrom("recon_rule_due"), some}); });
    return days;
  }

  std::vector<engine::ConfirmedPayout> ConfirmedPayouts() override {
    return ReadAll<engine::ConfirmedPayout>(
        "SELECT e.booked_on, e.currency, e.amount_minor, e.customer_ref, e.bank_ref, t.channel FROM recon_bank_entry e"
        " JOIN (SELECT entry_id, MIN(c.name) AS channel FROM recon_payout_entry JOIN recon_channel c ON c.id = "
        "channel_id"
        " WHERE NOT suggested GROUP BY entry_id) t ON t.entry_id = e.id ORDER BY e.id",
        [](Row& row, auto& p) {
          row.Read(p.booked_on, p.currency, p.signed_minor, p.customer_ref, p.bank_ref, p.paid_by_channel);
        });
  }

  std::vector<engine::StoredRuleMatch> MatchesWithin(DateRange dates) override {
    return ReadAll<engine::StoredRuleMatch>(
        {"SELECT id, identity, digest, first_date, last_date FROM recon_rule_match m FORCE INDEX (by_date) WHERE ? AND "
         "state = ?",
         RuleMatchOverlaps(channel_, dates), RuleMatchState::kApplied},
        [](Row& row, auto& m) { row.Read(m.id, m.identity, m.digest, m.dates.first, m.dates.last); });
  }

  std::vector<engine::RuleMatchedRecord> RecordsOf(std::span<const int64_t> match_ids) override {
    std::vector<engine::RuleMatchedRecord> records;
    InSlices(match_ids, [&](auto ids) {
      db_.Query({"SELECT match_id, ref_hash, recon_date, identity FROM recon_rule_match_record FORCE INDEX (PRIMARY)"
                 " WHERE match_id IN (?)",
                 ids},
                [&](Row& row) {
                  engine::RuleMatchedRecord& r = records.emplace_back();
                  row.Read(r.match_id, r.place.hash, r.place.date, r.identity);
                });
    });
    return records;
  }

  std::vector<std::pair<uint64_t, engine::RuleRole>> RolesUnder(engine::Hashes hashes) override {
    std::vector<std::pair<uint64_t, engine::RuleRole>> roles;
    // Most channels have none, and a bad day has a million hashes to look up.
    if (!db_.Exists({"SELECT 1 FROM recon_rule_match WHERE channel_id = ?", channel_.id})) return roles;
    InSlices(hashes, [&](engine::Hashes slice) {
      db_.Query({"SELECT STRAIGHT_JOIN r.identity, m.state, m.rule, m.outcome, IF(r.place = 0, m.diff_evidence, NULL),"
                 " m.diff_type, m.diff_date, m.diff_fingerprint FROM recon_rule_match_record r FORCE INDEX (by_hash)"
                 " JOIN recon_rule_match m FORCE INDEX (PRIMARY) ON m.id = r.match_id"
                 " WHERE r.channel_id = ? AND r.ref_hash IN (?)",
                 channel_.id, slice},
                [&](Row& row) {
                  auto& [identity, role] = roles.emplace_back();
                  row.Read(identity, role.state, role.rule, role.outcome);
                  const auto evidence = row.Next<std::optional<std::string>>();
                  if (!evidence) return;
                  Finding& finding = role.finding.emplace(json::DecodeEvidence(*evidence));
                  row.Read(finding.type, finding.date, finding.fingerprint);
                });
    });
    return roles;
  }

  void Remove(std::span<const int64_t> match_ids) override {
    InSlices(match_ids, [&](auto ids) {
      db_.Execute({"? WHERE match_id IN (?)", DeleteByKeyFrom("recon_rule_match_record"), ids});
      db_.Execute({"? WHERE id IN (?)", DeleteByKeyFrom("recon_rule_match"), ids});
    });
  }

  void Add(std::span<const engine::NewRuleMatch> matches) override {
    mysql::BulkInserter heads(
        db_, "recon_rule_match",
        "id, channel_id, recon_date, first_date, last_date, identity, digest, rule, state, outcome,"
        " evidence, diff_type, diff_date, diff_fingerprint, diff_evidence");
    mysql::BulkInserter records(db_, "recon_rule_match_record",
                                "match_id, place, channel_id, ref_hash, identity, claim, recon_date, side, kind,"
                                " payment_id, merchant_ref, channel_ref, party, currency, amount_minor");
    for (const engine::NewRuleMatch& m : matches) {
      const auto of_finding = [&](auto part) {
        return m.verdict.finding ? std::optional(std::invoke(part, *m.verdict.finding)) : std::nullopt;
      };
      heads.Add(m.id, channel_.id, m.records.front().date, m.dates.first, m.dates.last, m.identity, m.digest, m.rule,
                RuleMatchState::kApplied, m.verdict.outcome, m.evidence, of_finding(&Finding::type),
                of_finding(&Finding::date), of_finding(&Finding::fingerprint), of_finding(json::EncodeEvidence));
      int place = 0;
      for (const RecordView& r : m.records) {
        records.Add(m.id, place++, channel_.id, HashOf(r, channel_.rules.keys), IdentityOf(r), ClaimOf(r), r.date,
                    r.side, r.kind, r.payment_id, r.merchant_ref, r.channel_ref, r.party, r.currency, r.amount_minor);
      }
    }
    heads.Flush();
    records.Flush();
  }

 private:
  Sql Within(DateRange dates) const {
    return {"channel_id = ? AND recon_date BETWEEN ? AND ?", channel_.id, dates.first, dates.last};
  }

  template <class Item, class Read>
  std::vector<Item> ReadAll(const Sql& query, Read read) {
    std::vector<Item> items;
    db_.Query(query, [&](Row& row) { read(row, items.emplace_back()); });
    return items;
  }

  Connection& db_;
  const Channel& channel_;
};

}  // namespace

void NoteDaysDueForRules(Connection& db, const Channel& channel, std::span<const DiffChange> steps) {
  std::set<ReconDate> days;
  for (const DiffChange& step : steps) {
    if (engine::BearsOnRules(step)) days.insert(step.after.finding.date);
  }
  mysql::RowInserter rows(db, "INSERT INTO recon_rule_due (channel_id, recon_date)");
  for (const ReconDate day : days) rows.Add(channel.id, day);
  rows.Flush();
}

std::unique_ptr<engine::RuleStore> OpenRuleStore(Connection& db, const Channel& channel) {
  return std::make_unique<MysqlRuleStore>(db, channel);
}

}  // namespace reckon::store
