#include "adapters/store/summary.h"

#include "activities/activities.h"

namespace reckon::activities {

StageResult Summary(const StageCall& call) {
  store::VerifyDay(*call.Db(), call.channel, call.batch.id);
  return call.Finish([&](mysql::Connection& db) {
    store::UpdateBatch(db, call.batch.id, {"state = ?, finished_at = NOW(3)", store::BatchState::kFinished});
    store::RefreshBatchStates(db, call.channel);
    return "every record and minor unit is accounted for";
  });
}

}  // namespace reckon::activities
