#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <set>

#include "adapters/config/close_settings.h"
#include "adapters/files/local_file.h"
#include "adapters/intake/read_files.h"
#include "adapters/proof/bundle.h"
#include "adapters/spool/bucketed_records.h"
#include "domain/first_level.h"
#include "domain/record_set.h"

namespace reckon::proof {
namespace {

[[noreturn]] void Refuse(std::string_view part, std::string_view cause) {
  throw InputRefused(fmt::format("{}: {}", part, cause));
}

ChannelConfig SettingsOf(const Parts& parts, const Manifest& manifest) {
  ChannelConfig config;
  try {
    config = LoadMatchingSettings(parts.Get(kSettingsPart).path);
  } catch (const UsageError& error) {
    Refuse(kSettingsPart, error.what());
  }
  config.statement.options.date = manifest.date;
  return config;
}

std::string Describe(const Finding& finding) {
  const auto reference = finding.Either(&Record::merchant_ref);
  return fmt::format("the {} of {}", Name(finding.type),
                     reference.empty() ? finding.Either(&Record::channel_ref) : reference);
}

// Both levels of a run, on the bundle's parts instead of stored rows.
class Rematcher {
 public:
  Rematcher(const Parts& parts, const Manifest& manifest)
      : parts_(parts),
        date_(manifest.date),
        config_(SettingsOf(parts, manifest)),
        rules_(config_.channel.rules),
        sources_(ReadSources(parts)),
        by_hash_(parts.scratch()) {}

  Rematched Run() {
    result_.statement_parsed = !parts_.all().contains(kStatementRecordsPart);
    result_.statement_parsed ? ParseStatement() : ReadRecords(kStatementRecordsPart, Side::kChannel);
    ReadRecords(kInternalPart, Side::kInternal);
    ForEachRecord(parts_, kNeighboursPart, [this](const RecordView& record) {
      if (record.date == date_) Refuse(kNeighboursPart, "a record is of the day itself");
      neighbours_.insert(Note(record));
      to_judge_.Add(record);
    });
    BucketReader reader({&by_hash_});
    for (int bucket = 0; bucket < kBucketCount; ++bucket) {
      reader.Read(bucket, [this](auto /*hashes*/, auto records) { MatchAtFirstLevel(records); });
    }
    MatchAtSecondLevel();
    CompareOutcomes();
    CompareDecisions();
    return result_;
  }

 private:
  RefHash Note(const RecordView& record) {
    const MatchKey key = KeyOf(record, rules_.keys);
    const RefHash hash = HashReference(key.reference);
    if (key.keyless && !key.reference.empty()) keyless_.insert(hash);
    return hash;
  }

  void AddOfTheDay(const RecordView& record) {
    by_hash_.Add(Note(record), record);
    read_[{record.side, record.currency}] += TallyOf(record);
  }

  void ReadRecords(const char* part, Side side) {
    ForEachRecord(parts_, part, [&](const RecordView& record) {
      if (record.side != side || record.date != date_) Refuse(part, "a record is of another side or day");
      AddOfTheDay(record);
    });
  }

  void ParseStatement() {
    std::optional<KindSet> covers;
    for (const BundledFile& file : sources_.files) {
      if (file.side != Side::kChannel) continue;
      const auto result = ReadStatement(*OpenLocalFile(parts_.Get(file.part).path), file.name, config_.format,
                                        config_.statement, [&](RecordView record) {
                                          parts_.KeepGoing();
                                          record.date = date_;
                                          record.file_id = file.id;
                                          AddOfTheDay(record);
                                        });
      RequireControlTotals(result);
      covers = covers.value_or(KindSet()) | result.covers;
    }
    sources_.completeness.statements[date_] = covers.value_or(kAllKinds);
  }

  // A pair that is clean within the day is judged again if a record of another day, or one without a key, may join it.
  void MatchAtFirstLevel(std::span<const RecordView> records) {
    parts_.KeepGoing();
    const FirstLevelResult first = MatchFirstLevel(records, rules_);
    for (const auto& [key, tally] : first.totals) result_.outcomes[key] += tally;
    absl::flat_hash_set<RefHash> open;
    for (const RecordView* record : first.left_over) open.insert(HashOf(*record, rules_.keys));
    for (const RecordView& record : records) {
      if (keyless_.contains(HashReference(OtherReference(record, rules_.keys))))
        open.insert(HashOf(record, rules_.keys));
    }
    for (const RecordView& record : records) {
      const RefHash hash = HashOf(record, rules_.keys);
      if (open.contains(hash) || neighbours_.contains(hash)) to_judge_.Add(record);
    }
  }

