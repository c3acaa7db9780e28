#include "store/books/postings.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "adapters/mysql/connection.h"
#include "domain/errors.h"
#include "store/closes.h"

namespace reckon::store {
namespace {

using books::Posting;

struct Comparison : PostingChanges {
  std::set<ReconDate> days;
};

// Where in its file a posting stands is no change.
Comparison Compare(std::span<const Posting> before, std::span<const Posting> after) {
  using Content = std::tuple<ReconDate, Currency, int64_t, std::string_view, std::string_view, std::string_view>;
  std::map<Content, int64_t> more;
  const auto count = [&](std::span<const Posting> postings, int step) {
    for (const Posting& p : postings) more[{p.date, p.currency, p.amount_minor, p.id, p.reference, p.text}] += step;
  };
  count(before, -1);
  count(after, 1);
  Comparison changes;
  for (const auto& [content, by] : more) {
    if (by == 0) continue;
    (by > 0 ? changes.added : changes.withdrawn) += std::abs(by);
    changes.days.insert(std::get<ReconDate>(content));
  }
  return changes;
}

// An export of other days, or a cut one, would otherwise look like many missing postings. A changed posting stays.
void RequireMostPostingsStay(const std::string& name, std::span<const Posting> before, std::span<const Posting> after) {
  std::map<ReconDate, std::pair<int64_t, int64_t>> counts;
  for (const Posting& p : before) ++counts[p.date].first;
  for (const Posting& p : after) ++counts[p.date].second;
  for (const auto& [day, count] : counts) {
    const auto [had, has] = count;
    if (has * 2 >= had) continue;
    throw InputRefused(
        fmt::format("{} would take away {} of the {} postings that earlier files gave for {}. If the file and its days "
                    "are right, give --replace",
                    name, had - has, had, FormatDate(day)));
  }
}

bool AreAllAmong(std::span<const books::LedgerBalance> balances, std::vector<books::LedgerBalance> known) {
  for (books::LedgerBalance& balance : known) balance.file_id = 0;
  return std::ranges::all_of(balances, [&](const auto& balance) { return std::ranges::count(known, balance) > 0; });
}

// In order of day, and within a day as their file has them.
void QueryPostings(Connection& db, const std::map<ReconDate, uint32_t>& counting, const mysql::Sql& columns,
                   const std::function<void(mysql::Row&)>& read) {
  for (auto first = counting.begin(); first != counting.end();) {
    const uint32_t id = first->second;
    const auto end = std::find_if(first, counting.end(), [&](const auto& entry) { return entry.second != id; });
    db.Query({"SELECT ? FROM recon_ledger_posting WHERE import_id = ? AND posted_on BETWEEN ? AND ?"
              " ORDER BY posted_on, posting_no",
              columns, id, first->first, std::prev(end)->first},
             read);
    first = end;
  }
}

}  // namespace

std::vector<Import> ImportsOfLedger(Connection& db, const Channel& channel, CoveredDays days) {
  return FindImports(db, {.channel_id = channel.id, .days = {{days.first, days.last}}, .kind = ImportKind::kLedger});
}

std::map<ReconDate, uint32_t> CountingImports(Connection& db, const Channel& channel, CoveredDays days) {
  std::map<ReconDate, uint32_t> counting;
  for (const Import& import : ImportsOfLedger(db, channel, days)) {
    if (!import.in_force()) continue;
    const CoveredDays reach = import.reach.value();
    for (ReconDate day = std::max(reach.first, days.first); day <= std::min(reach.last, days.last); ++day)
      counting[day] = import.id;
  }
  return counting;
}

std::vector<Posting> ReadPostings(Connection& db, const std::map<ReconDate, uint32_t>& counting) {
  std::vector<Posting> postings;
  QueryPostings(db, counting, "import_id, posted_on, currency, amount_minor, posting_id, reference, wording, line_no",
                [&](mysql::Row& row) {
                  Posting& p = postings.emplace_back();
                  row.Read(p.file_id, p.date, p.currency, p.amount_minor, p.id, p.reference, p.text, p.line);
                });
  return postings;
}

void ForEachPostedAmount(Connection& db, const std::map<ReconDate, uint32_t>& counting,
                         const std::function<void(ReconDate, Currency, int64_t)>& visit) {
  QueryPostings(db, counting, "posted_on, currency, amount_minor", [&](mysql::Row& row) {
    Posting p;
    row.Read(p.date, p.currency, p.amount_minor);
    visit(p.date, p.currency, p.amount_minor);
  });
}

std::vector<books::LedgerBalance> ReadStatedBalances(Connection& db, const Channel& channel,
                                                     const std::map<ReconDate, uint32_t>& counting) {
  std::vector<books::LedgerBalance> balances;
  db.Query({"SELECT begins_on, currency, amount_minor, import_id FROM recon_ledger_balance WHERE channel_id = ?"
            " ORDER BY begins_on, currency",
            channel.id},
           [&](mysql::Row& row) {
             books::LedgerBalance b;
             row.Read(b.date, b.currency, b.amount_minor, b.file_id);
             if (counting.contains(b.date) && counting.at(b.date) == b.file_id) balances.push_back(b);
           });
  return balances;
}

PostingChanges StorePostings(Connection& db, const Channel& channel, Import import, const LedgerContent& content) {
  const auto postings = content.postings;
  const CoveredDays days = import.reach.value();
  const auto counting = CountingImports(db, channel, days);
  const std::vector<Posting> before = ReadPostings(db, counting);
  Comparison changes = Compare(before, postings);
  if (changes.days.empty() && std::ssize(counting) == days.last - days.first + 1 &&
      AreAllAmong(content.stated, ReadStatedBalances(db, channel, counting))) {
    return {};
  }
  std::erase_if(changes.days, [&](ReconDate day) { return !counting.contains(day); });
  RequireNoneClosed(db, channel, changes.days);
  if (!content.replace) RequireMostPostingsStay(import.file.name, before, postings);

  import.id = AddSourceFile(db, channel, std::nullopt, import.file);
  import.channel_id = channel.id;
  import.kind = ImportKind::kLedger;
  import.read = std::ssize(postings);
  import.added = changes.added;
  import.withdrawn = changes.withdrawn;
  AddImport(db, import);
  mysql::RowInserter rows(db, "INSERT INTO recon_ledger_posting");
  for (uint32_t number = 0; const Posting& p : postings)
    rows.Add(import.id, p.date, ++number, channel.id, p.currency, p.amount_minor, p.id, p.reference, p.text, p.line);
  rows.Flush();
  mysql::RowInserter balances(db, "INSERT INTO recon_ledger_balance");
  for (const auto& b : content.stated) balances.Add(import.id, b.currency, channel.id, b.date, b.amount_minor);
  balances.Flush();
  return {import.id, changes.added, changes.withdrawn};
}

void RequireNoClosedDayChanged(Connection& db, const Channel& channel, const Import& undone) {
  const CoveredDays days = undone.reach.value();
  const auto now = CountingImports(db, channel, days);
  auto before = now;
  for (ReconDate day = days.first; day <= days.last; ++day) before[day] = std::max(before[day], undone.id);
  RequireNoneClosed(db, channel, Compare(ReadPostings(db, before), ReadPostings(db, now)).days);
}

}  // namespace reckon::store
