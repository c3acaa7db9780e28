#include <absl/strings/str_join.h>

#include "activities/activities.h"
#include "adapters/transfer/transfer.h"
#include "domain/errors.h"

namespace reckon::activities {
namespace {

StageResult Found(const StageCall& call, messages::Origin origin, std::string detail) {
  StageResult result = call.Finish(std::move(detail));
  result.set_origin(origin);
  return result;
}

}  // namespace

StageResult Probe(const StageCall& call) {
  std::vector<ProbeResult> files;
  try {
    for (const SourceSettings& source : call.config.sources) files.push_back(reckon::Probe(source, call.batch.date));
  } catch (const PermanentFailure&) {
    throw;
  } catch (const std::runtime_error& error) {
    // A source that is down is waited for like a late statement.
    return call.Wait(error.what());
  }
  const auto is = [](Readiness readiness) {
    return [=](const ProbeResult& file) { return file.readiness == readiness; };
  };
  const auto late = std::ranges::find_if_not(files, is(Readiness::kReady));
  if (late == files.end()) {
    return Found(call, messages::ORIGIN_SOURCE, absl::StrJoin(mysql::Pluck(files, &ProbeResult::location), ", "));
  }
  if (std::ranges::all_of(files, is(Readiness::kNotThereYet))) {
    if (store::CountingBatch(*call.Db(), call.channel, call.batch.date)) {
      return Found(call, messages::ORIGIN_STORE, "the source no longer has the statement; using the stored one");
    }
    if (call.request.empty_day()) return Found(call, messages::ORIGIN_EMPTY_DAY, "no statement: declared an empty day");
  }
  return call.Wait(late->reason);
}

}  // namespace reckon::activities
