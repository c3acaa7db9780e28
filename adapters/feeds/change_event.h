#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "adapters/config/feed_config.h"
#include "adapters/feeds/json_tree.h"

namespace reckon::feeds {

// Where an event lies in a MySQL binary log.
struct LogPosition {
  int64_t server = 0;
  // The file's number, then the byte in it.
  int64_t place = 0;

  static constexpr int kByteBits = 33;
  static constexpr int kFileBits = 21;
  int64_t file() const { return place >> kByteBits; }
};

// One message of a change stream, in the terms that Debezium and Canal share.
struct ChangeEvent {
  enum Type : uint8_t { kNothing, kSnapshot, kInsert, kUpdate, kDelete, kTruncate };
  // Objects, or null where the message has none.
  struct Images {
    Json before;
    Json after;
  };

  Type type = kNothing;
  std::string database;
  std::string table;
  // When the database ran the statement. For a snapshot, when the row was read.
  std::optional<Instant> time;
  // Part of the snapshot of all rows with which a connector starts.
  bool initial = false;
  std::optional<LogPosition> position;
  std::vector<Images> rows;
};

// Everything may throw InputRefused.
class ChangeDecoder {
 public:
  virtual ~ChangeDecoder() = default;

  virtual ChangeEvent Decode(std::string_view message) = 0;
  // The columns in a message's key.
  virtual Json DecodeKey(std::string_view key) = 0;
  // Turns the values of an image of the last message or key into plain text.
  virtual void MakePlain(Json& image) = 0;
};

std::unique_ptr<ChangeDecoder> MakeDebeziumDecoder(const FeedConfig& config);
std::unique_ptr<ChangeDecoder> MakeCanalDecoder();

}  // namespace reckon::feeds
