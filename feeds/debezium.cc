#include <absl/strings/numbers.h>

#include "feeds/change_event.h"
#include "feeds/debezium_values.h"
#include "feeds/rows.h"

namespace reckon::feeds {
namespace {

using statements::Field;
using statements::Quoted;
using statements::Refuse;

constexpr std::string_view kUnavailable = "__debezium_unavailable_value";

ChangeEvent::Type TypeOf(const Json& payload) {
  const std::string& op = payload["op"].text;
  if (op == "r") return ChangeEvent::kSnapshot;
  if (op == "c") return ChangeEvent::kInsert;
  if (op == "u") return ChangeEvent::kUpdate;
  if (op == "d") return ChangeEvent::kDelete;
  if (op == "t") return ChangeEvent::kTruncate;
  const bool heartbeat = payload.items.size() == 1 && payload["ts_ms"].Integer();
  const bool schema_change = payload["ddl"].type == Json::kString;
  const bool transaction = payload["status"].text == "BEGIN" || payload["status"].text == "END";
  if (heartbeat || schema_change || transaction || op == "m") return ChangeEvent::kNothing;
  Refuse("this is not a change event of Debezium's, with op, source, before and after");
}

std::optional<LogPosition> PositionOf(const Json& source) {
  const std::string& file = source["file"].text;
  if (file.empty()) return std::nullopt;
  // Unless it is compressed, a row takes at least a byte, so the sum stays below the next event's position.
  const int64_t start = source["pos"].Integer().value_or(-1);
  const int64_t row = source["row"].Integer().value_or(0);
  const int64_t byte = (start | row) >> LogPosition::kByteBits == 0 ? start + row : -1;
  int64_t number = 0;
  if (!absl::SimpleAtoi(file.substr(file.rfind('.') + 1), &number) || number >> LogPosition::kFileBits != 0 ||
      byte >> LogPosition::kByteBits != 0) {
    Refuse("cannot read the position {} in the log {}", Quoted(source["pos"].text), Quoted(file));
  }
  return LogPosition{source["server_id"].Integer().value_or(0), number << LogPosition::kByteBits | byte, row};
}

std::optional<WalSequence> SequenceOf(const Json& source) {
  const auto lsn = source["lsn"].Integer();
  if (!lsn) return std::nullopt;
  // A JSON array within a string. The first commit has none before it.
  const std::string& text = source["sequence"].text;
  const Json sequence = text.empty() ? Json() : ParseJson(text);
  int64_t last_commit = 0;
  if (sequence.items.empty() || !absl::SimpleAtoi(sequence.items.front().text, &last_commit)) last_commit = 0;
  return WalSequence(last_commit, *lsn);
}

// It has the members `schema` and `payload`.
bool IsWrapped(const Json& whole) { return whole.items.size() == 2 && whole["payload"].type == Json::kObject; }

class DebeziumDecoder : public ChangeDecoder {
 public:
  explicit DebeziumDecoder(const FeedConfig& config)
      : configured_(std::get<KafkaFeed>(config.from).encodings), columns_(config) {}

  ChangeEvent Decode(std::string_view message) override {
    Json payload = Unwrap(message);
    const Json& source = payload["source"];
    ChangeEvent event{.type = TypeOf(payload),
                      .database = source["db"].text,
                      .schema = source["schema"].text,
                      .table = source["table"].text};
    // A heartbeat bears the connector's clock, which runs on while the connector is hours behind.
    if (event.type == ChangeEvent::kNothing) return event;

    const std::string& snapshot = source["snapshot"].text;
    const bool streamed = snapshot.empty() || snapshot == "false";
    // Old connectors send snapshots as inserts.
    if (event.type == ChangeEvent::kInsert && !streamed) event.type = ChangeEvent::kSnapshot;
    event.initial = event.type == ChangeEvent::kSnapshot && snapshot != "incremental";
    if (const auto millis = source["ts_ms"].Integer()) event.time = FromUnixMillis(*millis);
    event.position = PositionOf(source);
    if (event.type != ChangeEvent::kSnapshot) event.sequence = SequenceOf(source);
    event.before_may_be_filled_in = source["connector"].text == "postgresql";
    if (event.type != ChangeEvent::kTruncate) event.rows.push_back({payload.Take("before"), payload.Take("after")});
    return event;
  }

