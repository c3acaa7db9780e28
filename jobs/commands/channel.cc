#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "jobs/commands/commands.h"
#include "jobs/identity.h"
#include "jobs/interruption.h"
#include "jobs/session.h"
#include "operations/channel_changes.h"
#include "operations/rebuild_approval.h"

namespace reckon::jobs {
namespace {

using operations::Removal;

// Here --channel and --to name channels of the database, and not a configured channel and a day.
Invocation WithoutNames(Invocation call) {
  call.values.erase("--channel");
  call.values.erase("--to");
  return call;
}

Exit Rename(const Invocation& call) {
  const std::string from = *call.Text("--channel");
  const std::string to = *call.Text("--to");
  Session session(WithoutNames(call));
  Resources& resources = session.resources();
  const auto renaming = operations::RenameChannel(resources, session.temporal(), CallerOf(call, resources), from, to,
                                                  *call.Text("--reason"));
  PrintDocument(call.output, {{"channel", to},
                              {"was", from},
                              {"first_name", renaming.first_name},
                              {"result", renaming.was_done_before ? "RENAMED_BEFORE" : "RENAMED"}});
  PrintProgress("restart `reckon up` and the workers, if any are running");
  if (const ChannelConfig& config = resources.config().Channel(to);
      config.repair && !config.first_name && renaming.first_name != to) {
    PrintProgress(
        fmt::format("add first_name = \"{}\" to [channels.{}]: without it, restoring a backup from before "
                    "now could have a repair sent twice",
                    renaming.first_name, to));
  }
  return Exit::kDone;
}

Exit Rebuild(const Invocation& call) {
  const std::string name = *call.Text("--channel");
  const operations::RebuildOptions options{*call.Text("--reason"), call.Date("--mappings-from"),
                                           call.Has("--undo-refused")};
  Session session(call);
  Resources& resources = session.resources();
  session.HostWorkerUnlessDeclined();
  const operations::Caller caller = CallerOf(call, resources);
  const auto workflow = operations::StartRebuild(resources, session.temporal(), caller, name, options);
  PrintProgress(workflow.id);

  const int channel_id = resources.ChannelAsStored(name).id;
  const auto read = [&] { return store::FindRebuild(*resources.pool().Get(), channel_id).value(); };
  const int number = read().number;
  std::string shown;
  session.Await(workflow, [&] {
    const store::Rebuild now = read();
    if (now.number != number)
      throw InputRefused("another rebuild, with other settings, has taken the place of this one");
    if (now.under_way() && now.Progress() != shown) PrintProgress("  " + (shown = now.Progress()));
  });
  session.DeliverEvents();
  const store::Rebuild ended = read();
  if (ended.step == store::RebuildStep::kAwaitingApproval) {
    const auto request = operations::RequestApprovalOfRebuild(resources, caller, resources.Channel(name), ended);
    PrintDocument(call.output, {{"channel", name},
                                {"result", ended.step},
                                {"outcome", ended.outcome},
                                {"awaits_approval", request.id},
                                {"digest", request.Digest()}});
    PrintProgress(
        fmt::format("The old results stand, and nothing new is taken, until a second person approves: "
                    "reckon approvals show {}",
                    request.id));
    return Exit::kDone;
  }
  if (ended.step != store::RebuildStep::kDone) {
    throw InputRefused(fmt::format("{} was not rebuilt, and its results are as they were: {}{}", name, ended.outcome,
                                   ended.holds_channel ? ". It takes nothing new until a rebuild has succeeded" : ""));
  }
  PrintDocument(call.output, {{"channel", name}, {"result", "REBUILT"}, {"outcome", ended.outcome}});
  PrintProgress("restart `reckon up` and the workers, if any are running");
  return Exit::kDone;
}

void PrintRemoval(const Invocation& call, const Removal& removal) {
  const store::ChannelContents& c = removal.contents;
  PrintDocument(call.output, {{"channel", call.Text("--channel")},
                              {"result", removal.result},
                              {"statements", c.statements},
                              {"statement_rows", c.statement_rows},
                              {"record_versions", c.record_versions},
                              {"differences", c.differences},
                              {"open_differences", c.open.differences},
                              {"open_p0", c.open.p0},
                              {"at_risk", operations::MoneyAtRisk(c)},
                              {"payouts", c.payouts},
                              {"bank_entries", c.bank_entries},
                              {"pending_approvals", c.pending_approvals},
                              {"takes_two_people", removal.takes_two_people},
                              {"asked_by", removal.asked_by},
                              {"refused_because", absl::StrJoin(removal.obstacles, "; ")}});
}

Exit Remove(const Invocation& call) {
  const std::string channel = *call.Text("--channel");
  if (!call.Has("--confirm")) {
    const Removal plan = operations::PlanRemoval(*OpenDatabase(WithoutNames(call)), channel);
    PrintRemoval(call, plan);
    if (!plan.obstacles.empty()) return Exit::kInputRefused;
    PrintProgress(
        "nothing was changed; --confirm --reason TEXT deletes this for good. The audit log and raw files stay");
    return Exit::kDone;
  }
  if (!call.Has("--reason")) throw UsageError("--confirm needs --reason");
  Session session(WithoutNames(call));
  Resources& resources = session.resources();
  const Removal removal = operations::RemoveChannel(resources, session.temporal(), CallerOf(call, resources), channel,
                                                    *call.Text("--reason"), ThrowIfInterrupted);
  PrintRemoval(call, removal);
  PrintProgress(removal.result == Removal::Result::kRemoved
                    ? "restart `reckon up` and the workers, if any have this channel"
                    : "nothing is deleted until another reviewer signs in and gives the same command");
  return Exit::kDone;
}

}  // namespace

Commands ChannelCommand() {
  const Option stored{"--channel", "NAME", "A channel of the database, configured or not", Option::kRequired};
  return {{"channel", "Rebuild, rename or remove a channel", {}},
          {"channel rebuild",
           "Apply a changed timezone, match_on, match_account or mapping to all that is stored",
           {kChannelOption,
            kReasonOption,
            {"--mappings-from", "DAY", "Files of earlier days keep the mapping that they were read with"},
            {"--undo-refused", "", "Undo the statements that the new settings refuse, instead of failing"},
            kByOption,
            kPasswordOption,
            kNoWorkerOption},
           Rebuild},
          {"channel rename",
           "Give all that a channel has the new name of its table in the configuration",
           {stored, {"--to", "NAME", "The new name", Option::kRequired}, kReasonOption, kByOption, kPasswordOption},
           Rename},
          {"channel remove",
           "Delete a channel's rows, records and differences; the audit log and raw files stay",
           {stored,
            {"--confirm", "", "Delete them. Without this, only say what would go"},
            {"--reason", "TEXT", "Why, for the audit trail; --confirm needs it"},
            kByOption,
            kPasswordOption},
           Remove}};
}

}  // namespace reckon::jobs
