#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "domain/byte_source.h"
#include "statements/proposal/column_profile.h"

namespace reckon::statements {

// A file of which nothing is known but that it is a table.
struct TableProfile {
  std::vector<ColumnProfile> columns;
  int64_t rows = 0;
  // Set only if several sheets of a workbook hold a table.
  std::string sheet;
};

// Reads all of a CSV file, or of a workbook's first table. Throws InputRefused if it finds no header.
TableProfile ProfileTable(ByteSource& bytes, std::string_view encoding);

}  // namespace reckon::statements
