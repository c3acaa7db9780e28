#include "operations/flows.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "config/run_kind.h"
#include "domain/errors.h"
#include "intake/flow_file.h"
#include "operations/writable.h"

namespace reckon::operations {

const ReadConfig& ReadingOf(const Config& config, const FlowFile& file) {
  const ChannelConfig& channel = config.Channel(file.channel);
  if (file.export_name.empty()) return channel.flows;
  if (const auto found = channel.exports.find(file.export_name); found != channel.exports.end()) return found->second;
  const auto& names = channel.channel.further_exports;
  throw UsageError(
      fmt::format("there is no table [channels.{}.exports.{}]; {}", file.channel, file.export_name,
                  names.empty() ? "it has no further exports" : "there is: " + absl::StrJoin(names, ", ")));
}

engine::Delivery AcceptFlowFile(Resources& resources, FileStore& files, const FlowFile& file, std::string_view actor) {
  const store::Channel& channel = resources.Channel(file.channel);
  if (const RunTraits& traits = TraitsOf(resources.config().Channel(file.channel)); !traits.takes_records)
    throw UsageError(fmt::format("{} is {}, which has no payment records", file.channel, traits.noun));
  ReadingOf(resources.config(), file);
  RequireNotHeld(resources, channel);
  const ReconDate today = DateOf(store::Now(*resources.pool().Get()), channel.rules.zone);
  if (file.covers && file.covers->last >= today) {
    throw UsageError(fmt::format(
        "no file can be complete for {}, which has not ended in {}; the last day that has is {}. A file may hold "
        "records of later days than it covers",
        FormatDate(file.covers->last), channel.rules.zone.name(), FormatDate(today - 1)));
  }
  engine::Delivery delivery{.file = PutLocalFile(files, file.path, file.label),
                            .replace = file.replace,
                            .export_name = file.export_name,
                            .actor = std::string(actor)};
  if (file.covers) delivery.as_export = {file.export_name, *file.covers};
  return delivery;
}

engine::ImportResult ImportFlowFile(Resources& resources, const FlowFile& file, std::string_view actor,
                                    const std::function<void()>& keep_going) {
  const engine::Delivery delivery = AcceptFlowFile(resources, resources.files(), file, actor);
  return ImportStoredFlowFile(resources.pool(), resources.files(), resources.Channel(file.channel),
                              ReadingOf(resources.config(), file), delivery, keep_going);
}

}  // namespace reckon::operations
