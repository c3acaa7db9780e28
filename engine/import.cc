#include "engine/import.h"

#include <fmt/core.h>

#include "domain/errors.h"
#include "engine/line_items.h"
#include "engine/version_planner.h"

namespace reckon::engine {
namespace {

std::string_view WaysOut(const Delivery& delivery) {
  return delivery.as_export->feed == delivery.export_name
             ? "If it only adds records, give --partial. If it is the whole truth, give --replace"
             : "If it is the whole truth, accept it with `reckon feeds replace`";
}

// Another day's file would declare the day empty. A day without trade may still have an order or two that was paid
// later.
void RequireRecordsOfItsDays(const Delivery& delivery, const std::set<ReconDate>& dates, int64_t count) {
  constexpr int64_t kMostLatePayments = 2;
  const CoveredDays& covers = delivery.as_export->covers;
  if (count <= kMostLatePayments || (*dates.begin() <= covers.last && covers.first <= *dates.rbegin())) return;
  throw InputRefused(fmt::format("{} has no record of {}..{}, but {} of {}..{}. {}", delivery.file.name,
                                 FormatDate(covers.first), FormatDate(covers.last), count, FormatDate(*dates.begin()),
                                 FormatDate(*dates.rbegin()), WaysOut(delivery)));
}

// A cut file, or that of another day, shop or table, would otherwise look like many lost orders.
void RequireMostRecordsStay(const Delivery& delivery, const EarlierRecords& earlier,
                            const std::map<ReconDate, int64_t>& withdrawn_by_day) {
  const CoveredDays& covers = delivery.as_export->covers;
  std::map<ReconDate, int64_t> withdrawn;
  std::map<ReconDate, int64_t> of_other_days;
  for (const auto& [day, count] : withdrawn_by_day) {
    withdrawn[covers.DayThatHolds(day)] += count;
    if (!covers.Contains(day)) of_other_days[covers.DayThatHolds(day)] += count;
  }
  for (const auto& [day, count] : withdrawn) {
    const int64_t all = earlier.CurrentOn(day) + of_other_days[day];
    if (count * 2 <= all) continue;
    throw InputRefused(fmt::format("{} would take away {} of the {} records that earlier files gave for {}. {}",
                                   delivery.file.name, count, all, FormatDate(day), WaysOut(delivery)));
  }
}

[[noreturn]] void RefuseLineItems(const Delivery& delivery, const std::string& doubt) {
  const bool is_of_feed = delivery.as_export && delivery.as_export->feed != delivery.export_name;
  throw InputRefused(fmt::format("{}: {}. If the later row corrects the earlier, {}", delivery.file.name, doubt,
                                 is_of_feed ? "accept the file with `reckon feeds replace`" : "give --replace"));
}

void CoverAndAudit(VersionStore& store, const MatchRules& rules, const Delivery& delivery, const ImportResult& result) {
  const auto audit = [&](std::string_view action, const std::string& what) {
    if (delivery.actor.empty()) return;
    store.Audit(delivery.actor, action, fmt::format("{} with {}", what, delivery.file.sha256));
  };
  if (delivery.replace || result.withdrawn > 0) {
    audit("replace_records", fmt::format("{} withdrawn and {} updated by import {}{}", result.withdrawn, result.updated,
                                         *result.import_id, delivery.replace ? ", which was told to replace," : ""));
  }
  if (!delivery.as_export) return;
  const auto [first, last] = delivery.as_export->covers;
  if (store.DeclareCoverage(delivery.as_export->feed, delivery.as_export->covers.In(rules.zone))) {
    audit("declare_coverage", fmt::format("{}..{}", FormatDate(first), FormatDate(last)));
  }
}

std::optional<CoveredDays> ReachOf(const Delivery& delivery, std::set<ReconDate> dates) {
  if (const auto& now = delivery.as_export) dates.insert({now->covers.first, now->covers.last});
  return dates.empty() ? std::nullopt : std::optional(CoveredDays{*dates.begin(), *dates.rbegin()});
}

void StoreWhatIsNew(VersionStore& store, VersionPlanner& planner, const Delivery& delivery,
                    const IncomingRecords& incoming) {
  std::unique_ptr<EarlierRecords> earlier;
  bool may_empty_a_day = delivery.replace;
  if (const auto& now = delivery.as_export) {
    earlier = store.ReadEarlierRecords(delivery);
    // Nobody watches a feed, so it may go back to an earlier issue of its file by itself.
    may_empty_a_day |= now->feed != delivery.export_name && store.WasExportedBefore(delivery);
    if (!may_empty_a_day) RequireRecordsOfItsDays(delivery, incoming.dates, incoming.count);
    store.AddExport(planner.FileId(), *now, ReachOf(delivery, incoming.dates).value());
  }
  // A file is remembered even if it holds nothing new, since it is now the one in force.
  if (delivery.source() != RecordSource::kLiveFeed || delivery.is_always_listed) planner.FileId();

  const bool is_mapped_file = delivery.source() != RecordSource::kLiveFeed && !delivery.file.read_with.empty();
  const bool refuses_line_items = is_mapped_file && !delivery.replace;
  LineItemFinder line_items;
  incoming.for_each([&](const RecordView& record, bool deleted) {
    if (const auto doubt = refuses_line_items && !deleted ? line_items.Check(record) : std::nullopt)
      RefuseLineItems(delivery, *doubt);
    planner.Add(record, deleted);
  });
  if (earlier) {
    earlier->ForEachLacking(incoming, [&](std::string_view payment_id) { planner.AddLacking(payment_id); });
    planner.Flush();
    if (!may_empty_a_day) RequireMostRecordsStay(delivery, *earlier, planner.withdrawn_by_day());
  }
  planner.Finish();
}

}  // namespace

ImportResult ImportRecords(VersionStore& store, const MatchRules& rules, const Delivery& delivery,
                           const IncomingRecords& incoming) {
  const SealedDays sealed = store.HoldSealedDays();
  const FeedPosition present = store.LockFeed();
  ImportResult result{.read = incoming.count, .filtered = delivery.filtered, .position = present.position};
  if (delivery.source() != RecordSource::kLiveFeed && !delivery.replace) {
    result.import_id = store.FindImportInForce(delivery);
    result.repeated = result.import_id.has_value();
  }
  if (!result.repeated) {
    VersionPlanner planner(store, rules.keys, delivery, sealed, present, result);
    StoreWhatIsNew(store, planner, delivery, incoming);
    if (result.import_id) store.ListImport(delivery, result, ReachOf(delivery, incoming.dates));
  }
  CoverAndAudit(store, rules, delivery, result);
  return result;
}

}  // namespace reckon::engine
