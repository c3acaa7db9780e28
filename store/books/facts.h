#pragma once

#include <functional>
#include <vector>

#include "domain/books/channel_books.h"
#include "store/batches.h"

namespace reckon::store {

// Inside a transaction. It replaces what an earlier attempt stored.
void StoreFacts(Connection& db, uint32_t batch_id, const books::StatementFacts& facts);
void DeleteFacts(Connection& db, uint32_t batch_id);

// The statements in force that an earlier release parsed.
std::vector<Batch> StatementsWithoutFacts(Connection& db, const Channel& channel);
// Does nothing if another process has been quicker.
void AddMissingFacts(Connection& db, uint32_t batch_id, const books::StatementFacts& facts);
// As the parser counted them.
std::map<Currency, Tally> TotalsOfStatement(Connection& db, uint32_t batch_id);
void ForEachRowOf(Connection& db, const Batch& statement, const std::function<void(const RecordView&)>& visit);

// Of the statements in force, with the followed rows of these topics.
std::map<ReconDate, books::StatementFacts> ReadFacts(Connection& db, const Channel& channel,
                                                     const std::vector<books::Topic>& topics);
// The ids of the statements in force that have followed rows of the topic.
std::map<ReconDate, uint32_t> StatementsWithRowsOf(Connection& db, const Channel& channel, books::Topic topic);
std::vector<books::FollowedRow> ReadFollowedRows(Connection& db, uint32_t batch_id, ReconDate date, books::Topic topic);
// Sets `payouts` and `returns` to what the last settlement run found.
void ReadKnownPayouts(Connection& db, const Channel& channel, books::ChannelBooks& into);

}  // namespace reckon::store
