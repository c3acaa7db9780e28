#include "domain/refund_guard.h"

#include <fmt/format.h>

#include <algorithm>

#include "domain/kept_payments.h"

namespace reckon {
namespace {

using kept::Payment;

constexpr std::string_view kRefundItYourself =
    "If more is to go back, refund it in your payment service, and resolve the difference as fixed if it stays open";

std::string_view NumberOf(const Record& record) {
  return record.merchant_ref.empty() ? record.channel_ref : record.merchant_ref;
}

bool HaveEqualMoney(const Trade& a, const Trade& b) {
  return a.billed->amount_minor == b.billed->amount_minor && a.billed->currency == b.billed->currency;
}

bool IsCountedAmong(const Trades& judged, const Trade& recorded) {
  return std::ranges::any_of(judged, [&](const Trade* back) {
    return back->rules == recorded.rules && back->lead().settled() && back->booked &&
           back->booked->occurred_at == recorded.booked->occurred_at &&
           ClaimOf(View(*back->booked)) == ClaimOf(View(*recorded.booked));
  });
}

// What is left of an order's payments, and which returns took from those that equal one of them.
class OrderBalance {
 public:
  OrderBalance(const Trades& payments, const KnownReturns& known)
      : own_(*payments.front()), payments_(kept::DistinctPayments(payments)) {
    for (const auto& [back, minor] : kept::StandingReturns(known.judged)) TakeBack(*back, minor);
    for (const Trade& back : known.recorded) {
      if (!IsCountedAmong(known.judged, back)) TakeBack(back, back.booked->amount_minor);
    }
    // Last, so that a refund which the records show by now is not taken from a second payment.
    for (const SentRefund& refund : known.sent) TakeBack(refund);
  }

  int64_t KeptOfOwnMinor() const {
    const auto identity = [](const Payment& payment) { return kept::IdentityOf(*payment.trade); };
    const auto own = std::ranges::find(payments_, kept::IdentityOf(own_), identity);
    return own != payments_.end() ? own->kept_minor : 0;
  }

  int64_t KeptOfEqualMinor() const {
    int64_t sum = 0;
    for (const Payment& payment : payments_) {
      if (HaveEqualMoney(own_, *payment.trade)) sum = CheckedAdd(sum, payment.kept_minor);
    }
    return sum;
  }

  // For people.
  const std::vector<std::string>& returns() const { return returns_; }

 private:
  void TakeBack(const Trade& back, int64_t minor) {
    const int64_t before_minor = KeptOfEqualMinor();
    kept::TakeBack(back, minor, payments_);
    if (KeptOfEqualMinor() == before_minor) return;
    const Record& record = back.lead();
    returns_.push_back(fmt::format("{} {} of {} at {} on {} is {} {}", Name(record.kind), NumberOf(record),
                                   FormatMoney(record.amount_minor, record.currency), back.rules->channel,
                                   FormatDate(record.date), Name(record.status),
                                   back.billed ? "on the statement" : "in your records"));
  }

  void TakeBack(const SentRefund& refund) {
    for (Payment& payment : payments_) {
      const Trade& trade = *payment.trade;
      if (trade.rules != refund.rules || ClaimOf(View(*trade.billed)) != refund.claim) continue;
      payment.kept_minor = 0;
      if (!HaveEqualMoney(own_, trade)) continue;
      returns_.push_back(fmt::format("the refund of {} at {} was sent as {}", NumberOf(*trade.billed),
                                     trade.rules->channel, refund.repair_no));
    }
  }

  const Trade& own_;
  std::vector<Payment> payments_;
  std::vector<std::string> returns_;
};

}  // namespace

std::vector<Trade> PaymentsIn(const Finding& finding, const OrderRules& rules) {
  std::vector<Trade> payments = {Trade(rules, finding.channel, finding.internal)};
  if (finding.type != DiffType::kDuplicateRecord) return payments;
  for (const Record& other : finding.others) {
    if (other.side == Side::kChannel && other.channel_ref != finding.channel->channel_ref)
      payments.emplace_back(rules, other, std::nullopt);
  }
  return payments;
}

bool IsOfTheSameOrder(const Trade& payment, const Trade& other) {
  if (!other.billed || HaveEqualMoney(payment, other)) return PaysTheSameOrder(payment, other);
  return !other.order().empty() && other.order() == payment.order() && kept::MayHaveOneTenant(payment, other);
}

std::optional<std::string> ObjectionToRefund(const Finding& finding, const Trades& payments,
                                             const KnownReturns& known) {
  const OrderBalance balance(payments, known);
  const Trade& own = *payments.front();
  const int64_t amount_minor = own.billed->amount_minor;
  const bool is_whole = balance.KeptOfOwnMinor() == amount_minor;
  if (is_whole && balance.KeptOfEqualMinor() - amount_minor >= amount_minor) return std::nullopt;
  if (balance.returns().empty()) {
    // The only payment of an order may be refunded if our records do not claim it.
    if (finding.run_type != RunType::kOrders) return std::nullopt;
    return fmt::format("no other payment of the order {} can be read any more. {}", own.order(), kRefundItYourself);
  }
  const std::string fault = is_whole ? fmt::format("a refund of {} would leave the order {} short of its price",
                                                   NumberOf(*own.billed), own.OrderOrReference())
                                     : fmt::format("money has gone back for {} already", NumberOf(*own.billed));
  return fmt::format("{}: {}", fault, fmt::join(balance.returns(), ", and "));
}

std::string WhyNoRefundSuits(const Finding& finding) {
  if (finding.run_type == RunType::kOrders) {
    const Record& row = *finding.channel;
    return fmt::format("only {} is left to give back, and Reckon refunds only the whole payment of {}. {}",
                       FormatMoney(finding.surplus_minor.value(), row.currency),
                       FormatMoney(row.amount_minor, row.currency), kRefundItYourself);
  }
  if (finding.run_type == RunType::kMatching && finding.type == DiffType::kDuplicateRecord &&
      finding.lead().kind == Kind::kPayment && kept::IsSettled(finding.channel) && kept::IsSettled(finding.internal)) {
    return "your records claim the latest payment under this number, so it may be that of another order. If it is "
           "one payment too many, cancel it in your records and ask again, or refund it in your payment service "
           "and resolve the difference as fixed";
  }
  return "Reckon refunds only a whole payment that the statement shows as paid, and that your records do not claim";
}

}  // namespace reckon
