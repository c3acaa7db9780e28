#pragma once

#include <optional>
#include <string>

#include "domain/difference.h"

namespace reckon {

// What a channel says when it is asked about one trade.
struct ChannelAnswer {
  enum class Kind : uint8_t { kFound, kNoSuchTrade, kUnknown };

  Kind kind = Kind::kUnknown;
  // Why the answer is unknown.
  std::string problem;
  // The channel's own word, or SUCCESS or FAILED where it means that.
  std::string status;
  int64_t amount_minor = 0;
  int64_t refunded_minor = 0;
  std::string currency;
  std::string merchant_ref;
  std::string channel_ref;
};

// Whether the action would mend this finding.
bool Suits(RepairAction action, const Finding& finding);
// The action that automation may take, if any.
std::optional<RepairAction> AutomaticActionFor(const Finding& finding);

// Why the channel's answer does not bear the action out; empty if every field does.
std::optional<std::string> ObjectionTo(RepairAction action, const Finding& finding, const ChannelAnswer& answer);

// The record of which a refund, reversal or chargeback takes money back.
struct ReturnedRecord {
  Kind kind;
  std::string_view reference;
};
std::optional<ReturnedRecord> ReturnedBy(const RecordView& record);

}  // namespace reckon
