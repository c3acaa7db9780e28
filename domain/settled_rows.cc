#include "domain/settled_rows.h"

namespace reckon {

std::vector<const Record*> SettledRowsOf(const Finding& finding) {
  std::vector<const Record*> rows;
  if (finding.channel && finding.channel->settled()) rows.push_back(&*finding.channel);
  for (const Record& other : finding.others) {
    if (other.side == Side::kChannel && other.settled()) rows.push_back(&other);
  }
  return rows;
}

}  // namespace reckon
