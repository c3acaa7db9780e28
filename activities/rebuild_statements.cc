#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <optional>

#include "activities/activities.h"
#include "activities/rebuilding.h"
#include "activities/recut.h"
#include "adapters/system/parallel.h"
#include "config/kept_settings.h"
#include "domain/errors.h"
#include "store/closes.h"
#include "store/imported_days.h"
#include "store/rebuilt_channel.h"
#include "store/sealed_days.h"

namespace reckon::activities {
namespace {

using store::Batch;
using store::Stage;
using Step = store::RebuildStep;

void RunTaskOf(const Call& call, const Batch& draft, Stage stage, StageFunction function, int shard = 0) {
  messages::StageRequest request;
  request.set_batch_id(draft.id);
  request.set_shard(shard);
  RunTask(call, stage, function, request);
}

// A statement, and the settings to read it with.
struct Rereading {
  Batch revision;
  std::optional<std::string> kept_settings;
  // The file, if the day is cut from one.
  std::optional<SourceFile> cut_from;
};

// Reads each imported file once for all of its days, when the first of them has its turn.
class Cuts {
 public:
  explicit Cuts(const std::vector<Rereading>& due) {
    for (const Rereading& statement : due) {
      if (statement.cut_from) cuts_[KeyOf(statement)].days.insert(statement.revision.date);
    }
  }

  // A refusal is thrown for each of the file's days, since it counts whole or not at all.
  void Prepare(const Call& call, const Rereading& statement) {
    if (!statement.cut_from) return;
    Cut& cut = cuts_.at(KeyOf(statement));
    try {
      if (!std::exchange(cut.was_tried, true)) CutAgain(call, *statement.cut_from, cut.days);
    } catch (const InputRefused& refusal) {
      cut.refusal = refusal.what();
    }
    if (cut.refusal) throw InputRefused(*cut.refusal);
  }

 private:
  struct Cut {
    std::set<ReconDate> days;
    bool was_tried = false;
    std::optional<std::string> refusal;
  };

  static std::string KeyOf(const Rereading& statement) {
    return statement.cut_from->sha256 + statement.kept_settings.value_or("");
  }

