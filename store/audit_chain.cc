#include "store/audit_chain.h"

#include <algorithm>

#include "adapters/files/digest.h"
#include "adapters/mysql/connection.h"
#include "store/pool.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

constexpr size_t kRowsPerLink = 100;
constexpr int kRowsPerTurn = 20'000;
// Far longer than any transaction lives.
constexpr auto kGapLife = std::chrono::hours(24);

struct Ids {
  int64_t first = 0;
  int64_t last = 0;

  std::string Text() const {
    return first == last ? "entry " + std::to_string(first)
                         : "entries " + std::to_string(first) + " to " + std::to_string(last);
  }
};

struct Entry {
  int64_t id = 0;
  // Each column as its length, a colon and its bytes; NULL as a dash.
  std::string bytes;
};

struct Link {
  int64_t position = 0;
  Ids ids;
  std::string sha256;
};

std::vector<Entry> ReadEntries(Connection& db, const Sql& condition) {
  std::vector<Entry> entries;
  db.Query({"SELECT id, at, channel_id, diff_id, diff_version, actor, action, status_before, status_after, reason"
            " FROM recon_audit WHERE ? ORDER BY id LIMIT ?",
            condition, kRowsPerTurn},
           [&](Row& row) {
             Entry& entry = entries.emplace_back();
             for (const mysql::Cell& cell : row.rest()) {
               entry.bytes.append(cell ? std::to_string(cell->size()) + ':' : "-").append(cell.value_or(""));
             }
             row.Read(entry.id);
           });
  return entries;
}

std::vector<Link> ReadLinks(Connection& db, const Sql& ending) {
  std::vector<Link> links;
  db.Query({"SELECT position, first_id, last_id, sha256 FROM recon_audit_link ?", ending}, [&](Row& row) {
    Link& link = links.emplace_back();
    row.Read(link.position, link.ids.first, link.ids.last, link.sha256);
  });
  return links;
}

std::string HashOf(std::string_view hash_before, std::span<const Entry> entries) {
  Digest digest(DigestKind::kSha256);
  digest.Update(hash_before);
  for (const Entry& entry : entries) digest.Update(entry.bytes);
  return digest.FinishHex();
}

constexpr char kHighestChained[] = "SELECT COALESCE(MAX(last_id), 0) FROM recon_audit_link";

// The lowest id in a gap that a committed row has by now.
std::optional<int64_t> FirstIdInGaps(Connection& db) {
  std::vector<Sql> gaps;
  db.Query("SELECT first_id, last_id FROM recon_audit_gap ORDER BY first_id", [&](Row& row) {
    Ids gap;
    row.Read(gap.first, gap.last);
    gaps.emplace_back(" OR id BETWEEN ? AND ?", gap.first, gap.last);
  });
  std::optional<int64_t> id;
  // The ranges are spelled out, because for a join with the gaps the server reads the whole log once for each.
  InSlices(gaps, [&](auto slice) {
    if (id) return;
    Sql within("FALSE");
    for (const Sql& gap : slice) within.Add("?", gap);
    id = db.Scalar<int64_t>({"SELECT id FROM recon_audit FORCE INDEX (PRIMARY) WHERE ? ORDER BY id LIMIT 1", within});
  });
  return id;
}

// `entries` are the next that are known from `first_id` on. The ids that are missing among them become gaps.
void Append(Connection& db, int64_t first_id, std::span<const Entry> entries, Instant gaps_seen_at) {
  const auto last = ReadLinks(db, "ORDER BY position DESC LIMIT 1");
  Link head = last.empty() ? Link() : last.front();
  mysql::RowInserter links(db, "INSERT INTO recon_audit_link");
  mysql::RowInserter gaps(db, "INSERT INTO recon_audit_gap");
  for (int64_t next_id = first_id; !entries.empty(); next_id = head.ids.last + 1) {
    if (entries.front().id > next_id) gaps.Add(next_id, entries.front().id - 1, gaps_seen_at);
    size_t count = 1;
    while (count < std::min(entries.size(), kRowsPerLink) && entries[count].id == entries[count - 1].id + 1) ++count;
    head = {head.position + 1, {entries.front().id, entries[count - 1].id}, HashOf(head.sha256, entries.first(count))};
    links.Add(head.position, head.ids.first, head.ids.last, head.sha256);
    entries = entries.subspan(count);
  }
  links.Flush();
  gaps.Flush();
}

