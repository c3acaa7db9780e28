#pragma once

#include <string>

#include "domain/surplus.h"
#include "store/connection.h"

// What people have written off or matched without a second person. Names are compared without case and outer spaces.
namespace reckon::store {

// Each has a sum of its own.
enum class Allowance : uint8_t { kWrittenOff, kMatched };
constexpr auto NamesOf(Allowance) { return Names("written off", "matched"); }

Amounts UsedWithin(Connection& db, const std::string& person, Allowance allowance, Duration last);

// These two are for inside a transaction. The lock lasts until it ends.
void LockAllowances(Connection& db, const std::string& person);
void UseAllowance(Connection& db, const std::string& person, Allowance allowance, const Amounts& amounts_minor);

}  // namespace reckon::store
