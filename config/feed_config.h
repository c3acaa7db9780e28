#pragma once

#include <variant>

#include "adapters/kafka/settings.h"
#include "adapters/mysql/settings.h"
#include "adapters/postgres/settings.h"
#include "config/config.h"

// docs/feeds.md describes each setting.
namespace reckon {

enum class ChangeFormat : uint8_t { kDebezium, kCanal };
constexpr auto NamesOf(ChangeFormat) { return Names("debezium", "canal"); }

// How Debezium wrote a column's values.
struct ValueEncoding {
  enum Type : uint8_t {
    kText,
    kDecimal,
    kDateDays,
    kDatetimeMillis,
    kDatetimeMicros,
    kDatetimeNanos,
    kDatetimeIso,
    kTimeMillis,
    kTimeMicros,
    kBase64,
  };

  Type type = kText;
  int scale = 0;
};
constexpr auto NamesOf(ValueEncoding::Type) {
  return Names("text", "decimal", "date_days", "datetime_millis", "datetime_micros", "datetime_nanos", "datetime_iso",
               "time_millis", "time_micros", "base64");
}
using ValueEncodings = std::map<std::string, ValueEncoding, std::less<>>;

struct KafkaFeed {
  kafka::Settings kafka;
  ChangeFormat format = ChangeFormat::kDebezium;
  // Each is a table, perhaps after its database, its schema or both, with dots between. Empty takes all.
  std::vector<std::string> tables;
  ValueEncodings encodings;
};

// A table in MySQL or PostgreSQL.
struct TableFeed {
  struct Clock {
    std::string table;
    std::string column;
  };

  std::variant<mysql::Settings, postgres::Settings> server;
  Clock changes;
  std::optional<Clock> heartbeat;
  bool primary = false;
};

struct HttpFeed {
  std::string token;
  bool behind_tls_proxy = false;
};

struct FileFeed {
  SourceSettings source;
  ReadConfig read;
  Duration recheck_for = std::chrono::days(7);
};

struct FeedConfig {
  std::string name;
  std::string type;
  std::variant<KafkaFeed, TableFeed, HttpFeed, FileFeed> from;

  statements::RowMapping mapping;
  // Of times without an offset: the mapping's, else the channel's.
  absl::TimeZone zone;
  std::string deleted_column;

  Duration poll{};
  // The longest that the merchant's transactions take.
  Duration settle = std::chrono::minutes(5);
  std::optional<Instant> complete_from;
  // Names what is read. A bookmark counts only for the origin that it was made in.
  std::string origin;
  // A hash of the settings that turn its rows or files into records.
  std::string read_with;
  // Of a live feed: those settings, as TOML.
  std::string settings;
};

// From the `settings` of a live feed: all that it takes to read its rows.
FeedConfig KeptRowRules(std::string_view settings, const MatchRules& rules);

}  // namespace reckon
