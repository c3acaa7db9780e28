#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "domain/record.h"

// Which version of one of the merchant's records is current. docs/merchant-records.md has the rules in words.
namespace reckon {

// What decides between two versions of one payment_id.
struct RecordVersion {
  std::optional<int64_t> version;
  Kind kind = Kind::kPayment;
  bool settled = false;
  // INIT or PROCESSING.
  bool unfinished = false;
  bool deleted = false;
  uint64_t content = 0;
  ReconDate date;

  bool SaysTheSameAs(const RecordVersion& other) const { return content == other.content && version == other.version; }
};

// Covers everything that the merchant said, and not where it was read.
uint64_t ContentHash(const RecordView& record);

inline RecordVersion VersionOf(const RecordView& record, bool deleted) {
  const bool unfinished = record.status == Status::kInit || record.status == Status::kProcessing;
  return {record.version, record.kind, record.settled(), unfinished, deleted, deleted ? 0 : ContentHash(record),
          record.date};
}

// Only an export is complete for its days, so only an export takes back what it said before.
enum class RecordSource : uint8_t { kLiveFeed, kPartialFile, kExport };

struct CoveredDays {
  ReconDate first;
  ReconDate last;

  bool Contains(ReconDate date) const { return first <= date && date <= last; }
  // An export cut by the time of the order has some payments of the day after. It holds those for its nearest day.
  ReconDate DayThatHolds(ReconDate date) const { return std::clamp(date, first, last); }
  Span In(absl::TimeZone zone) const { return {SpanOf(first, zone).begin, SpanOf(last, zone).end}; }
  bool operator==(const CoveredDays&) const = default;
};

// One source's word that a record had this version.
struct StoredVersion : RecordVersion {
  RecordSource source = RecordSource::kPartialFile;
  // From an export: the covered day for which it holds the record.
  ReconDate held_for;
  bool in_force = true;
  bool was_current = false;
  // Compared with the delivery that arrives.
  bool same_source = false;
  bool same_file = false;
};

// The delivery that brings new versions.
struct VersionArrival {
  RecordSource source = RecordSource::kPartialFile;
  // Of an export.
  CoveredDays covers;
  // A person's word that it is right, whatever other files said.
  bool replace = false;
};

// Two versions that cannot both be true. `index` is that of the incoming one.
struct VersionConflict {
  size_t index;
  const char* cause;
};

struct VersionPlan {
  // By index among the incoming: those to store, in order, but with the one that becomes current last.
  std::vector<size_t> keep;
  std::optional<size_t> current;
  // Known versions that this source did not hold yet, or ends on. In order.
  std::vector<size_t> restated;
  // The delivery's last word on the record, or a step back within it, that does not count.
  std::vector<size_t> stale;
  // These are neither kept nor made current.
  std::vector<VersionConflict> conflicts;

  // By index among the stored: those that are no longer in force, and the one that becomes current again.
  std::vector<size_t> ended;
  std::optional<size_t> fall_back_to;
  // No source holds the record any more.
  bool withdrawn = false;
};

// Decides what a delivery changes about one payment_id. `stored` is oldest first, and `current` is an index into it.
// `incoming` is empty for a record that an export lacks.
VersionPlan PlanVersions(std::span<const StoredVersion> stored, std::optional<size_t> current,
                         std::span<const RecordVersion> incoming, const VersionArrival& arrival = {});

}  // namespace reckon
