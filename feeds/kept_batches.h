#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <map>
#include <set>
#include <string>

#include "config/feed_config.h"
#include "engine/version_store.h"
#include "feeds/kept_rows.h"
#include "store/feed_batches.h"
#include "store/pool.h"

namespace reckon::feeds {

// The batches of a channel's live feeds, for reading them again.
class KeptBatches {
 public:
  // Times without an offset are read in the zone of `channel`, unless a feed has its own.
  KeptBatches(store::Pool& pool, const store::Channel& channel, const ChannelConfig& config);

  bool HasRowsOf(const store::Import& batch) const { return batches_.contains(batch.id); }
  // Null if its feed is no longer configured as a live feed.
  const FeedConfig* PresentSettingsOf(const store::Import& batch) const;
  // These need its rows: the settings that chose its columns, and those that it was last read with.
  const FeedConfig& FirstSettingsOf(const store::Import& batch) { return Kept(batches_.at(batch.id).kept_with); }
  const FeedConfig& LastSettingsOf(const store::Import& batch) { return Kept(batch.file.read_with); }

  // Call it for the batches in order. Throws InputRefused, naming the import, if `settings` cannot read a row.
  void Read(const store::Import& batch, const FeedConfig& settings, const engine::IncomingRecords::Visit& visit);
  // As store::ReadAgain, for an undo.
  bool ReadAsLastTime(const store::Import& batch, const engine::IncomingRecords::Visit& visit);

 private:
  const FeedConfig& Kept(const std::string& read_with);
  int64_t MovedVersion(RowReader& reader, const RowUse& use);

  store::Pool& pool_;
  const store::Channel& channel_;
  const ChannelConfig& config_;
  const std::map<uint32_t, store::KeptBatch> batches_;
  std::map<std::string, FeedConfig> kept_settings_;
  std::set<std::string> feeds_with_new_filter_;
  // Hashes of the payment_ids that have passed a new filter so far.
  absl::flat_hash_set<size_t> passed_;
  // By the hash of the payment_id.
  absl::flat_hash_map<size_t, std::chrono::microseconds> version_shifts_;
};

// A column that `now` looks for and `before` did not, if there is one.
std::optional<std::string> NewColumnOf(const FeedConfig& now, const FeedConfig& before);
// Whether `now` takes rows, or tells changes apart, that a feed with `before` has passed over.
bool SeesMoreThan(const FeedConfig& now, const FeedConfig& before);

}  // namespace reckon::feeds
