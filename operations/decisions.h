#pragma once

#include <optional>
#include <string>

#include "adapters/resources/resources.h"
#include "domain/difference.h"

namespace reckon::operations {

// The first four ask the payment service, and are in the order of RepairAction.
enum class Decision : uint8_t { kRecordPayment, kConfirmSuccess, kReleaseFunds, kRefund, kIgnore, kFixed, kTicket };
constexpr auto NamesOf(Decision) {
  return Names("record-payment", "confirm-success", "release-funds", "refund", "ignore", "fixed", "ticket");
}

struct Resolution {
  int64_t diff_id = 0;
  Decision decision = Decision::kIgnore;
  std::string actor;
  std::string reason;
  std::optional<std::string> ticket;
  // The version that the person saw.
  std::optional<int64_t> version;
};

// Stores a person's decision. A repair is only requested here: a Runs::Refresh carries it out.
// Throws DiffConflict if the difference has changed or does not allow it.
Difference Resolve(Resources& resources, const Resolution& resolution);

}  // namespace reckon::operations