bool ChainFirstFilledGap(Connection& db) {
  const std::optional<int64_t> filled = FirstIdInGaps(db);
  if (!filled) return false;
  Ids gap;
  Instant seen_at;
  db.Query({"SELECT first_id, last_id, seen_at FROM recon_audit_gap WHERE first_id <= ? ORDER BY first_id DESC LIMIT 1",
            *filled},
           [&](Row& row) { row.Read(gap.first, gap.last, seen_at); });
  const auto entries = ReadEntries(db, {"id BETWEEN ? AND ?", gap.first, gap.last});
  db.Transact([&] {
    db.Execute({"DELETE FROM recon_audit_gap WHERE first_id = ?", gap.first});
    Append(db, gap.first, entries, seen_at);
    const int64_t rest = entries.empty() ? gap.first : entries.back().id + 1;
    if (rest <= gap.last) db.Execute({"INSERT INTO recon_audit_gap VALUES (?, ?, ?)", rest, gap.last, seen_at});
  });
  return true;
}

bool ChainNewest(Connection& db) {
  const int64_t highest = *db.Scalar<int64_t>(kHighestChained);
  const auto entries = ReadEntries(db, {"id > ?", highest});
  if (!entries.empty()) db.Transact([&] { Append(db, highest + 1, entries, db.Now()); });
  return entries.size() == kRowsPerTurn;
}

void CheckLinks(Connection& db, std::string_view earlier_head, AuditVerdict& verdict, std::vector<Ids>& covered) {
  bool met_earlier_head = earlier_head.empty();
  for (int64_t position = 0;;) {
    const auto links =
        ReadLinks(db, {"WHERE position > ? ORDER BY position LIMIT ?", position, kRowsPerTurn / kRowsPerLink});
    if (links.empty()) break;
    Sql within("FALSE");
    for (const Link& link : links) within.Add(" OR id BETWEEN ? AND ?", link.ids.first, link.ids.last);
    const auto entries = ReadEntries(db, within);
    for (const Link& link : links) {
      const std::span<const Entry> own(
          std::ranges::lower_bound(entries, link.ids.first, {}, &Entry::id),
          std::ranges::upper_bound(entries, std::max(link.ids.first, link.ids.last), {}, &Entry::id));
      if (link.position != position + 1) {
        verdict.faults.push_back("links were removed from the chain before " + link.ids.Text());
      } else if (HashOf(verdict.head, own) != link.sha256) {
        const bool whole = std::ssize(own) == link.ids.last - link.ids.first + 1;
        verdict.faults.push_back(std::string("something was ") + (whole ? "changed in " : "removed from ") +
                                 link.ids.Text());
      }
      covered.push_back(link.ids);
      verdict.entries += std::ssize(own);
      verdict.head = link.sha256;
      position = link.position;
      met_earlier_head |= link.sha256 == earlier_head;
    }
  }
  if (!met_earlier_head)
    verdict.faults.emplace_back("the given head is not in the chain: the log was cut short or rewritten");
}

// Rows beyond the last link, and in gaps, are only waiting for their turn.
void CheckNothingIsBetween(Connection& db, std::vector<Ids> covered, AuditVerdict& verdict) {
  db.Query("SELECT first_id, last_id FROM recon_audit_gap", [&](Row& row) {
    Ids& gap = covered.emplace_back();
    row.Read(gap.first, gap.last);
  });
  std::ranges::sort(covered, {}, &Ids::first);
  int64_t next = INT64_MIN;
  for (const Ids& ids : covered) {
    if (ids.first > next) {
      const auto stray =
          db.Scalar<int64_t>({"SELECT MIN(id) FROM recon_audit WHERE id >= ? AND id < ?", next, ids.first});
      if (stray) verdict.faults.push_back(Ids{*stray, *stray}.Text() + " was added outside the chain");
    }
    next = std::max(next, ids.last + 1);
  }
}

}  // namespace

void ExtendAuditChain(Connection& db) {
  if (!db.Exists({"SELECT 1 FROM recon_audit WHERE id > (?)", Sql(kHighestChained)}) && !FirstIdInGaps(db)) {
    return;
  }
  const NamedLock lock(db, "audit chain");
  while (ChainFirstFilledGap(db) || ChainNewest(db)) {
  }
  db.Execute({"DELETE FROM recon_audit_gap WHERE seen_at < ?", db.Now() - kGapLife});
}

AuditVerdict VerifyAuditChain(Connection& db, std::string_view earlier_head) {
  constexpr size_t kMostFaults = 100;
  AuditVerdict verdict;
  db.ReadSnapshot([&] {
    std::vector<Ids> covered;
    CheckLinks(db, earlier_head, verdict, covered);
    CheckNothingIsBetween(db, std::move(covered), verdict);
  });
  verdict.faults.resize(std::min(verdict.faults.size(), kMostFaults));
  return verdict;
}

}  // namespace reckon::store
