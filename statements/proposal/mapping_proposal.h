#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "domain/match_key.h"
#include "domain/names.h"
#include "statements/proposal/table_profile.h"

namespace reckon::statements {

enum class MappedFile : uint8_t { kRecords, kStatement, kBank };
constexpr auto NamesOf(MappedFile) { return Names("records", "statement", "bank"); }

struct MappingPurpose {
  MappedFile file = MappedFile::kRecords;
  // Or the bank. Its name helps to tell which rows of an export are meant.
  std::string channel;
  std::string further_export;
  // Unset if the channel is not configured yet.
  std::optional<MatchOn> match_on;
  // The channel is a bank account, whose rules read the party and the text.
  bool for_bank_rules = false;
};

// A mapping for a person to check. Nothing that reads a file at run time uses it.
struct MappingProposal {
  struct Setting {
    // As TOML: `columns.time`, and `["paid_at", "created_at"]`.
    std::string key;
    std::string value;
    // Why its value is "?", which no import accepts. Empty if it is decided.
    std::string question;
    // What stands in for a "?" in the preview. Without it, the setting is left out there.
    std::string for_preview;
  };

  std::vector<Setting> settings;
  // What was assumed, and is worth a look.
  std::vector<std::string> notes;
};

MappingProposal ProposeMapping(const TableProfile& table, const MappingPurpose& purpose);

// A TOML string.
std::string TomlText(std::string_view text);

}  // namespace reckon::statements
