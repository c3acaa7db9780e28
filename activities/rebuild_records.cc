#include <fmt/core.h>

#include <algorithm>

#include "activities/rebuild_feeds.h"
#include "activities/rebuilding.h"
#include "domain/errors.h"
#include "intake/kept_records.h"
#include "store/closes.h"
#include "store/record_replay.h"

namespace reckon::activities {
namespace {

// Null if the file keeps the mapping that it has.
const ReadConfig* NewReadingOf(const Rebuilding& rebuilding, const store::Import& import) {
  const auto days = import.covers ? import.covers : import.reach;
  return days && rebuilding.KeepsMappingOf(days->last) ? nullptr : PresentReadingOf(rebuilding.call.config, import);
}

void ReadFileAgain(const Rebuilding& rebuilding, const store::Import& import,
                   const engine::IncomingRecords::Visit& visit) {
  const Call& call = rebuilding.call;
  store::Pool& pool = call.environment.resources.pool();
  const ReadConfig* how = NewReadingOf(rebuilding, import);
  if (how != nullptr) store::KeepSettings(*pool.Get(), how->fingerprint, how->settings);
  ReadRecordsAgain(call.files(), import,
                   how != nullptr ? how->settings : SettingsOfLastReading(pool, call.config, import),
                   call.channel.rules.zone, visit);
}

bool ReadAgain(const Rebuilding& rebuilding, BatchesOfRebuild& batches, const store::Import& import,
               const engine::IncomingRecords::Visit& visit) {
  try {
    if (import.kind == store::ImportKind::kFeed) return batches.Read(import, visit);
    ReadFileAgain(rebuilding, import, visit);
    return true;
  } catch (const InputRefused& refusal) {
    throw InputRefused(fmt::format(
        "{}. If the mapping is right only for later files, give --mappings-from; if that file was wrong, undo it",
        refusal.what()));
  }
}

}  // namespace

std::map<std::string, std::vector<uint32_t>> ImportsWithNewMapping(const Rebuilding& rebuilding) {
  std::map<std::string, std::vector<uint32_t>> imports;
  BatchesOfRebuild batches(rebuilding);
  const auto all = store::ImportsOfRecordsAfter(*rebuilding.call.Db(), rebuilding.call.channel, 0);
  for (const store::Import& import : all) {
    if (import.kind == store::ImportKind::kFeed) {
      if (const FeedConfig* settings = batches.NewSettingsOf(import)) imports[settings->read_with].push_back(import.id);
      continue;
    }
    const ReadConfig* how = NewReadingOf(rebuilding, import);
    if (how != nullptr && how->fingerprint != import.file.read_with) imports[how->fingerprint].push_back(import.id);
  }
  return imports;
}

void StageRecords(const Rebuilding& rebuilding) {
  const Call& call = rebuilding.call;
  const bool mappings_change = !ImportsWithNewMapping(rebuilding).empty();
  if (!rebuilding.changes_layout && !rebuilding.rebuild.has_written && !mappings_change) return;

  store::RecordReplay replay(call.channel, std::nullopt, call.files().ScratchFolder(), call.KeepGoing());
  const std::vector<store::Import> imports = replay.SelectRecords(*call.Db());
  BatchesOfRebuild batches(rebuilding);
  for (const store::Import& import : imports)
    replay.Read(import,
                [&](const store::Import& i, const auto& visit) { return ReadAgain(rebuilding, batches, i, visit); });

  // Whatever could refuse the rebuild must do so before the first record is stored, so that the channel can be let go.
  // Other keys or another zone make no file contradict itself, and need all days open anyway.
  if (mappings_change) {
    const store::ReplayedRecords plan = replay.Plan(*call.Db());
    if (!rebuilding.rebuild.has_written) store::RequireNoneClosed(*call.Db(), call.channel, plan.days);
  }
  const auto db = call.Db();
  replay.Stage(*db, [&](int64_t done) {
    rebuilding.attempt.NoteWriting(*db);
    rebuilding.attempt.SetProgress(*db, store::RebuildStep::kRecords, done, std::max(done, replay.selected()));
  });
}

}  // namespace reckon::activities
