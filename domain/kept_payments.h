#pragma once

#include <tuple>

#include "domain/orders.h"

// How much the merchant has kept of each payment of an order, after its returns.
namespace reckon::kept {

struct Payment {
  const Trade* trade = nullptr;
  // What has not gone back.
  int64_t kept_minor = 0;
};

bool IsSettled(const std::optional<Record>& record);
bool IsReturn(Kind kind);
std::string_view TenantOf(const Trade& trade);
bool MayHaveOneTenant(const Trade& a, const Trade& b);

// Equal for one payment that two channels, or two keys, both show.
using Identity = std::tuple<std::string_view, std::string_view, Instant>;
Identity IdentityOf(const Trade& payment);

// The statement's settled payments, each once, the earliest first.
std::vector<Payment> DistinctPayments(Trades trades);
// Each settled return, with what its reversals leave of it.
std::vector<std::pair<const Trade*, int64_t>> StandingReturns(Trades trades);
// A return that names only the order goes to the payment that it fits best, and what is over to the next.
void TakeBack(const Trade& back, int64_t minor, std::vector<Payment>& payments);

}  // namespace reckon::kept
