#include "domain/orders.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "domain/kept_payments.h"
#include "domain/lists.h"

namespace reckon {
namespace {

using namespace kept;

bool AreWithinReach(const Trade& a, const Trade& b) {
  return std::abs(a.lead().date - b.lead().date) <= std::min(a.rules->within_days, b.rules->within_days);
}

std::vector<Payment> PaymentsThatWereKept(Trades trades, const Trades& returns) {
  std::vector<Payment> payments = DistinctPayments(std::move(trades));
  for (const auto& [back, minor] : StandingReturns(returns)) TakeBack(*back, minor, payments);
  std::erase_if(payments, [](const Payment& payment) { return payment.kept_minor == 0; });
  return payments;
}

std::string Describe(const Payment& payment) {
  const Record& row = *payment.trade->billed;
  std::string text = fmt::format("{} at {} on {}", row.merchant_ref.empty() ? row.channel_ref : row.merchant_ref,
                                 payment.trade->rules->channel, FormatDate(row.date));
  if (payment.kept_minor != row.amount_minor)
    text += fmt::format(" ({} refunded)", FormatMoney(row.amount_minor - payment.kept_minor, row.currency));
  return text;
}

// Empty unless more was kept of these equal payments than one of them.
std::optional<DuplicatePayment> DuplicateAmong(std::span<const Payment> equal) {
  const Trade& last = *equal.back().trade;
  const Record& row = *last.billed;
  int64_t surplus_minor = -row.amount_minor;
  for (const Payment& payment : equal) surplus_minor = CheckedAdd(surplus_minor, payment.kept_minor);
  if (surplus_minor <= 0) return std::nullopt;

  const auto shown = equal.last(std::min(equal.size(), kMostOtherRecords + 1));
  Finding finding{
      .type = DiffType::kDuplicatePayment,
      .date = row.date,
      .channel = row,
      .internal = last.booked,
      .others = Pluck(shown.first(shown.size() - 1), [](const Payment& payment) { return *payment.trade->billed; }),
      .record_count = std::ssize(equal) + 1,
      .run_type = RunType::kOrders,
      .explanation = fmt::format("the order {} has {} payments of {}: {}{}", last.order(), equal.size(),
                                 FormatMoney(row.amount_minor, row.currency),
                                 shown.size() < equal.size() ? "..., " : "", fmt::join(Pluck(shown, Describe), ", ")),
      .surplus_minor = surplus_minor};
  // A difference can be refunded once, so it stands for one payment. After that refund, the next has its own.
  const std::string subject = fmt::format("{} {:016x} {}", FormatDate(row.date), ClaimOf(View(row)), last.order());
  return DuplicatePayment{&last, {subject, std::move(finding)}};
}

std::optional<Record> SumOf(const Group& group, const RecordView* deciding) {
  if (deciding == nullptr) return std::nullopt;
  return Own(group.verdict.in_parts ? SumOfParts(group.members, *deciding) : *deciding);
}

}  // namespace

Trade::Trade(const OrderRules& rules, std::optional<Record> billed, std::optional<Record> booked)
    : rules(&rules), billed(std::move(billed)), booked(std::move(booked)) {}

Trade::Trade(const OrderRules& rules, const Group& group)
    : Trade(rules, SumOf(group, group.verdict.channel), SumOf(group, group.verdict.internal)) {}

std::string_view Trade::order() const {
  if (booked && !booked->order_ref.empty()) return booked->order_ref;
  return billed && (rules->rows_name_orders || billed->kind != Kind::kPayment) ? billed->order_ref : std::string_view();
}

std::string_view Trade::OrderOrReference() const { return order().empty() ? lead().merchant_ref : order(); }

std::vector<std::string_view> Trade::References() const {
  std::vector<std::string_view> references;
  for (const auto* record : {&billed, &booked}) {
    if (*record) references.insert(references.end(), {(*record)->merchant_ref, (*record)->channel_ref});
  }
  std::erase(references, "");
  return references;
}

std::vector<std::string_view> Trade::Names() const {
  if (order().empty()) return References();
  std::vector<std::string_view> names = {order()};
  if (lead().kind == Kind::kPayment) {
    std::ranges::copy(References(), std::back_inserter(names));
  } else if (billed && !billed->order_ref.empty()) {
    names.emplace_back(billed->order_ref);
  }
  return names;
}

bool IsReturnOrItsReversal(Kind kind) {
  return IsReturn(kind) || kind == Kind::kRefundReversal || kind == Kind::kChargebackReversal;
}

void OrderPrints::Add(Members slice, Outcome outcome, RefHash hash) {
  const Kind kind = slice.front()->kind;
  if (outcome == Outcome::kNoMatchNeeded || (kind != Kind::kPayment && !IsReturnOrItsReversal(kind))) return;
  const auto add = [hash](PrintList& list, size_t first_of_key, std::string_view name) {
    if (name.empty()) return;
    // Both sides mostly say the same, and an order that is listed twice looks paid twice.
    const Print print = PrintOf(name);
    if (list.size() == first_of_key || list.PrintAt(list.size() - 1) != print) list.Add(print, hash);
  };
  const size_t first_order = orders.size();
  const size_t first_mention = mentions.size();
  std::string_view last_merchant_ref;
  for (const RecordView* record : slice) {
    const bool is_payment = kind == Kind::kPayment;
    is_payment ? add(orders, first_order, record->order_ref) : add(mentions, first_mention, record->order_ref);
    if (is_payment ? outcome != Outcome::kLeftOver : !record->order_ref.empty()) continue;
    if (std::exchange(last_merchant_ref, record->merchant_ref) != record->merchant_ref)
      add(mentions, first_mention, record->merchant_ref);
    add(mentions, first_mention, record->channel_ref);
  }
  if (kind != Kind::kPayment || outcome != Outcome::kLeftOver || orders.size() > first_order) return;
  const auto row = std::ranges::find_if(slice, [](auto* r) { return r->side == Side::kChannel && r->settled(); });
  if (row != slice.end()) add(orders, first_order, (*row)->merchant_ref);
}

std::vector<DuplicatePayment> FindDuplicatePayments(Trades payments, const Trades& returns) {
  // Where our records lack a payment, its group shows that already.
  std::map<std::tuple<std::string_view, Currency, int64_t>, std::vector<Payment>> by_tenant_and_money;
  for (const Payment& payment : PaymentsThatWereKept(std::move(payments), returns)) {
    const Trade& trade = *payment.trade;
    if (IsSettled(trade.booked))
      by_tenant_and_money[{TenantOf(trade), trade.billed->currency, trade.billed->amount_minor}].push_back(payment);
  }
  std::vector<DuplicatePayment> duplicates;
  const auto are_far_apart = [](const Payment& a, const Payment& b) { return !AreWithinReach(*a.trade, *b.trade); };
  for (const auto& [key, equal] : by_tenant_and_money) {
    for (auto first = equal.begin(); first != equal.end();) {
      auto end = std::adjacent_find(first, equal.end(), are_far_apart);
      if (end != equal.end()) ++end;
      if (auto duplicate = DuplicateAmong({first, end})) duplicates.push_back(*std::move(duplicate));
      first = end;
    }
  }
  return duplicates;
}

bool PaysTheSameOrder(const Trade& lost, const Trade& other) {
  if (!IsSettled(other.billed) || other.billed->kind != Kind::kPayment) return false;
  const std::string_view order = lost.OrderOrReference();
  if (order.empty() || (order != other.order() && order != other.billed->merchant_ref)) return false;
  // Two lost orders count against each other only if both name their order.
  const bool is_paid = IsSettled(other.booked) || (!lost.order().empty() && lost.order() == other.order());
  return is_paid && lost.billed->amount_minor == other.billed->amount_minor &&
         lost.billed->currency == other.billed->currency && IdentityOf(lost) != IdentityOf(other) &&
         MayHaveOneTenant(lost, other) && AreWithinReach(lost, other);
}

std::optional<std::string> DescribeAsAlreadyPaid(const Trade& lost, Trades others, const Trades& returns) {
  const std::vector<Payment> kept = PaymentsThatWereKept(std::move(others), returns);
  if (kept.empty()) return std::nullopt;
  return fmt::format("the order {} is already paid by {}", lost.OrderOrReference(), Describe(kept.front()));
}

}  // namespace reckon
