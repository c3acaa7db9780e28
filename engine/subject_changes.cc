#include "engine/subject_changes.h"

#include "domain/invariant.h"

namespace reckon::engine {

SubjectChanges DecideSubjectChanges(Subjects subjects, const std::vector<SubjectFinding>& findings,
                                    std::string_view cause, const Correction* correction, IdSource& ids) {
  SubjectChanges changes{.judgements = {std::string(cause), correction}};
  std::map<std::string_view, const Finding*> by_subject;
  for (const auto& [subject, finding] : findings) {
    Invariant(by_subject.emplace(subject, &finding).second, "no two findings have the subject " + subject);
    if (!subjects.contains(subject)) changes.new_subjects.emplace_back(subject, 0);
  }
  std::ranges::sort(changes.new_subjects);
  ids.NumberNewOnes(IdSource::Sequence::kGroup, changes.new_subjects,
                    [](auto& entry) -> int64_t& { return entry.second; });
  for (const auto& [subject, group_id] : changes.new_subjects) subjects[subject].group_id = group_id;

  for (const auto& [subject, stored] : subjects) {
    std::optional<Finding> finding;
    if (const auto found = by_subject.find(subject); found != by_subject.end()) {
      finding = *found->second;
      finding->fingerprint = FingerprintOf(*finding);
    }
    changes.judgements.Add(stored.group_id, stored, finding ? &*finding : nullptr, /*suspended=*/false);
  }
  changes.judgements.Finish(ids);
  changes.subjects_judged = std::ssize(subjects);

  for (const DiffChange& step : changes.judgements.steps) {
    if (step.after.status != DiffStatus::kInit) continue;
    changes.to_people.push_back(Advance(step.after, DiffEvent::kSendToPeople, "only a person can settle this"));
  }
  return changes;
}

}  // namespace reckon::engine
