#include "operations/flows.h"

#include <fmt/core.h>

#include "config/run_kind.h"
#include "domain/errors.h"
#include "intake/flow_file.h"
#include "operations/writable.h"

namespace reckon::operations {

engine::ImportResult ImportFlowFile(Resources& resources, const FlowFile& file, std::string_view actor,
                                    const std::function<void()>& keep_going) {
  const store::Channel& channel = resources.Channel(file.channel);
  if (const RunTraits& traits = TraitsOf(resources.config().Channel(file.channel)); !traits.takes_records)
    throw UsageError(fmt::format("{} is {}, which has no payment records", file.channel, traits.noun));
  RequireNotHeld(resources, channel);
  const ReconDate today = DateOf(store::Now(*resources.pool().Get()), channel.rules.zone);
  if (file.covers && file.covers->last >= today) {
    throw UsageError(fmt::format(
        "no file can be complete for {}, which has not ended in {}; the last day that has is {}. A file may hold "
        "records of later days than it covers",
        FormatDate(file.covers->last), channel.rules.zone.name(), FormatDate(today - 1)));
  }
  const StoredFile stored = resources.files().Put(file.path);
  engine::Delivery delivery{.file = {.sha256 = stored.sha256,
                                     .size = stored.size,
                                     .name = file.path.filename(),
                                     .location = std::filesystem::absolute(file.path)},
                            .replace = file.replace,
                            .actor = std::string(actor)};
  if (file.covers) delivery.as_export = {.covers = *file.covers};
  return ImportStoredFlowFile(resources.pool(), resources.files(), channel,
                              resources.config().Channel(file.channel).flows, delivery, keep_going);
}

}  // namespace reckon::operations
