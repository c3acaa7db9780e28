#pragma once

#include <optional>
#include <string>
#include <vector>

#include "domain/prints.h"
#include "domain/subject_finding.h"

// Orders that are paid more than once, under different keys. docs/matching.md has the rules.
namespace reckon {

// What these rules need to know of a channel.
struct OrderRules {
  std::string channel;
  std::string tenant;
  // Payments that are more days apart are no duplicates. Zero leaves the channel out.
  int within_days = 0;
  // False where a payment's row has an order_ref only because it is one capture of that order's payment.
  bool rows_name_orders = true;
};

// What one group says: a payment, or money that went back.
struct Trade {
  Trade(const OrderRules& rules, std::optional<Record> billed, std::optional<Record> booked);
  Trade(const OrderRules& rules, const Group& group);

  const Record& lead() const { return billed ? *billed : *booked; }
  // Empty if no record names one.
  std::string_view order() const;
  // Without an order_ref, the merchant's reference is taken for the order.
  std::string_view OrderOrReference() const;
  std::vector<std::string_view> References() const;
  // For a payment: what a refund may call it. For anything else: what it calls its payment.
  std::vector<std::string_view> Names() const;

  const OrderRules* rules;
  std::optional<Record> billed;
  std::optional<Record> booked;
};

using Trades = std::vector<const Trade*>;

// A refund, a chargeback, or the reversal of a payment or of one of those.
bool IsReturnOrItsReversal(Kind kind);

// Where one bucket's records speak of orders.
struct OrderPrints {
  // Of the order of each payment that has one, or that may be a lost order.
  PrintList orders;
  // Of the names in returns, and of the references of left-over payments. Either may change a known order.
  PrintList mentions;

  // For one key, with the first level's outcome.
  void Add(Members slice, Outcome outcome, RefHash hash);
};

struct DuplicatePayment {
  // The latest that is not refunded. The difference is on its channel and day.
  const Trade* payment = nullptr;
  SubjectFinding found;
};

// `payments` are all those of one order. Their order in the lists plays no part.
std::vector<DuplicatePayment> FindDuplicatePayments(Trades payments, const Trades& returns);

// Whether `other` is another payment of the same money for the order of `lost`, which our records lack.
bool PaysTheSameOrder(const Trade& lost, const Trade& other);
// For people. Empty if all of those `others` were refunded.
std::optional<std::string> DescribeAsAlreadyPaid(const Trade& lost, Trades others, const Trades& returns);

}  // namespace reckon
