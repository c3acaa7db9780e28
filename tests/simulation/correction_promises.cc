#include "tests/simulation/correction_promises.h"

#include <fmt/core.h>

#include "domain/errors.h"
#include "domain/settled_rows.h"
#include "tests/simulation/memory/stores.h"

namespace reckon::simulation {
namespace {

std::string Describe(const engine::RecordHistories& histories, const std::function<uint32_t(uint32_t)>& import_of) {
  std::string text;
  for (const auto& [id, history] : histories) {
    for (size_t i = 0; i < history.versions.size(); ++i) {
      const StoredVersion& v = history.versions[i];
      const engine::VersionPlace& place = history.places[i];
      const std::string content =
          v.deleted ? "deleted" : fmt::format("{:x} on {} under {:x}", v.content, FormatDate(v.date), place.hash);
      text += fmt::format("  {} v{} {}{}, from {}, ended by {}, restored by {}\n", id, v.version.value_or(0), content,
                          v.was_current ? ", became current" : "", import_of(place.file_id),
                          import_of(place.withdrawn_by), import_of(place.restored_by));
    }
  }
  return text;
}

// Null if there is none.
const Difference* Find(const Observed& seen, int64_t id) {
  const auto found = std::ranges::find(seen.differences, id, &Difference::id);
  return found != seen.differences.end() ? &*found : nullptr;
}

}  // namespace

bool CheckVersions(const engine::RecordHistories& stored, const Model& model, const MatchRules& rules) {
  Crashes never;
  const auto fresh = OpenUnguardedDeployment(rules, never);
  std::map<uint32_t, uint32_t> imports{{0, 0}};
  for (const Input& input : model.inputs()) {
    const auto* records = std::get_if<RecordsInput>(&input.content);
    if (records == nullptr) continue;
    const Settings& settings = model.settings();
    engine::Delivery delivery = records->delivery;
    // What was accepted once overrules the files before it, where a fresh deployment would turn it away.
    delivery.on_conflict = [](const RecordView& record, const std::string& cause) {
      if (IsShared(record.payment_id)) throw InputRefused(cause);
    };
    try {
      const engine::ImportResult result = fresh->Import(
          delivery, records->is_file() ? settings.ReadFile(records->entries) : settings.ReadEvents(records->entries));
      if (result.import_id) imports.emplace(*result.import_id, input.import_id);
    } catch (const InputRefused&) {
      return false;
    }
  }
  const std::string found = Describe(stored, std::identity());
  const std::string expected = Describe(fresh->Versions(), [&](uint32_t id) { return imports.at(id); });
  if (found != expected)
    throw BrokenPromise(fmt::format("the stored versions are\n{}and should be\n{}", found, expected));
  return true;
}

void CheckMistakesAreVoid(const Observed& before, const Observed& after, const Mistake& mistake) {
  for (const Difference& was : before.differences) {
    const Difference& now = *Find(after, was.id);
    if (mistake.older_differences.contains(was.id)) continue;
    const bool repaired = std::ranges::any_of(after.repairs, [&](const engine::Repair& r) {
      return r.diff_id == was.id && r.state != engine::RepairState::kRefused;
    });
    if (repaired && now.status == DiffStatus::kVoid) Fail("a difference that was repaired is void", was.finding);
    const bool shows_its_record = was.finding.internal && was.finding.internal->file_id == mistake.import_id;
    const bool was_the_statements_own = mistake.of_records && was.status == DiffStatus::kFixed &&
                                        !was.closed_by_person && was.finding.type == DiffType::kDuplicateRecord &&
                                        SettledRowsOf(was.finding).size() > 1;
    if (was_the_statements_own && !repaired) {
      if (now.status == DiffStatus::kVoid && !was.predecessor_id)
        Fail("a duplicate that the statement alone caused is void", was.finding);
      continue;
    }
    if (now.status != DiffStatus::kFixed || now.closed_by_person || !(IsOpen(was.status) || shows_its_record)) continue;
    if (!repaired) Fail("what only the mistake caused is not void", was.finding);
    if (mistake.of_records) Fail("a repair that only the mistake called for is not flagged", was.finding);
  }
}

void CheckOlderAreNotVoid(const Observed& after, const std::set<int64_t>& older) {
  for (const Difference& d : after.differences) {
    if (d.status == DiffStatus::kVoid && older.contains(d.id))
      Fail("what is older than the mistake is void", d.finding);
  }
}

void HeldDifferences::Add(const Observed& before, const Observed& after) {
  for (const Difference& d : after.differences) {
    const Difference* was = Find(before, d.id);
    const bool is_news = was == nullptr || !IsOpen(was->status) || was->finding.fingerprint != d.finding.fingerprint;
    if (IsOpen(d.status) && is_news) findings_[d.id] = d.finding;
  }
}

void HeldDifferences::DropChanged(const Observed& seen) {
  std::erase_if(findings_, [&](const auto& held) {
    const Difference* d = Find(seen, held.first);
    return !IsOpen(d->status) || d->finding.fingerprint != held.second.fingerprint ||
           IsLive(d->finding) != IsLive(held.second);
  });
}

void HeldDifferences::CheckRequest(const Difference& difference) const {
  if (difference.status != DiffStatus::kManualRepairing && findings_.contains(difference.id))
    Fail("an undo or a rebuild led to an automatic repair", difference.finding);
}

}  // namespace reckon::simulation
