#include "operations/compare_files.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <future>

#include "adapters/files/local_file.h"
#include "domain/record_versions.h"
#include "engine/file_matcher.h"
#include "engine/line_items.h"
#include "intake/read_files.h"
#include "spool/bucketed_records.h"
#include "spool/record_sorter.h"
#include "spool/repeats.h"

namespace reckon::operations {
namespace {

namespace fs = std::filesystem;

// For each file. It is more than a worker takes, which may be reading several statements at once.
constexpr size_t kBudgetBytes = size_t{384} << 20;

// The records of one file.
struct KeyedRecords {
  void Add(const RecordView& record) { records.Add(keyless.Note(record, keys), record); }

  const KeyRules& keys;
  BucketedRecords records{fs::temp_directory_path(), kBudgetBytes};
  engine::FileMatcher::Keyless keyless;
};

// All records count as one day's, so the two files may span any time.
class Comparison {
 public:
  explicit Comparison(const ChannelConfig& config)
      : config_(config), keys_(config.channel.rules.keys), billed_{keys_}, booked_{keys_} {}

  std::vector<Finding> Run(const fs::path& statement, const fs::path& internal) {
    auto reading_statement = std::async(std::launch::async, [&] {
      const auto result = ReadStatement(*OpenLocalFile(statement), statement.filename(), config_.format,
                                        config_.statement, [this](const RecordView& record) { billed_.Add(record); });
      RequireControlTotals(result);
      return result.covers;
    });
    ReadOurs(internal);
    const KindSet covered = reading_statement.get();
    matcher_.Add(std::move(billed_.keyless));
    matcher_.Add(std::move(booked_.keyless));
    const BucketedRecords& ours = current_ ? *current_ : booked_.records;
    ForEachBucketInParallel({&billed_.records, &ours}, [this](BucketReader& reader, int bucket) {
      reader.Read(bucket, [this](auto hashes, auto records) { matcher_.MatchAtFirstLevel(hashes, records); });
    });
    return Judge(covered);
  }

 private:
  // Most files hold one version of each record, so only the ids that repeat are sorted.
  void ReadOurs(const fs::path& file) {
    Repeats ids(fs::temp_directory_path());
    uint32_t member = 0;
    uint32_t last_line = 0;
    ReadFlows(*OpenLocalFile(file), file.filename(), config_.flows.options, [&](const RecordView& record) {
      // Each member of an archive counts its lines from the start.
      if (std::exchange(last_line, record.line) > record.line) ++member;
      ids.Add(record.payment_id);
      if (member == 0) return booked_.Add(record);
      RecordView later = record;
      later.file_id = member;
      booked_.Add(later);
    });
    if (ids.Find()) KeepCurrentVersions(ids, file.filename());
  }

  void KeepCurrentVersions(const Repeats& ids, const std::string& file) {
    current_.emplace(fs::temp_directory_path());
    RecordSorter by_id(fs::temp_directory_path());
    BucketReader reader({&booked_.records});
    for (int bucket = 0; bucket < kBucketCount; ++bucket) {
      reader.ReadEach(bucket, [&](RefHash hash, const RecordView& record) {
        if (ids.MayRepeat(record.payment_id)) return by_id.Add(record.payment_id, record);
        current_->Add(hash, record);
      });
    }
    std::vector<Record> versions;
    by_id.ForEach([&](std::string_view id, const RecordView& record, uint64_t) {
      if (!versions.empty() && versions.front().payment_id != id) KeepCurrent(std::exchange(versions, {}), file);
      versions.push_back(Own(record));
    });
    KeepCurrent(std::move(versions), file);
  }

  void KeepCurrent(std::vector<Record> records, const std::string& file) {
    std::ranges::sort(records, {}, [](const Record& r) { return std::pair(r.file_id, r.line); });
    std::vector<RecordVersion> versions;
    versions.reserve(records.size());
    for (const Record& record : records) versions.push_back(VersionOf(View(record), false));
    const VersionPlan plan = PlanVersions({}, std::nullopt, versions);
    for (const auto& [index, cause] : plan.conflicts) {
      const Record& record = records[index];
      throw InputRefused(fmt::format("{}: line {}: payment_id {} {}", file, record.line, record.payment_id, cause));
    }
    for (const size_t index : plan.stale) {
      const Record& record = records[index];
      spdlog::warn("{}: line {}: left out {} as {}, because an earlier line has it paid", file, record.line,
                   KeyOf(View(record), keys_).reference, Name(record.status));
    }
    engine::LineItemFinder line_items;
    for (const Record& record : records) {
      if (const auto doubt = line_items.Check(View(record)))
        throw InputRefused(
            fmt::format("{}: {}. If the later row corrects the earlier, remove the earlier", file, *doubt));
    }
    const RecordView current = View(records[*plan.current]);
    current_->Add(HashOf(current, keys_), current);
  }

  std::vector<Finding> Judge(KindSet covered) const {
    const MatchRules& rules = config_.channel.rules;
    std::vector<Finding> findings;
    for (const Group& group : matcher_.JudgeWhatIsLeft({.statements = {{ReconDate(), covered}}})) {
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
  KeyedRecords billed_;
  KeyedRecords booked_;
  // Stands for `booked_` if that holds outdated versions.
  std::optional<BucketedRecords> current_;
  engine::FileMatcher matcher_{config_.channel.rules};
};

}  // namespace

std::vector<Finding> CompareFiles(const fs::path& statement, const fs::path& internal, const ChannelConfig& config) {
  return Comparison(config).Run(statement, internal);
}

}  // namespace reckon::operations
