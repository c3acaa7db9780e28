#include "store/findings.h"

#include "engine/subject_changes.h"
#include "store/closes.h"
#include "store/judgements.h"
#include "store/repairs.h"
#include "store/sql/differences.h"

namespace reckon::store {
namespace {

engine::Subjects LockSubjects(Connection& db, const Channel& channel, std::string_view scope) {
  engine::Subjects subjects;
  std::map<int64_t, engine::StoredSubject*> by_group;
  db.Query({"SELECT subject, group_id FROM recon_subject WHERE channel_id = ? AND scope = ?", channel.id, scope},
           [&](mysql::Row& row) {
             engine::StoredSubject& subject = subjects[row.Next<std::string>()];
             row.Read(subject.group_id);
             by_group[subject.group_id] = &subject;
           });
  InSlices(Pluck(by_group, [](const auto& entry) { return entry.first; }), [&](auto ids) {
    LockDifferencesOfGroups(db, ids, [&](Difference&& difference) {
      engine::StoredSubject& subject = *by_group.at(difference.group_id);
      subject.Append(std::move(difference));
    });
    // A difference whose refund has gone out never becomes void.
    for (const engine::Repair& repair : RepairsOfGroups(db, ids)) {
      if (repair.state != engine::RepairState::kRefused)
        by_group.at(repair.group_id)->repaired.push_back(repair.diff_id);
    }
  });
  return subjects;
}

}  // namespace

engine::JudgementCounts StoreFindings(Connection& db, Pool& pool, const Channel& channel, std::string_view scope,
                                      const std::vector<SubjectFinding>& findings, std::string_view cause,
                                      const engine::Correction* correction) {
  engine::JudgementCounts counts;
  db.Transact([&] {
    LockChannel(db, channel);
    PooledIds ids(pool);
    const auto changes =
        engine::DecideSubjectChanges(LockSubjects(db, channel, scope), findings, cause, correction, ids);
    if (correction != nullptr) RequireNoneClosed(db, channel, changes.judgements.effects.days);
    mysql::RowInserter subjects(db, "INSERT INTO recon_subject");
    for (const auto& [subject, group_id] : changes.new_subjects) subjects.Add(channel.id, scope, subject, group_id);
    subjects.Flush();
    StoreJudgements(db, channel, changes.judgements);
    WriteChanges(db, channel, changes.to_people);
    counts = {.groups = changes.subjects_judged};
    counts.Add(changes.judgements);
  });
  return counts;
}

}  // namespace reckon::store
