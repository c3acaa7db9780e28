#include "store/undo.h"

#include <fmt/core.h>

#include <algorithm>

#include "domain/errors.h"
#include "store/bank_statements.h"
#include "store/closes.h"
#include "store/feed.h"
#include "store/feed_position.h"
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
    engine::Correction correction{.cause = fmt::format("the undoing of import {}", import_.id),
                                  .since = StartOfMistake(),
                                  .file_ids = {import_.id},
                                  .latest_word_until = LatestWordUntil(),
                                  .of_records = import_.is_of_records()};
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
  Sql IsLikeIt() const {
    using enum ImportKind;
    const auto kinds = import_.is_statement()    ? std::vector{kStatement, kEmptyDay}
                       : import_.is_of_records() ? std::vector{kExport, kPartial, kFeed}
                                                 : std::vector{kBank};
    return {"i.channel_id = ? AND kind IN (?) AND source = ? AND i.id <> ?", import_.channel_id, kinds, import_.source,
            import_.id};
  }

  // If a wrong file came twice, the second may have kept a difference open when the first was undone.
  Instant StartOfMistake() const {
    Instant start = import_.imported_at;
    for (const Import& other :
         SelectImports(db_, {"? AND undone_at IS NOT NULL ORDER BY imported_at DESC", IsLikeIt()})) {
      const bool same_days = !import_.reach || other.MayHaveRecordsOf({import_.reach->first, import_.reach->last});
      if (same_days && other.undone_at >= start) start = std::min(start, other.imported_at);
    }
    return start;
  }

  std::map<ReconDate, Instant> LatestWordUntil() const {
    std::map<ReconDate, Instant> until;
    const auto own = import_.speaks_for();
    if (!own) return until;
    for (ReconDate day = std::max(own->first, channel().rules.start_date); day <= own->last; ++day)
      until[day] = Instant::max();
    for (const Import& later :
         SelectImports(db_, {"? AND undone_at IS NULL AND imported_at >= ?", IsLikeIt(), import_.imported_at})) {
      const auto days = later.speaks_for();
      for (auto& [day, time] : until) {
        if (days && days->Contains(day)) time = std::min(time, later.imported_at);
      }
    }
    return until;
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

    correction.days = changed_days;
    for (const auto& [day, until] : correction.latest_word_until) correction.days.insert(day);
    // Later files may have replaced its records, but the differences that those had are still on these days.
    for (const ReconDate day : DaysWithRecords(db_, channel())) {
      if (replay.days().Contains(day)) correction.days.insert(day);
    }
  }

  std::optional<Span> DeclaredBy(const Import& import) const {
    return import.covers ? std::optional(import.covers->In(channel().rules.zone)) : import.vouches;
  }

  // Returns the days that have lost any.
  std::set<ReconDate> TakeBackCoverage() {
    const auto declared = DeclaredBy(import_);
    if (!declared) return {};
    Coverage by_others;
    for (const Import& other : SelectImports(db_, {"? AND undone_at IS NULL", IsLikeIt()})) {
      if (const auto span = DeclaredBy(other)) by_others.Add(*span);
    }
    FeedState feed = ReadFeedState(db_, channel());
    const Coverage before = feed.CoverageOf(channel());
    Coverage& of_source = feed.coverage_by_source[import_.source];
    of_source = of_source.Without(Coverage(*declared).Without(by_others));
    SetCoverage(db_, channel(), import_.source, of_source);

    std::set<ReconDate> days;
    const MatchRules& rules = channel().rules;
    const Coverage lost = before.Without(feed.CoverageOf(channel()));
    for (const Span& span : lost.spans()) {
      const ReconDate last = DateOf(span.end - Duration(1), rules.zone);
      for (ReconDate day = std::max(DateOf(span.begin, rules.zone), rules.start_date - 1); day <= last; ++day)
        days.insert(day);
    }
    for (const ReconDate day : days) sealed_.RequireOpen(day);
    return days;
  }

  Connection& db_;
  Pool& pool_;
  const UndoRequest& request_;
  const Import& import_;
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
