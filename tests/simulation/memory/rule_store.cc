#include "domain/lists.h"
#include "tests/simulation/memory/stores.h"

namespace reckon::simulation {
namespace {

using engine::DateRange;

class MemoryRuleStore final : public engine::RuleStore {
 public:
  explicit MemoryRuleStore(Memory& memory) : memory_(memory) {}

  std::vector<engine::Host> LeftOverWithin(DateRange dates) override {
    std::vector<engine::Host> left_over;
    for (const MemoryBatch& batch : memory_.Call().batches) {
      if (batch.state != RevisionState::kCurrent || !dates.Contains(batch.statement.date)) continue;
      for (const auto& [bucket, matched] : batch.buckets) {
        for (const auto& [hash, other_hash] : matched.left_over) left_over.push_back({other_hash, hash});
      }
    }
    return left_over;
  }

  std::vector<RefHash> HashesOf(const engine::DaySide& records) override {
    std::vector<RefHash> hashes;
    memory_.ForEachOf(records, [&](const StoredRecord& r) { hashes.push_back(r.hash); });
    return hashes;
  }

  std::vector<engine::DatedMark> DecidedWithin(DateRange dates) override {
    const Tables& tables = memory_.tables();
    std::map<int64_t, engine::DifferenceChain> chains;
    for (const auto& [id, difference] : tables.differences) chains[difference.group_id].Append(difference);
    std::vector<engine::DatedMark> fingerprints;
    for (const auto& [group_id, chain] : chains) {
      const Difference& d = chain.latest.value();
      const bool lapsed = tables.match_of.contains(d.id) && tables.matches[tables.match_of.at(d.id)].lapsed_at;
      if ((d.closed_by_person || d.decided_as) && !lapsed && dates.Contains(d.finding.date))
        fingerprints.push_back({d.finding.fingerprint, d.finding.date});
    }
    return fingerprints;
  }

  std::vector<engine::DatedMark> RepairedWithin(DateRange dates) override {
    std::vector<engine::DatedMark> claims;
    for (const engine::Repair& repair : memory_.tables().repairs) {
      if (dates.Contains(repair.date)) claims.push_back({repair.claim, repair.date});
    }
    return claims;
  }

  std::vector<engine::BrokenRecord> BrokenRecords() override {
    std::vector<engine::BrokenRecord> records;
    for (const auto& [id, match] : memory_.tables().rule_matches) {
      if (match.role_of_first.state != engine::RuleMatchState::kBroken) continue;
      for (const StoredRecord& r : match.records)
        records.push_back({id, ClaimOf(View(r.record)), r.record.side, r.record.date, &r == &match.records.front()});
    }
    return records;
  }

  std::vector<ReconDate> TakeDueDays() override { return std::exchange(memory_.tables().days_due_for_rules, {}); }

  std::vector<engine::ConfirmedPayout> ConfirmedPayouts() override { return {}; }

  std::vector<engine::StoredRuleMatch> MatchesWithin(DateRange dates) override {
    std::vector<engine::StoredRuleMatch> matches;
    for (const auto& [id, match] : memory_.tables().rule_matches) {
      if (match.role_of_first.state == engine::RuleMatchState::kApplied && match.stored.dates.Overlaps(dates))
        matches.push_back(match.stored);
    }
    return matches;
  }

  std::vector<engine::RuleMatchedRecord> RecordsOf(std::span<const int64_t> match_ids) override {
    std::vector<engine::RuleMatchedRecord> records;
    for (const int64_t id : match_ids) {
      for (const StoredRecord& r : memory_.tables().rule_matches.at(id).records)
        records.push_back({id, {r.hash, r.record.date}, IdentityOf(View(r.record))});
    }
    return records;
  }

  std::vector<std::pair<uint64_t, engine::RuleRole>> RolesUnder(engine::Hashes hashes) override {
    std::vector<std::pair<uint64_t, engine::RuleRole>> roles;
    for (const auto& [id, match] : memory_.tables().rule_matches) {
      for (const StoredRecord& r : match.records) {
        if (!Has(hashes, r.hash)) continue;
        roles.emplace_back(IdentityOf(View(r.record)), match.role_of_first);
        if (&r != &match.records.front()) roles.back().second.finding.reset();
      }
    }
    return roles;
  }

  void Remove(std::span<const int64_t> match_ids) override {
    for (const int64_t id : match_ids) memory_.Call().rule_matches.erase(id);
  }

  void Add(std::span<const engine::NewRuleMatch> matches) override {
    for (const engine::NewRuleMatch& m : matches) {
      memory_.Call().rule_matches[m.id] = {
          {m.id, m.identity, m.digest, m.dates},
          {engine::RuleMatchState::kApplied, std::string(m.rule), m.verdict.outcome, m.verdict.finding},
          Pluck(m.records, [this](const RecordView& r) { return memory_.ToStore(r); })};
    }
  }

 private:
  Memory& memory_;
};

}  // namespace

std::unique_ptr<engine::RuleStore> OpenRuleStore(Memory& memory) { return std::make_unique<MemoryRuleStore>(memory); }

}  // namespace reckon::simulation
