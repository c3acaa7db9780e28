#pragma once

#include <vector>

#include "domain/bank_statement.h"
#include "jobs/output.h"

namespace reckon::jobs {

Fields BankEntryFields(const BankLine& entry);

}  // namespace reckon::jobs
