#include "store/second_level.h"

#include <fmt/core.h>

#include "activities/activities.h"
#include "store/summary.h"

namespace reckon::activities {
namespace {

std::string Judge(const Call& call, store::Connection& db, std::optional<uint32_t> batch_id) {
  const auto counts = store::RunSecondLevel(db, call.environment.resources.pool(), call.channel, batch_id,
                                            call.KeepGoing(), call.environment.resources.files().ScratchFolder());
  return fmt::format("{} groups judged; differences: {} opened, {} closed, {} changed", counts.groups, counts.opened,
                     counts.closed, counts.changed);
}

void RequireRowsAsParsed(const StageCall& call) {
  const auto db = call.Db();
  if (store::StoredRowsAreAsParsed(*db, call.batch.id)) return;
  store::Transact(*db, [&] {
    call.attempt.CheckFence(*db);
    store::ResetTasksFrom(*db, call.batch.id, store::Stage::kParse);
    store::EmptyDraft(*db, call.batch);
  });
  throw PermanentFailure(
      fmt::format("the stored rows of {} are not those of its statement, so it does not count. They were removed; run "
                  "the day again",
                  call.batch.batch_no));
}

}  // namespace

StageResult SecondLevel(const StageCall& call) {
  if (call.batch.is_draft()) RequireRowsAsParsed(call);
  return call.Finish([&](store::Connection& db) {
    std::string detail = Judge(call, db, call.batch.id);
    store::AdvanceBatch(db, call.batch.id, BatchEvent::kJudge);
    return detail;
  });
}

StageResult RejudgeChannel(const Call& call, const messages::StageRequest&) {
  StageResult result;
  const auto db = call.Db();
  store::Transact(*db, [&] { result.set_detail(Judge(call, *db, std::nullopt)); });
  return result;
}

}  // namespace reckon::activities