  void MatchAtSecondLevel() {
    for (const Group& group : JudgeGroups(to_judge_.records(), rules_, sources_.completeness)) {
      for (const auto& [move, tally] : group.moves) {
        if (move.date != date_) continue;
        result_.outcomes[{move.side, move.currency, move.from}] += -tally;
        result_.outcomes[{move.side, move.currency, move.to}] += tally;
      }
      const auto of_the_day = [this](const RecordView* record) { return record->date == date_; };
      if (group.Is(Outcome::kDifference) && std::ranges::any_of(group.members, of_the_day)) {
        Finding finding = FindingOf(group);
        found_.emplace(finding.fingerprint, Found{Describe(finding), ReferencesOf(finding)});
      }
    }
    std::erase_if(result_.outcomes, [](const auto& entry) { return entry.second == Tally{}; });
  }

  void CompareOutcomes() const {
    const Totals stated = ReadOutcomes(parts_);
    std::vector<std::string> faults = FindConservationFaults(read_, stated);
    Totals both = stated;
    both.insert(result_.outcomes.begin(), result_.outcomes.end());
    for (const auto& entry : both) {
      const TotalKey& key = entry.first;
      const auto in = [&](const Totals& totals) { return totals.contains(key) ? totals.at(key) : Tally{}; };
      const Tally said = in(stated);
      const Tally found = in(result_.outcomes);
      if (said == found) continue;
      faults.push_back(fmt::format("it has {} {} records of {} as {}, but matching gives {} of {}", said.count,
                                   Name(key.side), FormatMoney(said.amount_minor, key.currency), Name(key.outcome),
                                   found.count, FormatMoney(found.amount_minor, key.currency)));
    }
    if (!faults.empty()) Refuse(kOutcomesPart, absl::StrJoin(faults, "; "));
  }

  // What matching finds must be open, or closed by a person who saw these very records. And the reverse.
  void CompareDecisions() {
    std::set<uint64_t> known;
    std::set<std::string> without_evidence;
    ForEachDifference(parts_, [&](const Difference& difference) {
      const Finding& finding = difference.finding;
      const bool open = IsOpen(difference.status);
      const bool stands = open || difference.closed_by_person;
      if (stands) known.insert(finding.fingerprint);
      // This type takes the place of whatever its group shows.
      const bool replaces = finding.type == DiffType::kRepairEvidenceGone;
      if (stands && replaces) without_evidence.insert(ReferencesOf(finding));
      if (finding.date != date_) return;
      ++result_.differences;
      if (!open) return;
      ++result_.open_differences;
      if (RiskOf(finding.type) == Risk::kP0) Refuse(kDecisionsPart, Describe(finding) + " is an open P0");
      if (finding.run_type == RunType::kMatching && !found_.contains(finding.fingerprint)) {
        Refuse(kDecisionsPart, "matching does not find " + Describe(finding));
      }
    });
    for (const auto& [fingerprint, found] : found_) {
      if (known.contains(fingerprint) || without_evidence.contains(found.references)) continue;
      Refuse(kDecisionsPart, fmt::format("matching finds {}, which is neither open nor decided", found.description));
    }
  }

  static std::string ReferencesOf(const Finding& finding) {
    return fmt::format("{}\n{}", finding.Either(&Record::merchant_ref), finding.Either(&Record::channel_ref));
  }

  struct Found {
    std::string description;
    std::string references;
  };

  const Parts& parts_;
  const ReconDate date_;
  const ChannelConfig config_;
  const MatchRules& rules_;
  Sources sources_;
  BucketedRecords by_hash_;
  ReadTotals read_;
  absl::flat_hash_set<RefHash> keyless_;
  absl::flat_hash_set<RefHash> neighbours_;
  RecordSet to_judge_;
  std::map<uint64_t, Found> found_;
  Rematched result_;
};

}  // namespace

Rematched Rematch(const Parts& parts, const Manifest& manifest) {
  try {
    return Rematcher(parts, manifest).Run();
  } catch (const InputRefused& refusal) {
    // Another version often gives the same result, so it is tried first.
    const int parser_version = SettingsOf(parts, manifest).format->parser_version;
    if (manifest.algorithm_version == kAlgorithmVersion && manifest.parser_version == parser_version) throw;
    throw InputRefused(fmt::format(
        "{} (the bundle was made with algorithm {} and parser {}, and this reckon has {} and {}; use a release that "
        "has those)",
        refusal.what(), manifest.algorithm_version, manifest.parser_version, kAlgorithmVersion, parser_version));
  }
}

}  // namespace reckon::proof
