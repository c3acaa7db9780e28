#include "proof/month/ledger_part.h"

#include <fstream>
#include <sstream>
#include <utility>

#include "domain/invariant.h"
#include "messages/postings.h"

namespace reckon::proof {

void AddLedgerPart(Parts& parts, const std::string& name, LedgerEvidence evidence) {
  const std::vector<books::Posting> postings = std::exchange(evidence.facts.postings, {});
  const std::string rest = MonthJson(evidence);
  // No text can look like this, since its line break would be escaped.
  constexpr std::string_view kOpening = "\n  \"postings\": [";
  const size_t opening = rest.find(kOpening);
  Invariant(opening != rest.npos, "a ledger's facts have a list of postings");
  parts.Produce(name, [&](const Parts::Write& write) {
    write(std::string_view(rest).substr(0, opening + kOpening.size()));
    for (const books::Posting& posting : postings) {
      write(&posting == postings.data() ? "\n   " : ",\n   ");
      write(JsonOf(posting));
    }
    write(std::string_view(rest).substr(opening + kOpening.size()));
  });
}

LedgerEvidence ReadLedgerPart(const Parts& parts, const std::string& name) {
  std::vector<books::Posting> postings;
  std::string rest;
  std::ifstream file(parts.Get(name).path);
  try {
    rest = TakePostings(file, postings);
  } catch (const std::exception& error) {
    Refuse(name, error.what());
  }
  auto evidence = ParseMonthPart<LedgerEvidence>(std::istringstream(rest), name);
  evidence.facts.postings = std::move(postings);
  return evidence;
}

bool AreListedAlike(const books::Posting& a, const books::Posting& b) { return a == b || JsonOf(a) == JsonOf(b); }

}  // namespace reckon::proof
