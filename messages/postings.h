#pragma once

#include <nlohmann/json_fwd.hpp>

#include <iosfwd>
#include <string>
#include <vector>

#include "domain/books/posting.h"

// A ledger's postings as a month's bundle has them.
namespace reckon::books {

void to_json(nlohmann::json& out, const Posting& posting);
void from_json(const nlohmann::json& in, Posting& posting);

// On one line, with a replacement for each byte that is not UTF-8.
std::string JsonOf(const Posting& posting);

// Moves the elements of `facts.postings` into `postings`, and returns the rest of the document. There may be millions,
// so it holds only one of them as JSON at a time.
std::string TakePostings(std::istream& document, std::vector<Posting>& postings);

}  // namespace reckon::books
