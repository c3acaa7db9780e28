#include <fmt/core.h>

#include "activities/activities.h"
#include "config/shards.h"
#include "store/feed.h"
#include "store/shards.h"

namespace reckon::activities {
namespace {

int ShardCountAt(const StageCall& call, int64_t position) {
  if (call.config.shards != kShardsBySize) return call.config.shards;
  return ShardsFor(store::EstimateRecordsToMatch(*call.Db(), call.channel, call.batch, position));
}

}  // namespace

// Fixes the position of the merchant's records that all shards read, and how many shards there are.
StageResult Snapshot(const StageCall& call) {
  const store::FeedState feed = store::ReadFeedState(*call.Db(), call.channel);
  const bool complete = feed.CoverageOf(call.channel).Covers(SpanOf(call.batch.date, call.channel.rules.zone));
  const std::string incomplete =
      fmt::format("the merchant's records are not declared complete for {}{}", FormatDate(call.batch.date),
                  feed.ExportsThatLack(call.channel, call.batch.date));
  if (!complete && call.request.has_next_try_ms()) return call.Wait(incomplete);
  const int shard_count = ShardCountAt(call, feed.position);
  return call.Finish([&](store::Connection& db) {
    store::SetShardCount(db, call.batch, shard_count);
    // Once a revision is current, its position is the second level's to move.
    if (call.batch.is_draft()) store::SetFeedPosition(db, call.batch.id, feed.position);
    const std::string position = fmt::format("feed position {}", feed.position);
    return complete ? position : fmt::format("{}; {}, so unmatched rows are suspended", position, incomplete);
  });
}

}  // namespace reckon::activities
