#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "domain/record.h"
#include "statements/proposal/mapping_proposal.h"

namespace reckon::operations {

struct FileToMap {
  std::filesystem::path path;
  statements::MappingPurpose purpose;
  // Empty for UTF-8.
  std::string encoding;
};

struct ProposedMapping : statements::MappingProposal {
  // What the proposal makes of the file, with stand-ins for what is undecided. Times without an offset are read in UTC.
  std::vector<Record> first_records;
  int64_t records = 0;
  int64_t filtered = 0;
  // Why it cannot read all of the file.
  std::optional<std::string> refusal;
};

// Throws InputRefused for a file that is no table, or that has a built-in format.
ProposedMapping ProposeMapping(const FileToMap& file);

}  // namespace reckon::operations
