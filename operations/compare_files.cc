#include "operations/compare_files.h"

#include <absl/strings/match.h>
#include <fmt/core.h>
#include <malloc.h>
#include <spdlog/spdlog.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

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

// Nothing is stored under it, so it need not be the slower CRC of HashReference.
RefHash SortingHashOf(const MatchKey& key) {
  return static_cast<RefHash>(XXH3_64bits(key.reference.data(), key.reference.size()));
}

// The records of one file. Another thread fills the other, so the two share no line of the processor's cache.
struct alignas(128) KeyedRecords {
  explicit KeyedRecords(const KeyRules& rules) : keys(rules) {}

  [[gnu::flatten]] void Add(const RecordView& record) {
    const MatchKey key = KeyOf(record, keys);
    keyless.Note(key);
    records.Add(SortingHashOf(key), record);
  }

  const KeyRules& keys;
  BucketedRecords records{fs::temp_directory_path(), kBudgetBytes};
  engine::FileMatcher::Keyless keyless;
};

// All records count as one day's, so the two files may span any time.
class TwoFiles {
 public:
  explicit TwoFiles(const ChannelConfig& config)
      : config_(config),
        keys_(config.channel.rules.keys),
        billed_(std::make_unique<KeyedRecords>(keys_)),
        booked_(std::make_unique<KeyedRecords>(keys_)) {}
  TwoFiles(const TwoFiles&) = delete;
  TwoFiles& operator=(const TwoFiles&) = delete;
  // Giving back memory and scratch files takes a tenth of all the time, so two threads share it.
  ~TwoFiles() {
    const auto freeing = std::async(std::launch::async | std::launch::deferred, [this] { billed_.reset(); });
    booked_.reset();
    freeing.wait();
  }

  // Returns the kinds that the statement covers.
  KindSet Read(const fs::path& statement, const fs::path& internal) {
    auto reading_statement = std::async(std::launch::async, [&] {
      const auto result = ReadStatement(*OpenLocalFile(statement), statement.filename(), config_.format,
                                        config_.statement, [this](const RecordView& record) { billed_->Add(record); });
      RequireControlTotals(result);
      return result.covers;
    });
    try {
      ReadOurs(internal);
    } catch (const InputRefused& refusal) {
      const bool has_mapping = !config_.flows.options.mapping.row.columns.empty();
      if (has_mapping || !absl::StrContains(refusal.what(), ": no column ")) throw;
      throw InputRefused(
          fmt::format("{}. These are not Reckon's own columns, so the file needs a mapping: describe a channel in "
                      "reckon.toml, add what `reckon map FILE --channel NAME` proposes, and give `diff` --channel NAME",
                      refusal.what()));
    }
    return reading_statement.get();
  }

  void MatchAtFirstLevel(engine::FileMatcher& matcher, const engine::FileMatcher::SettledVisitor& settled) {
    matcher.Add(std::move(billed_->keyless));
    matcher.Add(std::move(booked_->keyless));
    const std::vector<const BucketedRecords*> sources = {&billed_->records, current_ ? &*current_ : &booked_->records};
    const auto match = [&](BucketReader& reader, int bucket) {
      reader.Read(
          bucket, [&](auto hashes, auto records) { matcher.MatchAtFirstLevel(hashes, records, nullptr, settled); },
          [&](const RecordView& record) { matcher.LeaveOver(record); });
    };
    if (!settled) return ForEachBucketInParallel(sources, match);
    // One thread, so that what is shown comes in the same order each time.
    BucketReader reader(sources);
    for (int bucket = 0; bucket < kBucketCount; ++bucket) match(reader, bucket);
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
      if (member == 0) return booked_->Add(record);
      RecordView later = record;
      later.file_id = member;
      booked_->Add(later);
    });
    if (ids.Find()) KeepCurrentVersions(ids, file.filename());
  }

  void KeepCurrentVersions(const Repeats& ids, const std::string& file) {
    current_.emplace(fs::temp_directory_path());
    RecordSorter by_id(fs::temp_directory_path());
    BucketReader reader({&booked_->records});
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
    current_->Add(SortingHashOf(KeyOf(current, keys_)), current);
  }

  const ChannelConfig& config_;
  const KeyRules& keys_;
  std::unique_ptr<KeyedRecords> billed_;
  std::unique_ptr<KeyedRecords> booked_;
  // Stands for `booked_` if that holds outdated versions.
  std::optional<BucketedRecords> current_;
};

}  // namespace

// Each step frees the records of the one before, since all may be left over.
std::unique_ptr<engine::FileResults> CompareFiles(const fs::path& statement, const fs::path& internal,
                                                  const ChannelConfig& config, const engine::ShowGroup& show) {
  const MatchRules& rules = config.channel.rules;
  auto files = std::make_unique<TwoFiles>(config);
  const KindSet covered = files->Read(statement, internal);
  auto results = std::make_unique<engine::FileResults>(rules, covered, show);
  auto matcher = std::make_unique<engine::FileMatcher>(rules);
  engine::FileMatcher::SettledVisitor settled;
  if (show) settled = [&](Members members, const Verdict& verdict) { results->ShowSettled(members, verdict); };
  files->MatchAtFirstLevel(*matcher, settled);
  files.reset();
  matcher->ForEachGroup({.statements = {{ReconDate(), covered}}}, [&](const Group& group) { results->Add(group); });
  matcher.reset();
  // The reading threads' memory is free now, and the rules cannot use it until it goes back to the system.
  malloc_trim(0);
  results->ApplyRules();
  return results;
}

}  // namespace reckon::operations
