#pragma once

#include "domain/orders.h"

// Keeps a refund from giving back money that has gone back already. docs/repair.md has the rules.
namespace reckon {

// One that Reckon has asked for, and that the payment service has not refused.
struct SentRefund {
  std::string repair_no;
  const OrderRules* rules = nullptr;
  // Of the payment's row.
  uint64_t claim = 0;
};

// All that is known to have gone back, or to be on its way. One refund may be in all three lists.
struct KnownReturns {
  // Of the days that have been run, with their reversals.
  Trades judged;
  // In the merchant's records as they are now, settled or not.
  std::vector<Trade> recorded;
  std::vector<SentRefund> sent;
};

// The finding's own payment, and then the statement's other rows under its key.
std::vector<Trade> PaymentsIn(const Finding& finding, const OrderRules& rules);
// Whether `other` is a further payment for the order of `payment`, of any amount.
bool IsOfTheSameOrder(const Trade& payment, const Trade& other);

// Why the first of an order's `payments`, which is the finding's, may not be refunded. Empty if it may.
std::optional<std::string> ObjectionToRefund(const Finding& finding, const Trades& payments, const KnownReturns& known);

// For a finding that a refund does not suit: why, and what to do instead.
std::string WhyNoRefundSuits(const Finding& finding);

}  // namespace reckon
