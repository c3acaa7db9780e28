#pragma once

#include "domain/record.h"

namespace reckon::statements {

// Refuses a record without a reference, or whose text is too long, not UTF-8, or ruined by a spreadsheet.
void CheckRecord(const RecordView& record);

}  // namespace reckon::statements
