#pragma once

#include <memory>

#include "adapters/mysql/settings.h"
#include "adapters/postgres/settings.h"
#include "store/sources/feed_rows.h"

namespace reckon::store {

enum class Extreme : uint8_t { kLowest, kHighest };

// All that a feed asks of the merchant's database server. It can only read.
class SourceServer {
 public:
  virtual ~SourceServer() = default;

  virtual bool IsAlive() = 0;
  virtual Instant Now() = 0;
  // `name` is as in the settings.
  virtual SourceTable Describe(const std::string& name) = 0;
  // Whether there is a sign that the table is a copy, which may lag.
  virtual bool LooksLikeReplica(const SourceTable& table) = 0;
  // Such as "2026-08-18 10:30:00.25", in UTC if the column holds instants. Empty if no row has a time.
  virtual std::optional<std::string> ExtremeTime(const SourceTable& table, const SourceColumn& column,
                                                 Extreme extreme) = 0;
  // Whether any row has a NULL there, or a time that only stands for none.
  virtual bool HasBlankTimes(const SourceTable& table, const SourceColumn& column) = 0;
  // Rows are streamed, so `visit` may not use this server.
  virtual void ForEachRow(const SourceTable& table, const FeedColumns& columns, const FeedRowFilter& filter,
                          const std::function<void(const FeedRow&)>& visit) = 0;
};

std::unique_ptr<SourceServer> ConnectToSource(const mysql::Settings& settings);
// `keep_going` is called while the server is waited for, and may throw.
std::unique_ptr<SourceServer> ConnectToSource(const postgres::Settings& settings, std::function<void()> keep_going);

}  // namespace reckon::store
