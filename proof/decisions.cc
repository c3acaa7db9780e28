#include "proof/decisions.h"

#include <fmt/core.h>

#include <set>

namespace reckon::proof {
namespace {

std::string Describe(const Finding& finding) {
  const auto reference = finding.Either(&Record::merchant_ref);
  return fmt::format("the {} of {}", Name(finding.type),
                     reference.empty() ? finding.Either(&Record::channel_ref) : reference);
}

std::string ReferencesOf(const Finding& finding) {
  return fmt::format("{}\n{}", finding.Either(&Record::merchant_ref), finding.Either(&Record::channel_ref));
}

// Days of earlier formats were closed when only the field that names a difference counted as at risk.
OpenMoney MoneyAsClosed(const Finding& finding, const Manifest& manifest) {
  if (manifest.format_version >= 4) return OpenMoney::Of(finding);
  Finding by_type = finding;
  by_type.differing.reset();
  return OpenMoney::Of(by_type);
}

// An open difference's money is taken from the records where that is possible, and else from its own evidence.
OpenMoney MoneyOfOpen(const Finding& stated, const Manifest& manifest, const FoundDifferences* found) {
  if (found == nullptr || stated.run_type != RunType::kMatching) return MoneyAsClosed(stated, manifest);
  const auto same = found->find(stated.fingerprint);
  if (same == found->end()) Refuse(kDecisionsPart, "matching does not find " + Describe(stated));
  return same->second.money;
}

}  // namespace

Found::Found(const Finding& finding, const Manifest& manifest)
    : description(Describe(finding)), references(ReferencesOf(finding)), money(MoneyAsClosed(finding, manifest)) {}

// What matching finds must be open, or closed by a person who saw these very records. And the reverse.
void CheckDecisions(const Parts& parts, const Manifest& manifest, const FoundDifferences* found, Rematched& result) {
  const auto accepted = manifest.acceptance ? ReadAccepted(parts) : std::set<store::SeenDifference>();
  std::set<uint64_t> known;
  std::set<std::string> without_evidence;
  ForEachDifference(parts, kDecisionsPart, [&](const Difference& difference) {
    const Finding& finding = difference.finding;
    const bool open = IsOpen(difference.status);
    const bool stands = open || difference.closed_by_person;
    if (stands) known.insert(finding.fingerprint);
    // This type takes the place of whatever its group shows.
    const bool replaces = finding.type == DiffType::kRepairEvidenceGone;
    if (stands && replaces) without_evidence.insert(ReferencesOf(finding));
    if (finding.date != manifest.date) return;
    ++result.differences;
    if (difference.status == DiffStatus::kVoid) ++result.void_differences;
    if (!open) return;
    if (RiskOf(finding.type) == Risk::kP0) Refuse(kDecisionsPart, Describe(finding) + " is an open P0");
    result.open += MoneyOfOpen(finding, manifest, found);
    if (manifest.acceptance && !accepted.contains({difference.id, finding.fingerprint}))
      Refuse(kAcceptedPart, Describe(finding) + " is open, and not among those that were accepted");
  });

  if (manifest.acceptance && manifest.acceptance->approved_by == manifest.acceptance->requested_by)
    Refuse(kManifestPart, "the open differences were accepted by the person who asked for that");
  if (!manifest.acceptance && manifest.write_off_limit_minor && result.open.IsOver(*manifest.write_off_limit_minor)) {
    Refuse(kDecisionsPart, fmt::format("it has {}, which is over the write-off limit, and nobody accepted that",
                                       result.open.Describe()));
  }
  if (found == nullptr) return;
  for (const auto& [fingerprint, difference] : *found) {
    if (known.contains(fingerprint) || without_evidence.contains(difference.references)) continue;
    Refuse(kDecisionsPart, fmt::format("matching finds {}, which is neither open nor decided", difference.description));
  }
}

}  // namespace reckon::proof
