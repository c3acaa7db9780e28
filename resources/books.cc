#include "resources/books.h"

#include <fmt/core.h>

#include "config/books_config.h"
#include "domain/books/reserves.h"
#include "domain/books/stated_gaps.h"
#include "domain/errors.h"
#include "resources/activity_journals.h"
#include "resources/earlier_statements.h"
#include "resources/ledger.h"
#include "store/books/facts.h"
#include "store/findings.h"

namespace reckon {
namespace {

using books::Topic;

// Inside a snapshot.
books::ChannelBooks ReadStoredBooks(store::Connection& db, const store::Channel& channel, const ChannelConfig& config,
                                    FollowedRows rows) {
  const auto topics = rows == FollowedRows::kAll ? std::vector{Topic::kPayout, Topic::kReserve, Topic::kDispute}
                                                 : std::vector{Topic::kPayout};
  books::ChannelBooks books{channel.rules.start_date, config.books->rules, store::ReadFacts(db, channel, topics)};
  if (config.settlement) store::ReadKnownPayouts(db, channel, books);
  return books;
}

// Inside the snapshot that `books` came from.
std::vector<SubjectFinding> FindOverdueReserves(store::Connection& db, const store::Channel& channel,
                                                const books::ChannelBooks& books,
                                                const std::function<void()>& keep_going) {
  const auto statements = store::StatementsWithRowsOf(db, channel, Topic::kReserve);
  return books::OverdueReserves(books, [&](ReconDate date) -> std::vector<books::FollowedRow> {
    if (!statements.contains(date)) return {};
    keep_going();
    return store::ReadFollowedRows(db, statements.at(date), date, Topic::kReserve);
  });
}

void CheckBalance(Resources& resources, store::Connection& db, const store::Channel& channel,
                  const books::ChannelBooks& books, std::vector<SubjectFinding> overdue_reserves) {
  std::vector<SubjectFinding> findings = books::BalanceMismatches(books, channel.rules.zone);
  std::ranges::move(overdue_reserves, std::back_inserter(findings));
  const auto counts =
      store::StoreFindings(db, resources.pool(), channel, "balance", findings, "the balance was rolled forward");
  if (counts.opened + counts.closed + counts.changed > 0) store::RefreshBatchStates(db, channel);
}

}  // namespace

books::ChannelBooks ReadBooks(Resources& resources, const store::Channel& channel, FollowedRows rows,
                              const std::function<void()>& keep_going) {
  const ChannelConfig& config = resources.config().Channel(channel.name);
  if (!config.books)
    throw InputRefused(fmt::format("{} is a set of wallets, and has no balance at a channel", channel.name));
  AddFactsOfEarlierStatements(resources, channel, keep_going);
  books::ChannelBooks books;
  const auto db = resources.pool().Get();
  store::ReadSnapshot(*db, [&] { books = ReadStoredBooks(*db, channel, config, rows); });
  return books;
}

std::string BooksLockName(const store::Channel& channel) { return fmt::format("books/{}", channel.id); }

void CheckBooks(Resources& resources, const store::Channel& channel, const std::function<void()>& keep_going) {
  const ChannelConfig& config = resources.config().Channel(channel.name);
  if (!config.books) return;
  const auto db = resources.pool().Get();
  const store::NamedLock lock(*db, BooksLockName(channel), keep_going);
  AddFactsOfEarlierStatements(resources, channel, keep_going);
  books::ChannelBooks books;
  std::vector<SubjectFinding> overdue_reserves;
  store::ReadSnapshot(*db, [&] {
    books = ReadStoredBooks(*db, channel, config, FollowedRows::kOfPayouts);
    overdue_reserves = FindOverdueReserves(*db, channel, books, keep_going);
  });
  CheckBalance(resources, *db, channel, books, std::move(overdue_reserves));
  KeepActivityJournals(resources.config(), *db, channel);
  const auto counts = JudgeLedger(resources, *db, channel, books, "the ledger was tied to the channel");
  if (counts.opened + counts.closed + counts.changed > 0) store::RefreshBatchStates(*db, channel);
}

}  // namespace reckon