  Json DecodeKey(std::string_view key) override { return Unwrap(key); }

  std::vector<std::string> KeyColumns(std::string_view key) const override {
    if (!key.starts_with('{')) return {};
    const Json whole = ParseJson(key);
    std::vector<std::string> names;
    for (const Json& column : (IsWrapped(whole) ? whole["payload"] : whole).items) names.push_back(column.key);
    return names;
  }

  void MakePlain(Json& image) override {
    if (image.type != Json::kObject) return;
    if (!std::ranges::equal(names_, image.items, {}, {}, &Json::key)) Learn(image);
    for (const Used& column : used_) {
      Json& value = image.items[column.index];
      if (value.text == kUnavailable) {
        Refuse("PostgreSQL left out {}, which is stored apart from its row; the table needs REPLICA IDENTITY FULL",
               value.key);
      }
      if (const auto encoding = EncodingOf(value, column)) {
        DecodeValue(value, *encoding);
      } else if (column.money && value.type == Json::kString && value.text.find('.') == std::string::npos) {
        // "1234" is a number, and also the Base64 of another.
        Refuse(R"x({} {} has no schema; under encodings, say whether it is "text" or such as "decimal(2)")x", value.key,
               Quoted(value.text));
      }
    }
  }

 private:
  struct Used {
    size_t index;
    bool money;
    bool id;
  };

  std::optional<ValueEncoding> EncodingOf(const Json& value, const Used& column) const {
    const auto by_schema = has_schema_ ? by_schema_.find(value.key) : by_schema_.end();
    // A binary id, such as a UUID, is no text. Its Base64 names the record just as well.
    if (by_schema != by_schema_.end() && !(column.id && by_schema->second.type == ValueEncoding::kBase64)) {
      return by_schema->second;
    }
    if (const auto set = configured_.find(value.key); set != configured_.end()) return set->second;
    // A NUMERIC without a fixed scale brings its own.
    if (value["scale"].Integer()) return ValueEncoding{ValueEncoding::kDecimal};
    return std::nullopt;
  }

  void Learn(const Json& image) {
    names_.clear();
    used_.clear();
    const TableRow row = RowOf(image);
    columns_.Look(row);
    for (const std::string& name : columns_.UsedColumns()) {
      const size_t index = std::ranges::find(row.names, name) - row.names.begin();
      const auto holds = [&](Field field) {
        return std::ranges::count(columns_.ColumnsOf(field), index, &statements::Column::index) > 0;
      };
      used_.push_back({index, std::ranges::any_of(statements::kMoneyFields, holds), holds(Field::kPaymentId)});
    }
    names_.assign(row.names.begin(), row.names.end());
  }

  Json Unwrap(std::string_view message) {
    // The schema is most of each message and rarely changes, so the same bytes are not parsed again.
    has_schema_ = !known_start_.empty() && message.starts_with(known_start_) && message.ends_with('}');
    if (has_schema_) return ParseJson(message.substr(known_start_.size(), message.size() - known_start_.size() - 1));

    Json whole = ParseJson(message);
    if (!IsWrapped(whole)) return whole;
    const Json& schema = whole["schema"];
    has_schema_ = schema.type == Json::kObject;
    const auto& fields = schema["fields"].items;
    const auto after = std::ranges::find_if(fields, [](const Json& field) { return field["field"].text == "after"; });
    by_schema_ = EncodingsOf(after != fields.end() ? *after : schema);

    constexpr std::string_view kPayload = R"(},"payload":)";
    const size_t end = message.find(kPayload);
    const bool reusable = message.starts_with(R"({"schema":)") && end != message.npos && end == message.rfind(kPayload);
    known_start_ = reusable ? message.substr(0, end + kPayload.size()) : "";
    return whole.Take("payload");
  }

  const ValueEncodings& configured_;
  std::string known_start_;
  bool has_schema_ = false;
  ValueEncodings by_schema_;

  RowReader columns_;
  std::vector<std::string> names_;
  std::vector<Used> used_;
};

}  // namespace

std::unique_ptr<ChangeDecoder> MakeDebeziumDecoder(const FeedConfig& config) {
  return std::make_unique<DebeziumDecoder>(config);
}

}  // namespace reckon::feeds
