#include "store/feed.h"

#include <absl/strings/str_join.h>

#include "adapters/mysql/connection.h"
#include "store/sql/batches.h"

namespace reckon::store {

using mysql::Row;

Coverage FeedState::CoverageOf(const Channel& channel) const {
  const auto of = [this](std::string_view source) {
    const auto found = coverage_by_source.find(source);
    return found != coverage_by_source.end() ? found->second : Coverage();
  };
  Coverage coverage = channel.feed_sources.empty() ? Coverage() : of(channel.feed_sources.front());
  for (const auto& source : channel.feed_sources) coverage = coverage.Intersection(of(source));
  coverage.Add(of(kEverySource));
  for (const auto& name : channel.further_exports) coverage = coverage.Intersection(of(name));
  return coverage;
}

std::string FeedState::ExportsThatLack(const Channel& channel, ReconDate day) const {
  if (channel.further_exports.empty()) return "";
  const Span span = SpanOf(day, channel.rules.zone);
  std::vector<std::string> lacking;
  if (!CoverageOf({.feed_sources = channel.feed_sources}).Covers(span)) lacking.emplace_back("flows");
  for (const std::string& name : channel.further_exports) {
    const auto found = coverage_by_source.find(name);
    if (found == coverage_by_source.end() || !found->second.Covers(span)) lacking.push_back("exports." + name);
  }
  return " by " + absl::StrJoin(lacking, " and ");
}

FeedState ReadFeedState(Connection& db, const Channel& channel) {
  FeedState state;
  // One statement, because coverage read later than the position could promise records that the position lacks.
  db.Query({"SELECT f.position, c.source, c.begins_at, c.ends_at FROM recon_feed f"
            " LEFT JOIN recon_feed_coverage c ON c.channel_id = f.channel_id WHERE f.channel_id = ?",
            channel.id},
           [&](Row& row) {
             row.Read(state.position);
             const auto source = row.Next<std::optional<std::string>>();
             if (!source) return;
             Span span;
             row.Read(span.begin, span.end);
             state.coverage_by_source[*source].Add(span);
           });
  return state;
}

bool DeclareCoverage(Connection& db, const Channel& channel, std::string_view source, Span span) {
  Coverage coverage = ReadFeedState(db, channel).coverage_by_source[std::string(source)];
  if (coverage.Covers(span)) return false;
  coverage.Add(span);
  SetCoverage(db, channel, source, coverage);
  return true;
}

void SetCoverage(Connection& db, const Channel& channel, std::string_view source, const Coverage& coverage) {
  db.Execute({"DELETE FROM recon_feed_coverage WHERE channel_id = ? AND source = ?", channel.id, source});
  mysql::RowInserter rows(db, "INSERT INTO recon_feed_coverage");
  for (const Span& part : coverage.spans()) rows.Add(channel.id, source, part.begin, part.end);
  rows.Flush();
}

engine::ChannelView ReadChannelView(Connection& db, const Channel& channel) {
  const FeedState feed = ReadFeedState(db, channel);
  engine::ChannelView view{.position = feed.position, .completeness = {.feed = feed.CoverageOf(channel)}};
  for (const Batch& batch : FindBatches(db, {"channel_id = ? AND counts = 1", channel.id})) {
    view.completeness.statements[batch.date] = batch.covered_kinds;
    view.statements[batch.date] = StatementOf(batch);
  }
  // Only with this index and this grouping does the server jump from day to day.
  db.Query({"SELECT recon_date, MAX(position) FROM recon_feed_change FORCE INDEX (by_position) WHERE channel_id = ?"
            " GROUP BY channel_id, recon_date",
            channel.id},
           [&](Row& row) {
             const auto date = row.Next<ReconDate>();
             row.Read(view.record_days[date]);
           });
  view.sealed = ReadSealedDays(db);
  return view;
}

int64_t JudgedPosition(Connection& db, const Channel& channel) {
  return *db.Scalar<int64_t>({"SELECT judged_position FROM recon_channel WHERE id = ?", channel.id});
}

}  // namespace reckon::store
