#pragma once

#include <string>
#include <string_view>

#include "domain/difference.h"
#include "domain/event.h"
#include "domain/repair_strategies.h"
#include "domain/review_tally.h"

// The JSON that Reckon stores and exchanges. docs/repair.md and docs/events.md describe what others see of it.
namespace reckon::json {

// A finding's records and differing fields. Its type, date and fingerprint have columns of their own.
std::string EncodeEvidence(const Finding& finding);
Finding DecodeEvidence(std::string_view text);

std::string RepairRequest(std::string_view repair_no, RepairAction action, std::string_view channel,
                          absl::TimeZone zone, const Difference& difference);
// Whether two such requests differ in nothing but their number and reason.
bool AskTheSame(std::string_view request, std::string_view other);
// Anything but a whole, well-typed answer is unknown.
ChannelAnswer DecodeChannelAnswer(std::string_view body);

Event ReviewEvent(std::string_view channel, std::string_view tenant, const Difference& difference);
Event ManyForReviewEvent(std::string_view channel, const ManyForReview::Likeness& likeness, const ManyForReview& many);
Event RepairAppliedEvent(std::string_view request, int64_t diff_id, ReconDate date, std::string_view requested_by);

}  // namespace reckon::json
