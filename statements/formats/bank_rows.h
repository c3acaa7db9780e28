#pragma once

#include <string>

#include "statements/format.h"

namespace reckon::statements {

// The format `mapped` of a bank account, whose rows are entries. Its mapping must have had AddBankDefaults.
extern const Format kMappedBank;

// Lets a mapping do without what a bank's file seldom has: a reference, a status, a kind and the account.
void AddBankDefaults(RowMapping& mapping, const std::string& account);

}  // namespace reckon::statements
