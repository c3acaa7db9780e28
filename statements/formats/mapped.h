#pragma once

#include "statements/mapped_table.h"
#include "statements/parser.h"

namespace reckon::statements {

// Reads CSV, XLSX or fixed-width text under the mapping in the reading's options.
// Throws NothingPassed, after all else is checked, if the filter leaves out every row.
void ReadMapped(ByteSource& bytes, Side side, Reading& reading, const MappedRowHooks& hooks = {});

}  // namespace reckon::statements
