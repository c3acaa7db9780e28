#pragma once

#include "activities/stage.h"

// Each stage is in the file of its name. Any of them may run twice, even at the same time, with the same result.
namespace reckon::activities {

StageResult Probe(const StageCall& call);
StageResult Download(const StageCall& call);
StageResult Parse(const StageCall& call);
// For the import stage, when the work file is lost: writes it again, and empties the draft.
void ParseAgain(const StageCall& call);
StageResult Import(const StageCall& call);
StageResult Snapshot(const StageCall& call);
StageResult Match(const StageCall& call);
StageResult SecondLevel(const StageCall& call);
StageResult Repair(const StageCall& call);
StageResult Summary(const StageCall& call);
// The summary without its recount of the stored rows.
StageResult SumUp(const StageCall& call);

// The same two stages for a whole channel, outside any day's run.
StageResult RejudgeChannel(const Call& call, const messages::StageRequest& request);
StageResult RepairChannel(const Call& call, const messages::StageRequest& request);

// rebuild.cc: the next step of the channel's rebuild. It is `waiting` if there are more.
StageResult RebuildStep(Environment& environment, temporal::ActivityContext& activity, const std::string& channel_name);

// bookkeeping.cc
messages::OpenedDay OpenDay(const Call& call, const messages::DayRequest& request);
messages::DayPlan PlanDay(const Call& call, const messages::DayRequest& request);
messages::Nothing FailDay(const Call& call, const messages::FailedDay& failed);
// Without a date if the day lies before the channel's start.
messages::DayRequest DayBefore(const Call& call, const messages::DateRequest& request);

}  // namespace reckon::activities
