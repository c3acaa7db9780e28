#pragma once

#include "proto/workflow.pb.h"
#include "temporal/task_queue.h"
#include "temporal/workflow.h"
#include "workflows/catalog.h"

namespace reckon::workflows {

using temporal::Task;
using temporal::WorkflowContext;

Task<messages::DayResult> ReconcileDay(WorkflowContext& context, messages::DayRequest request);
// Judges and repairs again after the merchant's records have changed, or a person has asked for a repair.
Task<messages::Nothing> RefreshChannel(WorkflowContext& context, messages::ChannelRequest request);
// Outlives any run: follows each repair until its outcome is known and the merchant's records show it.
Task<messages::Nothing> PursueRepairs(WorkflowContext& context, messages::ChannelRequest request);
// What a Schedule starts. It starts yesterday's run under the same id as a manual one, so the two cannot overlap.
Task<messages::Nothing> LaunchDay(WorkflowContext& context, messages::ChannelRequest request);
Task<messages::BackfillProgress> Backfill(WorkflowContext& context, messages::BackfillRequest request);
// Takes the channel's rebuild through its steps. MySQL knows which is next.
Task<messages::Nothing> RebuildChannel(WorkflowContext& context, messages::ChannelRequest request);
// Applies the channel's bulk decisions, slice by slice. MySQL knows which are allowed, and how far each has come.
Task<messages::Nothing> ApplyBulkDecisions(WorkflowContext& context, messages::ChannelRequest request);

// Judges the payouts again, after a bank statement has come or a person has matched one.
Task<messages::StageResult> SettleChannel(WorkflowContext& context, messages::ChannelRequest request);
// What a bank's Schedule starts: fetches its new statements, and then does the same.
Task<messages::StageResult> FetchBank(WorkflowContext& context, messages::ChannelRequest request);

temporal::TaskQueue WorkflowQueue();

// Passing faults are retried for about a quarter of an hour.
temporal::ActivityOptions OnQueue(const char* queue, std::string id = {});

}  // namespace reckon::workflows
