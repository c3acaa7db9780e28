#pragma once

#include <string>

#include "domain/surplus.h"
#include "store/connection.h"

// What people have written off without a second person. Names are compared without case and outer spaces.
namespace reckon::store {

Amounts WrittenOffWithin(Connection& db, const std::string& person, Duration last);

// These two are for inside a transaction. The lock lasts until it ends.
void LockWriteOffs(Connection& db, const std::string& person);
void AddWriteOff(Connection& db, const std::string& person, const Amounts& amounts_minor);

}  // namespace reckon::store
