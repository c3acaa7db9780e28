#pragma once

#include <set>
#include <string>

#include "domain/bank_statement.h"

// Whether two files' entries of one day and amount can be the same entry.
namespace reckon {

// A shorter word may be a counter, or be shared by chance.
inline constexpr size_t kShortestTellingWord = 6;

// Those of its references and its text, in capitals.
std::set<std::string> TellingWordsOf(const BankLine& entry);

// An entry, and the download or interim report that has it.
struct ListedEntry {
  const BankLine& entry;
  const BankStatement& file;
};

// `day_is_spanned` says that a download runs through their whole day, so it should have every entry of the others.
bool PlainlyDiffer(const ListedEntry& a, const ListedEntry& b, bool day_is_spanned);

}  // namespace reckon
