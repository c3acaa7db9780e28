#include "activities/rebuild_feeds.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "domain/errors.h"
#include "feeds/rows.h"

namespace reckon::activities {

BatchesOfRebuild::BatchesOfRebuild(const Rebuilding& rebuilding)
    : rebuilding_(rebuilding),
      kept_(rebuilding.call.environment.resources.pool(), rebuilding.call.channel, rebuilding.call.config) {}

bool BatchesOfRebuild::KeepsItsMapping(const store::Import& batch) const {
  return rebuilding_.KeepsMappingOf(batch.reach ? batch.reach->last
                                                : DateOf(batch.imported_at, rebuilding_.call.channel.rules.zone));
}

const FeedConfig* BatchesOfRebuild::WantedSettingsOf(const store::Import& batch) const {
  if (!kept_.HasRowsOf(batch) || KeepsItsMapping(batch)) return nullptr;
  const FeedConfig* present = kept_.PresentSettingsOf(batch);
  return present != nullptr && present->read_with != batch.file.read_with ? present : nullptr;
}

const FeedConfig* BatchesOfRebuild::NewSettingsOf(const store::Import& batch) {
  const FeedConfig* wanted = WantedSettingsOf(batch);
  if (wanted == nullptr) return nullptr;
  const auto lacking = feeds::NewColumnOf(*wanted, kept_.FirstSettingsOf(batch));
  if (!lacking) return wanted;
  if (feeds::ColumnOfPaymentId(*wanted) == feeds::ColumnOfPaymentId(kept_.LastSettingsOf(batch))) return nullptr;
  throw InputRefused(fmt::format(
      "import {} ({}) lacks the column {}, and reading the feed again would bring each record a second time, under "
      "another payment_id. Undo the feed's batches first, or begin anew with `reckon channel remove`",
      batch.id, batch.file.name, *lacking));
}

bool BatchesOfRebuild::Read(const store::Import& batch, const engine::IncomingRecords::Visit& visit) {
  if (!kept_.HasRowsOf(batch)) return false;
  const FeedConfig* settings = NewSettingsOf(batch);
  if (settings != nullptr) store::KeepSettings(*rebuilding_.call.Db(), settings->read_with, settings->settings);
  kept_.Read(batch, settings != nullptr ? *settings : kept_.LastSettingsOf(batch), visit);
  return true;
}

std::string BatchesOfRebuild::WayOn(const std::string& feed) const {
  const FeedConfig* present = kept_.PresentSettingsOf({.source = feed});
  if (present == nullptr) return "undo them and import their records";
  if (std::holds_alternative<HttpFeed>(present->from)) return "send them again";
  return fmt::format("`reckon feeds rewind --channel {} --feed {} --reason TEXT` reads them again",
                     rebuilding_.call.channel.name, feed);
}

BatchesOfRebuild::Shortfall BatchesOfRebuild::FindShortfall() {
  const Call& call = rebuilding_.call;
  const std::vector<store::Import> imports = store::ImportsOfRecordsAfter(*call.Db(), call.channel, 0);
  Shortfall shortfall;
  // By feed and by what is the matter.
  std::map<std::pair<std::string, std::string>, int64_t> counts;
  for (const store::Import& batch : imports) {
    if (batch.kind != store::ImportKind::kFeed) continue;
    const auto count = [&](std::string matter) { ++counts[{batch.source, std::move(matter)}]; };
    if (batch.file.read_with.empty() || batch.file.read_with == kReadBeforeRebuild) {
      if (KeepsItsMapping(batch) && !rebuilding_.changes_layout) continue;
      if (batch.file.read_with.empty()) shortfall.without_rows.push_back(batch.id);
      count("kept their old reading, since an earlier release did not keep their rows; if that is wrong");
    } else if (const FeedConfig* wanted = WantedSettingsOf(batch)) {
      if (const auto column = feeds::NewColumnOf(*wanted, kept_.FirstSettingsOf(batch))) {
        count(fmt::format("kept their old mapping, since the column {} was not kept; to mend that", *column));
      } else if (feeds::SeesMoreThan(*wanted, kept_.LastSettingsOf(batch))) {
        count("may lack rows or changes that the old mapping passed over; to mend that");
      }
    }
  }
  for (const auto& [about, count] : counts) {
    const auto& [feed, matter] = about;
    shortfall.advice += fmt::format(". {} batches of the feed {} {}, {}", count, feed, matter, WayOn(feed));
  }
  return shortfall;
}

}  // namespace reckon::activities