  std::map<std::string, Cut> cuts_;
};

std::vector<Rereading> StatementsToRead(const Rebuilding& rebuilding) {
  const Call& call = rebuilding.call;
  const auto db = call.Db();
  const engine::SealedDays sealed = store::ReadSealedDays(*db);
  std::vector<Rereading> due;
  for (const auto& import :
       store::ImportsOfStatements(*db, call.channel, {engine::kFirstRecordDay, engine::kLastRecordDay})) {
    Batch revision = store::RevisionOf(*db, call.channel, import);
    // A replaced revision is read again only so that an undo can bring it back.
    const bool keeps_mapping = !revision.is_current() || rebuilding.KeepsMappingOf(revision.date);
    const bool reads_the_same = keeps_mapping || ContentKeyOf(*db, call.config, revision) == revision.content_key;
    if (sealed.Contains(revision.date) || (reads_the_same && !rebuilding.changes_layout)) continue;
    const auto files = store::FilesOfBatch(*db, revision.id);
    const bool has_own = keeps_mapping && !files.empty() && !files.front().read_with.empty();
    const bool is_cut = store::IsCut(*db, revision.id);
    due.push_back({std::move(revision), has_own ? store::KeptSettings(*db, files.front().read_with) : std::nullopt,
                   is_cut ? std::optional(files.at(0)) : std::nullopt});
  }
  return due;
}

void ReadAgain(const Rebuilding& rebuilding, const Rereading& statement, std::optional<Batch> draft, Cuts& cuts,
               const std::function<void(store::Connection&)>& note_progress) {
  const Batch& revision = statement.revision;
  const ChannelConfig& present = rebuilding.call.config;
  const ChannelConfig config =
      statement.kept_settings ? WithKeptReadingOfStatements(present, *statement.kept_settings) : present;
  const Call call(rebuilding.call.environment, rebuilding.call.activity, rebuilding.call.channel, config);
  if (!draft) {
    const auto db = call.Db();
    store::Transact(*db, [&] {
      note_progress(*db);
      draft = store::AddDraftOfRebuild(*db, call.channel, revision, ContentKeyOf(*db, config, revision));
    });
  }
  if (!draft->error.empty()) return;
  try {
    if (!store::HasSucceeded(*call.Db(), {draft->id, Stage::kParse})) cuts.Prepare(call, statement);
    RunTaskOf(call, *draft, Stage::kParse, Parse);
    RunTaskOf(call, *draft, Stage::kImport, Import);
  } catch (const InputRefused& refusal) {
    if (revision.is_current() && !rebuilding.rebuild.withdraws_refused) {
      const uint32_t own_id = revision.import_id.value();
      const uint32_t listed_id = store::WholeOf(*call.Db(), own_id).value_or(own_id);
      throw InputRefused(
          fmt::format("the statement of {}, import {}, is refused under these settings: {}. If the settings are right, "
                      "--undo-refused undoes such statements, and `reckon backfill` then fetches their days again",
                      FormatDate(revision.date), listed_id, refusal.what()));
    }
    store::MarkRefused(*call.Db(), *draft, refusal.what());
  }
}

}  // namespace

void DiscardDrafts(const Rebuilding& rebuilding) {
  const auto db = rebuilding.call.Db();
  for (const Batch& draft : store::DraftsOfRebuild(*db, rebuilding.call.channel)) {
    store::Transact(*db, [&] {
      rebuilding.attempt.CheckFence(*db);
      store::DeleteDraft(*db, draft);
    });
    rebuilding.call.files().RemoveWorkFiles(RowsFileOf(draft));
  }
}

void ReadStatementsAgain(const Rebuilding& rebuilding) {
  const Call& call = rebuilding.call;
  const std::vector<Rereading> due = StatementsToRead(rebuilding);
  const auto days = Pluck(due, [](const Rereading& statement) { return statement.revision.date; });
  store::RequireNoneClosed(*call.Db(), call.channel, {days.begin(), days.end()});
  const std::vector<Batch> drafts = store::DraftsOfRebuild(*call.Db(), call.channel);
  Cuts cuts(due);
  for (size_t i = 0; i < due.size(); ++i) {
    const auto begun = std::ranges::find(drafts, due[i].revision.import_id, &Batch::import_id);
    ReadAgain(rebuilding, due[i], begun != drafts.end() ? std::optional(*begun) : std::nullopt, cuts, [&](auto& db) {
      rebuilding.attempt.SetProgress(db, Step::kStatements, static_cast<int64_t>(i), std::ssize(due));
    });
  }
}

void MatchDrafts(const Rebuilding& rebuilding) {
  const Call& call = rebuilding.call;
  const std::vector<Batch> drafts = store::DraftsToMatch(*call.Db(), call.channel);
  int64_t done = 0;
  for (const Batch& draft : drafts) {
    {
      const auto db = call.Db();
      store::Transact(*db, [&] {
        rebuilding.attempt.SetProgress(*db, Step::kMatching, done, std::ssize(drafts));
        store::SetFeedPosition(*db, draft.id, store::PositionAfterRebuild(*db, call.channel));
        store::MarkSucceeded(*db, {draft.id, Stage::kSnapshot}, "the records of the rebuild");
      });
    }
    std::atomic<int> next_shard = 0;
    RepeatInParallel(call.environment.resources.config().worker.match_concurrency, [&] {
      const int shard = next_shard++;
      if (shard < draft.shard_count) RunTaskOf(call, draft, Stage::kMatch, Match, shard);
      return shard < draft.shard_count;
    });
    ++done;
  }
}

}  // namespace reckon::activities
