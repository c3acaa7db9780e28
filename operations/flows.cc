#include "operations/flows.h"

#include <fmt/core.h>

#include "adapters/intake/flow_file.h"
#include "domain/errors.h"

namespace reckon::operations {

store::FlowImportResult ImportFlowFile(Resources& resources, const FlowFile& file, std::string_view actor,
                                       const std::function<void()>& keep_going) {
  const store::Channel& channel = resources.Channel(file.channel);
  if (resources.config().Channel(file.channel).wallets)
    throw UsageError(file.channel + " is a set of wallets, which has no payment records");
  const StoredFile stored = resources.files().Put(file.path);
  store::FlowDelivery delivery{.file = {.sha256 = stored.sha256,
                                        .size = stored.size,
                                        .name = file.path.filename(),
                                        .location = std::filesystem::absolute(file.path)}};
  if (file.covers) {
    delivery.covers = {SpanOf(file.covers->first, channel.rules.zone).begin,
                       SpanOf(file.covers->second, channel.rules.zone).end};
  }
  const auto result = ImportStoredFlowFile(resources.pool(), resources.files(), channel,
                                           resources.config().Channel(file.channel).flows, delivery, keep_going);
  if (result.coverage_grew) {
    store::Audit(
        *resources.pool().Get(), channel.id, actor, "declare_coverage",
        fmt::format("{}..{} with {}", FormatDate(file.covers->first), FormatDate(file.covers->second), stored.sha256));
  }
  return result;
}

}  // namespace reckon::operations
