#include "adapters/feeds/change_event.h"
#include "statements/text.h"

namespace reckon::feeds {
namespace {

using statements::Refuse;

ChangeEvent::Type TypeOf(const Json& message) {
  const std::string& type = message["type"].text;
  if (type == "TRUNCATE") return ChangeEvent::kTruncate;
  // QUERY is the text of a statement, whose rows follow in a message of their own.
  if (message["isDdl"].text == "true" || type == "QUERY") return ChangeEvent::kNothing;
  if (type == "INSERT") return ChangeEvent::kInsert;
  if (type == "UPDATE") return ChangeEvent::kUpdate;
  if (type == "DELETE") return ChangeEvent::kDelete;
  Refuse("this is not a flat message of Canal's: its type is {}", statements::Quoted(type));
}

// `old` holds only the columns that changed.
Json RowBefore(Json row, const Json& old) {
  for (const Json& changed : old.items) {
    for (Json& column : row.items) {
      if (column.key == changed.key) column = changed;
    }
  }
  return row;
}

class CanalDecoder : public ChangeDecoder {
 public:
  ChangeEvent Decode(std::string_view text) override {
    Json message = ParseJson(text);
    ChangeEvent event{.type = TypeOf(message), .database = message["database"].text, .table = message["table"].text};
    if (const auto millis = message["es"].Integer()) event.time = FromUnixMillis(*millis);
    if (event.type == ChangeEvent::kNothing || event.type == ChangeEvent::kTruncate) return event;

    std::vector<Json> rows = message.Take("data").items;
    if (rows.empty()) Refuse("the message has no rows under data");
    const auto& old = message["old"].items;
    for (size_t i = 0; i < rows.size(); ++i) {
      ChangeEvent::Images& images = event.rows.emplace_back();
      if (event.type == ChangeEvent::kUpdate && old.size() == rows.size()) images.before = RowBefore(rows[i], old[i]);
      (event.type == ChangeEvent::kDelete ? images.before : images.after) = std::move(rows[i]);
    }
    return event;
  }

  Json DecodeKey(std::string_view) override { Refuse("Canal sends no message without a value"); }
  void MakePlain(Json&) override {}
};

}  // namespace

std::unique_ptr<ChangeDecoder> MakeCanalDecoder() { return std::make_unique<CanalDecoder>(); }

}  // namespace reckon::feeds
