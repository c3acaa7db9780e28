#pragma once

#include <functional>
#include <string>
#include <vector>

#include "adapters/proof/parts.h"
#include "adapters/store/differences.h"
#include "adapters/store/payouts.h"
#include "adapters/store/repairs.h"

// How each part of a proof bundle is written; docs/closing.md describes them. Readers throw InputRefused, naming the
// part.
namespace reckon::proof {

// Raised whenever an older reckon would misread a bundle.
inline constexpr int kFormatVersion = 1;

inline constexpr const char* kManifestPart = "manifest.json";
inline constexpr const char* kSignaturePart = "manifest.sig";
inline constexpr const char* kSignerPart = "signer.pem";
inline constexpr const char* kSettingsPart = "settings.toml";
inline constexpr const char* kSourcesPart = "sources.json";
// Only beside an encrypted statement.
inline constexpr const char* kStatementRecordsPart = "statement.jsonl";
inline constexpr const char* kInternalPart = "internal.jsonl";
inline constexpr const char* kNeighboursPart = "neighbours.jsonl";
inline constexpr const char* kOutcomesPart = "outcomes.json";
inline constexpr const char* kDecisionsPart = "decisions.jsonl";
inline constexpr const char* kPayoutsPart = "payouts.jsonl";

struct Manifest {
  std::string channel;
  ReconDate date;
  int close_no = 0;
  std::string batch_no;
  std::string closed_by;
  std::string closed_at;
  std::string reason;
  int algorithm_version = 0;
  int parser_version = 0;
  int64_t feed_position = 0;
  // Of every part but the manifest and its signature. The paths are not used.
  std::map<std::string, Parts::Part> parts;
};

std::string Encode(const Manifest& manifest);
Manifest ReadManifest(const Parts& parts);

struct BundledFile {
  // As the records name it.
  uint32_t id = 0;
  Side side = Side::kChannel;
  std::string name;
  std::string part;
};

struct Sources {
  std::vector<BundledFile> files;
  Completeness completeness;
};

std::string Encode(const Sources& sources);
Sources ReadSources(const Parts& parts);

std::string Encode(const Totals& outcomes);
Totals ReadOutcomes(const Parts& parts);

std::string RecordLine(const RecordView& record);
void ForEachRecord(const Parts& parts, const std::string& name, const std::function<void(const RecordView&)>& visit);

std::string PayoutLine(const store::StoredPayout& payout);

std::string DecisionLine(const Difference& difference, const std::vector<store::AuditEntry>& history,
                         const std::vector<store::Repair>& repairs);
// With their findings, ids and statuses, and whether a person closed them.
void ForEachDifference(const Parts& parts, const std::function<void(const Difference&)>& visit);

}  // namespace reckon::proof
