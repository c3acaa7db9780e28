#pragma once

#include <map>
#include <vector>

#include "domain/coverage.h"
#include "engine/channel_view.h"
#include "store/batches.h"
#include "store/sealed_days.h"

namespace reckon::store {

// The source of a person's declaration, which speaks for all feeds.
inline constexpr std::string_view kEverySource;

// How far the merchant's records have come, as of one moment.
struct FeedState {
  int64_t position = 0;
  std::map<std::string, Coverage, std::less<>> coverage_by_source;

  Coverage CoverageOf(const Channel& channel) const;
  // For a channel with several exports, as " by exports.refunds". Else empty.
  std::string ExportsThatLack(const Channel& channel, ReconDate day) const;
};

FeedState ReadFeedState(Connection& db, const Channel& channel);
// Inside the transaction that holds the feed's lock. Returns whether it is news.
bool DeclareCoverage(Connection& db, const Channel& channel, std::string_view source, Span span);
// The same, for an undo or a rebuild.
void SetCoverage(Connection& db, const Channel& channel, std::string_view source, const Coverage& coverage);

engine::ChannelView ReadChannelView(Connection& db, const Channel& channel);
// The feed position that the channel's results stand for.
int64_t JudgedPosition(Connection& db, const Channel& channel);

inline engine::Statement StatementOf(const Batch& batch) {
  return {batch.id, batch.batch_no, batch.date, batch.revision, batch.feed_position, batch.rule_settings};
}

}  // namespace reckon::store
