#pragma once

#include <map>

#include "domain/subject_finding.h"
#include "engine/judgements.h"

// Differences about something other than a group of records: a payout, a bank statement, a wallet.
namespace reckon::engine {

struct StoredSubject : DifferenceChain {
  int64_t group_id = 0;
};

using Subjects = std::map<std::string, StoredSubject>;

// To be applied in the order of its members.
struct SubjectChanges {
  // With their group ids.
  std::vector<std::pair<std::string, int64_t>> new_subjects;
  Judgements judgements;
  // No repair suits such a difference, so each new one takes this second step at once.
  std::vector<DiffChange> to_people;
  int64_t subjects_judged = 0;
};

// What makes `findings`, whose subjects must differ, all that is wrong with these subjects and any new ones.
SubjectChanges DecideSubjectChanges(Subjects subjects, const std::vector<SubjectFinding>& findings,
                                    std::string_view cause, const Correction* correction, IdSource& ids);

}  // namespace reckon::engine
