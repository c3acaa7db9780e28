#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "domain/books/posting.h"
#include "store/imports.h"

// The postings of a channel's clearing account. For each day, the latest import in force that covers it counts.
namespace reckon::store {

// With those that were undone, in order of id.
std::vector<Import> ImportsOfLedger(Connection& db, const Channel& channel, CoveredDays days);
// Each of these days that is covered, with the id of the import that counts.
std::map<ReconDate, uint32_t> CountingImports(Connection& db, const Channel& channel, CoveredDays days);
// In order of day.
std::vector<books::Posting> ReadPostings(Connection& db, const std::map<ReconDate, uint32_t>& counting);
// The same postings, one at a time and without their texts.
void ForEachPostedAmount(Connection& db, const std::map<ReconDate, uint32_t>& counting,
                         const std::function<void(ReconDate, Currency, int64_t amount_minor)>& visit);
// In order of day. A file's balance counts as long as the file counts for its first day.
std::vector<books::LedgerBalance> ReadStatedBalances(Connection& db, const Channel& channel,
                                                     const std::map<ReconDate, uint32_t>& counting);

struct LedgerContent {
  std::span<const books::Posting> postings;
  std::span<const books::LedgerBalance> stated;
  // It is right even where it takes most of a day's postings away.
  bool replace = false;
};

struct PostingChanges {
  // Empty if nothing was stored, because the days had just these postings and balances already.
  std::optional<uint32_t> import_id;
  int64_t added = 0;
  int64_t withdrawn = 0;
};

// These two need the channel's lock. They throw InputRefused if they would change the postings of a closed day.

// `import` has its file, its days in `reach`, and who brought it. The first postings of a closed day are taken.
// Without `replace`, it also refuses to take most of a day's postings away.
PostingChanges StorePostings(Connection& db, const Channel& channel, Import import, const LedgerContent& content);
void RequireNoClosedDayChanged(Connection& db, const Channel& channel, const Import& undone);

}  // namespace reckon::store
