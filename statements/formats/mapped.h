#pragma once

#include "statements/parser.h"

namespace reckon::statements {

// Reads CSV, XLSX or fixed-width text under the mapping in the reading's options.
void ReadMapped(ByteSource& bytes, Side side, Reading& reading);

}  // namespace reckon::statements
