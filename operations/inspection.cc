#include "operations/inspection.h"

#include <fmt/core.h>

#include "config/ledger_config.h"
#include "intake/read_files.h"
#include "operations/bank_entry_claims.h"
#include "operations/record_caveats.h"
#include "resources/orders.h"
#include "store/bank_statements.h"
#include "store/paid_orders.h"
#include "store/rechecks.h"

namespace reckon::operations {
namespace {

std::string RawLineOf(Resources& resources, const ChannelConfig& config, RunType check, const Evidence& evidence) {
  if (evidence.file.sha256.empty() || evidence.record.line == 0) return {};
  const Record& record = evidence.record;
  const bool billed = record.side == Side::kChannel;
  const LedgerConfig* ledger = check == RunType::kLedger ? FindLedger(config) : nullptr;
  const ReadConfig& how = billed ? config.statement : ledger != nullptr ? ledger->read : config.flows;
  try {
    return ReadRawLine(*resources.files().Open(evidence.file.sha256), evidence.file.name,
                       billed ? config.format : nullptr, how, record.line,
                       record.merchant_ref.empty() ? record.channel_ref : record.merchant_ref);
  } catch (const PermanentFailure& error) {
    return fmt::format("(cannot be shown: {})", error.what());
  }
}

// Repairs are also sent after the stage has ended: when they are turned on, and when records or answers come late.
void TellOfLaterRepairs(DayStatus& day) {
  const store::RepairCounts& counts = day.repairs;
  for (store::Task& task : day.tasks) {
    if (task.key.stage != store::Stage::kRepair || task.state != store::TaskState::kSucceeded || counts.sent() == 0)
      continue;
    task.detail =
        fmt::format("{} repaired, {} refused, {} awaiting an answer", counts.applied, counts.refused, counts.pending);
  }
}

}  // namespace

DifferenceDetails InspectDifference(Resources& resources, const Caller& caller, int64_t id) {
  const auto db = resources.pool().Get();
  const auto channel_name = store::ChannelNameOfDifference(*db, id);
  if (!channel_name || !caller.SeesChannel(*channel_name)) throw UnknownDifference(id);
  const store::Channel& channel = resources.Channel(*channel_name);
  DifferenceDetails details{.channel = channel.name};
  store::ReadSnapshot(*db, [&] {
    details.difference = store::ReadDifference(*db, id);
    details.repairs = store::RepairsOfGroups(*db, std::span(&details.difference.group_id, 1));
    details.history = store::HistoryOf(*db, id);
  });
  const Finding& finding = details.difference.finding;
  if (!caller.SeesTenant(finding.TenantOr(channel.tenant))) throw UnknownDifference(id);
  HideOtherChannelsMoney(resources, *db, caller, channel, details.difference.finding);
  // Not stored, since a refund can be sent or recorded without any day being judged.
  if (finding.run_type == RunType::kOrders && IsOpen(details.difference.status)) {
    if (const auto objection = FindObjectionToRefund(resources, *db, channel, finding))
      details.difference.finding.explanation += "; " + *objection;
  }
  if (finding.channel) details.evidence.push_back({*finding.channel});
  if (finding.internal) details.evidence.push_back({*finding.internal});
  for (const Record& record : finding.others) details.evidence.push_back({record});
  for (Evidence& evidence : details.evidence) {
    evidence.file = store::FilesWithIds(*db, {evidence.record.file_id}).at(0);
    if (finding.run_type == RunType::kOrders) evidence.channel = store::ChannelNameOfFile(*db, evidence.record.file_id);
  }
  // Each line costs a pass over its file.
  constexpr size_t kMostRawLines = 4;
  // An order's other payments may be in the files of other channels, which the caller need not be allowed to read.
  const size_t own = details.evidence.size() - (finding.run_type == RunType::kOrders ? finding.others.size() : 0);
  for (Evidence& evidence : std::span(details.evidence).first(std::min(kMostRawLines, own))) {
    // One line of a bank's file may be all of it, with other people's money.
    const bool banks = finding.run_type == RunType::kBank && evidence.record.side == Side::kInternal;
    evidence.raw_line =
        banks ? store::NarrativeOf(*db, evidence.record)
              : RawLineOf(resources, resources.config().Channel(details.channel), finding.run_type, evidence);
  }
  const auto hidden = [&](const Evidence& evidence) {
    const Record& r = evidence.record;
    return r.side == Side::kInternal && !caller.SeesTenant(r.tenant.empty() ? channel.tenant : r.tenant);
  };
  const auto others = details.evidence.end() - std::ssize(finding.others);
  details.evidence.erase(std::remove_if(others, details.evidence.end(), hidden), details.evidence.end());
  return details;
}

const store::Batch* DayStatus::current() const {
  const auto found = std::ranges::find(batches, RevisionState::kCurrent, &store::Batch::revision_state);
  return found != batches.end() ? &*found : nullptr;
}

int64_t DayStatus::Count(std::optional<Side> side, std::optional<Outcome> outcome) const {
  int64_t count = 0;
  for (const auto& [key, tally] : outcomes) {
    if (side.value_or(key.side) == key.side && outcome.value_or(key.outcome) == key.outcome) count += tally.count;
  }
  return count;
}

int64_t DayStatus::OpenDifferences(std::optional<Risk> risk) const {
  int64_t count = 0;
  for (const store::DifferenceTotal& total : differences) {
    if (IsOpen(total.status) && (!risk || risk == RiskOf(total.type))) count += total.tally.count;
  }
  return count;
}

std::string DayStatus::Remark() const {
  if (batches.empty()) return {};
  if (!batches.back().error.empty()) return batches.back().error;
  for (const store::Task& task : tasks) {
    if (task.state == store::TaskState::kWaiting || task.state == store::TaskState::kRetrying) return task.detail;
  }
  const bool has_ended = batches.back().summed_up();
  std::string caveat = has_ended ? record_caveat : "";
  if (!look_problem.empty()) {
    return fmt::format("{}{}the statement may have changed, and cannot be read again: {}", caveat,
                       caveat.empty() ? "" : "; ", look_problem);
  }
  if (!caveat.empty()) return caveat;
  return has_ended && Count(Side::kChannel, std::nullopt) == 0 ? "empty day" : "";
}

std::vector<DayStatus> InspectDays(Resources& resources, const std::string& channel_name, ReconDate from,
                                   ReconDate to) {
  const store::Channel& channel = resources.Channel(channel_name);
  std::vector<DayStatus> days;
  for (ReconDate date = from; date <= to; ++date) days.push_back({date});
  const auto db = resources.pool().Get();
  store::ReadSnapshot(*db, [&] {
    for (store::Batch& batch : store::BatchesOfDays(*db, channel, from, to))
      days[batch.date - from].batches.push_back(batch);
    for (const auto& total : store::ReadDifferenceTotals(*db, channel, from, to))
      days[total.date - from].differences.push_back(total);
    for (const auto& [date, problem] : store::LookProblems(*db, channel, from, to))
      days[date - from].look_problem = problem;
    for (const auto& [date, counts] : store::CountRepairsOfDays(*db, channel, from, to))
      days[date - from].repairs = counts;
    const RecordCaveats caveats(*db, channel, from, to);
    for (DayStatus& day : days) {
      if (day.batches.empty()) continue;
      day.tasks = store::TasksOf(*db, day.batches.back().id);
      TellOfLaterRepairs(day);
      day.files = store::FilesOfBatch(*db, day.batches.back().id);
      if (const store::Batch* batch = day.current()) day.outcomes = store::ReadOutcomes(*db, channel, *batch);
      day.record_caveat = caveats.RemarkOn(day.date, day.Count(std::nullopt, Outcome::kSuspended));
    }
  });
  return days;
}

std::vector<engine::PlannedRepair> PreviewRepairs(Resources& resources, const std::string& channel_name,
                                                  ReconDate date) {
  const store::Channel& channel = resources.Channel(channel_name);
  const RepairGuards* guards = resources.config().Channel(channel_name).guards();
  const auto db = resources.pool().Get();
  return engine::PlanDryRun(*store::OpenRepairStore(*db, channel),
                            {channel.name, channel.rules, guards, {}, PaidOrderFinderFor(resources, channel, [] {})},
                            date);
}

}  // namespace reckon::operations
