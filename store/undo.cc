#include "store/undo.h"

#include <fmt/core.h>

#include <algorithm>

#include "domain/errors.h"
#include "domain/lists.h"
#include "engine/undo_scope.h"
#include "store/bank_statements.h"
#include "store/closes.h"
#include "store/feed.h"
#include "store/feed_position.h"
#include "store/past_import.h"
#include "store/sealed_days.h"
#include "store/second_level.h"
#include "store/sql/batches.h"
#include "store/sql/imports.h"
#include "store/stored_channels.h"
#include "store/unfinished_work.h"

namespace reckon::store {
namespace {

using mysql::Sql;

class Undo {
 public:
  Undo(Connection& db, Pool& pool, const UndoRequest& request)
      : db_(db), pool_(pool), request_(request), import_(request.import) {}

  UndoEffects Run() && {
    sealed_ = HoldSealedDays(db_);
    if (request_.channel != nullptr) {
      LockWholeChannel(db_, request_.channel->id);
      // What has come since the last judgement must not be put down to the undo.
      RunSecondLevel(db_, pool_, *request_.channel, std::nullopt, request_.keep_going);
    }
    if (const auto& settling = request_.settling) {
      effects_.differences += CorrectSettlement(
          db_, pool_, *settling, [this] { return Withdraw(); }, request_.scratch, request_.keep_going);
    } else {
      Withdraw();
    }
    return std::move(effects_);
  }

 private:
  const Channel& channel() const { return *request_.channel; }

  engine::Correction Withdraw() {
    alike_ = ImportsLikeIt();
    engine::Correction correction = engine::CorrectionForUndo(PastOf(import_, rules_), alike_, rules_.start_date);
    if (!MarkUndone(db_, import_.id, request_.actor, request_.reason))
      throw InputRefused(fmt::format("import {} is undone already", import_.id));
    if (import_.kind == ImportKind::kBank) {
      WithdrawBankFile(db_, import_);
      return correction;
    }
    import_.is_statement() ? TakeBackStatement(correction) : TakeBackRecords(correction);
    std::erase_if(correction.days, [&](ReconDate day) { return sealed_.Contains(day); });
    effects_.differences += CorrectResults(db_, pool_, channel(), correction, request_.keep_going);
    return correction;
  }

  // The other imports of its sort, from the same source.
  std::vector<engine::PastImport> ImportsLikeIt() const {
    using enum ImportKind;
    const auto kinds = import_.is_statement()    ? std::vector{kStatement, kEmptyDay}
                       : import_.is_of_records() ? std::vector{kExport, kPartial, kFeed}
                                                 : std::vector{kBank};
    // A live feed has very many batches. Those in force matter only for the coverage that they declare.
    const Sql matters = import_.vouches ? Sql("TRUE") : Sql("(kind <> ? OR undone_at IS NOT NULL)", kFeed);
    return Pluck(SelectImports(db_, {"i.channel_id = ? AND kind IN (?) AND source = ? AND i.id <> ? AND ?",
                                     import_.channel_id, kinds, import_.source, import_.id, matters}),
                 [this](const Import& other) { return PastOf(other, rules_); });
  }

  void TakeBackStatement(engine::Correction& correction) {
    const ReconDate date = import_.reach.value().first;
    sealed_.RequireOpen(date);
    if (std::ranges::count(BatchesUnderWay(db_, channel()), date, &Batch::date) > 0)
      throw InputRefused(fmt::format("a run of {} is under way; let it end, or `reckon cancel` it", FormatDate(date)));
    for (const Batch& batch : FindBatches(db_, {"channel_id = ? AND import_id = ?", channel().id, import_.id})) {
      for (const SourceFile& file : FilesOfBatch(db_, batch.id)) correction.file_ids.insert(file.id);
    }
    correction.days = {date};
    const auto current = CurrentBatch(db_, channel(), date);
    WithdrawStatement(db_, channel(), import_);
    if (!current || current->import_id != import_.id) return;

    RequireNoneClosed(db_, channel(), {date});
    correction.restated_days = {date};
    effects_.current_batch_no = "";
    auto earlier = BatchesOfDays(db_, channel(), date, date);
    std::erase_if(earlier, [](const Batch& batch) { return batch.is_draft(); });
    if (earlier.empty()) return;
    SetCurrentRevision(db_, channel(), date, earlier.back().id);
    SetRepairsAllowed(db_, earlier.back().id, current->repairs_allowed);
    correction.unmatched_day = date;
    effects_.current_batch_no = earlier.back().batch_no;
  }

  void TakeBackRecords(engine::Correction& correction) {
    RecordReplay replay(channel(), import_.id, request_.scratch, request_.keep_going);
    for (const Import& later : replay.SelectRecords(db_)) {
      // The server drops a connection that stays idle through many files.
      db_.Now();
      replay.Read(later, request_.read_again);
    }
    const ReplayedRecords replayed = replay.Store(db_);
    effects_.records = replayed.counts;
    std::set<ReconDate> changed_days = replayed.days;
    changed_days.merge(TakeBackCoverage());
    RequireNoneClosed(db_, channel(), changed_days);

    correction.days = engine::DaysToJudgeAgain(PastOf(import_, rules_), correction, changed_days, replay.days(),
                                               DaysWithRecords(db_, channel()), rules_.lookback_days);
  }

  // Returns the days that have lost any.
  std::set<ReconDate> TakeBackCoverage() {
    const Coverage its_own = engine::DeclaredOnlyBy(PastOf(import_, rules_), alike_);
    if (its_own.spans().empty()) return {};
    FeedState feed = ReadFeedState(db_, channel());
    const Coverage before = feed.CoverageOf(channel());
    Coverage& of_source = feed.coverage_by_source[import_.source];
    of_source = of_source.Without(its_own);
    SetCoverage(db_, channel(), import_.source, of_source);

    std::set<ReconDate> days = engine::DaysTouchedBy(before.Without(feed.CoverageOf(channel())), rules_);
    for (const ReconDate day : days) sealed_.RequireOpen(day);
    return days;
  }

  Connection& db_;
  Pool& pool_;
  const UndoRequest& request_;
  const Import& import_;
  const MatchRules rules_ = request_.channel != nullptr ? request_.channel->rules : MatchRules();
  std::vector<engine::PastImport> alike_;
  engine::SealedDays sealed_;
  UndoEffects effects_;
};

}  // namespace

UndoEffects UndoImport(Connection& db, Pool& pool, const UndoRequest& request) { return Undo(db, pool, request).Run(); }

void WithdrawStatement(Connection& db, const Channel& channel, const Import& import) {
  for (const Batch& batch :
       FindBatches(db, {"channel_id = ? AND import_id = ? AND counts IS NOT NULL", channel.id, import.id})) {
    if (batch.is_current()) SetCurrentRevision(db, channel, batch.date, std::nullopt);
    AdvanceBatch(db, batch.id, BatchEvent::kWithdraw);
    // A numbered batch is otherwise never fetched again.
    db.Execute({"DELETE FROM recon_numbered_batch WHERE channel_id = ? AND sha256 IN (?)", channel.id,
                Pluck(FilesOfBatch(db, batch.id), &SourceFile::sha256)});
  }
}

}  // namespace reckon::store
