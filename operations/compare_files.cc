#include "operations/compare_files.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "adapters/files/local_file.h"
#include "adapters/intake/read_files.h"
#include "adapters/spool/record_sorter.h"
#include "domain/first_level.h"
#include "domain/flow_versions.h"
#include "domain/record_set.h"

namespace reckon::operations {
namespace {

// Gives a sorter's records in sets of some thousands, never parting those under one sort key.
void InWholeKeys(RecordSorter& sorter, const std::function<void(std::span<const RecordView>)>& visit) {
  constexpr size_t kSetSize = 4096;
  RecordSet set;
  std::string last_key;
  sorter.ForEach([&](std::string_view key, const RecordView& record, uint64_t) {
    if (set.size() >= kSetSize && key != last_key) {
      visit(set.records());
      set.Clear();
    }
    last_key = key;
    set.Add(record);
  });
  visit(set.records());
}

// All records count as one day's, so the two files may span any time.
class Comparison {
 public:
  explicit Comparison(const ChannelConfig& config)
      : config_(config), keys_(config.channel.rules.keys), by_hash_(std::filesystem::temp_directory_path()) {}

  std::vector<Finding> Run(const std::filesystem::path& statement, const std::filesystem::path& internal) {
    auto reading_statement = std::async(std::launch::async, [&] {
      const auto result = ReadStatement(*OpenLocalFile(statement), statement.filename(), config_.format,
                                        config_.statement, [this](const RecordView& record) { Add(record); });
      RequireControlTotals(result);
      return result.covers;
    });
    RecordSorter by_id(std::filesystem::temp_directory_path());
    ReadFlows(*OpenLocalFile(internal), internal.filename(), config_.flows.options,
              [&](const RecordView& record) { by_id.Add(record.payment_id, record); });
    const KindSet covered = reading_statement.get();
    InWholeKeys(by_id, [&](auto records) { AddCurrentVersions(records, internal.filename()); });
    InWholeKeys(by_hash_, [this](auto records) { KeepWhatNeedsJudging(records); });
    return Judge(covered);
  }

 private:
  void Add(const RecordView& record) {
    const MatchKey key = KeyOf(record, keys_);
    const RefHash hash = HashReference(key.reference);
    if (key.keyless && !key.reference.empty()) keyless_.insert(hash);
    std::string order;
    AppendSortable(order, hash);
    by_hash_.Add(order, record);
  }

  void AddCurrentVersions(std::span<const RecordView> records, const std::string& file) {
    std::vector<FlowVersion> versions;
    for (size_t first = 0, end = 0; first < records.size(); first = end) {
      versions.clear();
      for (; end < records.size() && records[end].payment_id == records[first].payment_id; ++end) {
        versions.push_back(VersionOf(records[end], false));
      }
      const VersionPlan plan = PlanVersions({}, nullptr, versions);
      for (const auto& [index, cause] : plan.conflicts) {
        const RecordView& record = records[first + index];
        throw InputRefused(fmt::format("{}: line {}: payment_id {} {}", file, record.line, record.payment_id, cause));
      }
      Add(records[first + *plan.current]);
    }
  }

  void KeepWhatNeedsJudging(std::span<const RecordView> records) {
    const auto may_join = [this](const RecordView* record) {
      return !keyless_.empty() && keyless_.contains(HashReference(OtherReference(*record, keys_)));
    };
    ForEachKey(records, keys_, [&](Members slice) {
      if (JudgeAtFirstLevel(slice, config_.channel.rules).outcome != Outcome::kLeftOver &&
          std::ranges::none_of(slice, may_join))
        return;
      for (const RecordView* record : slice) left_over_.Add(*record);
    });
  }

  std::vector<Finding> Judge(KindSet covered) const {
    const MatchRules& rules = config_.channel.rules;
    std::vector<Finding> findings;
    for (const Group& group : JudgeGroups(left_over_.records(), rules, {.statements = {{ReconDate(), covered}}})) {
      const RecordView& lead = group.verdict.lead();
      // Nothing more will come, but a payments-only bill still says nothing about refunds.
      const bool one_sided =
          group.Is(Outcome::kSuspended) && (lead.side == Side::kChannel || covered[static_cast<size_t>(lead.kind)]);
      if (!one_sided && !group.Is(Outcome::kDifference)) continue;
      findings.push_back(FindingOf(group));
      findings.back().date = DateOf(lead.occurred_at, rules.zone);
    }
    std::ranges::sort(findings, {}, [](const Finding& f) {
      return std::tuple(RiskOf(f.type), f.type, f.Either(&Record::merchant_ref), f.Either(&Record::channel_ref));
    });
    return findings;
  }

  const ChannelConfig& config_;
  const KeyRules& keys_;
  RecordSorter by_hash_;
  absl::flat_hash_set<RefHash> keyless_;
  RecordSet left_over_;
};

}  // namespace

std::vector<Finding> CompareFiles(const std::filesystem::path& statement, const std::filesystem::path& internal,
                                  const ChannelConfig& config) {
  return Comparison(config).Run(statement, internal);
}

}  // namespace reckon::operations
