#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <ranges>

#include "feeds/change_event.h"
#include "feeds/rows.h"
#include "statements/text.h"

namespace reckon::feeds {
namespace {

using statements::Field;
using statements::Refuse;

ChangeEvent::Type TypeOf(const Json& message) {
  const std::string& type = message["type"].text;
  if (type == "TRUNCATE") return ChangeEvent::kTruncate;
  // QUERY is the text of a statement, whose rows follow in a message of their own.
  if (message["isDdl"].text == "true" || type == "QUERY") return ChangeEvent::kNothing;
  // The rows of an XA transaction were sent when it was prepared.
  if (type == "XACOMMIT" || type == "GTID" || type == "MHEARTBEAT") return ChangeEvent::kNothing;
  if (type == "XAROLLBACK") return ChangeEvent::kXaRollback;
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

// Canal writes a value of enum('WAITING','PAID') as its number in that list, from 1.
std::optional<std::string> EnumLabel(absl::string_view type, const std::string& value) {
  size_t number = 0;
  if (!absl::ConsumePrefix(&type, "enum('") || !absl::ConsumeSuffix(&type, "')") || !absl::SimpleAtoi(value, &number)) {
    return std::nullopt;
  }
  const std::vector<absl::string_view> labels = absl::StrSplit(type, "','");
  if (number == 0 || number > labels.size()) return std::nullopt;
  return absl::StrReplaceAll(labels[number - 1], {{"''", "'"}});
}

bool HasNumber(const auto& words) {
  return std::ranges::any_of(words,
                             [](const std::string& word) { return word.find_first_not_of("0123456789") == word.npos; });
}

class CanalDecoder : public ChangeDecoder {
 public:
  explicit CanalDecoder(const FeedConfig& config) {
    const statements::RowMapping& mapping = config.mapping;
    const auto add = [&](Field field) {
      std::ranges::move(statements::ColumnNamesOf(mapping, field), std::back_inserter(named_by_number_));
    };
    if (HasNumber(std::views::keys(mapping.statuses))) add(Field::kStatus);
    if (HasNumber(std::views::keys(mapping.kinds)) || HasNumber(std::views::keys(mapping.kinds_by_sign))) {
      add(Field::kKind);
    }
    for (const auto& [column, values] : mapping.filter) {
      if (HasNumber(values)) named_by_number_.push_back(column);
    }
  }

  ChangeEvent Decode(std::string_view text) override {
    Json message = ParseJson(text);
    ChangeEvent event{.type = TypeOf(message), .database = message["database"].text, .table = message["table"].text};
    if (const auto millis = message["es"].Integer()) event.time = FromUnixMillis(*millis);
    event.timed_at_statement_start = true;
    if (!event.ConcernsTable()) return event;

    enums_ = message.Take("mysqlType").items;
    std::erase_if(enums_,
                  [&](const Json& type) { return !type.text.starts_with("enum(") || IsNamedByNumber(type.key); });
    std::vector<Json> rows = message.Take("data").items;
    const auto& old = message["old"].items;
    for (size_t i = 0; i < rows.size(); ++i) {
      ChangeEvent::Images& images = event.rows.emplace_back();
      if (event.type == ChangeEvent::kUpdate && old.size() == rows.size()) images.before = RowBefore(rows[i], old[i]);
      (event.type == ChangeEvent::kDelete ? images.before : images.after) = std::move(rows[i]);
    }
    return event;
  }

  Json DecodeKey(std::string_view) override { Refuse("Canal sends no message without a value"); }
  std::vector<std::string> KeyColumns(std::string_view) const override { return {}; }

  void MakePlain(Json& image) override {
    for (const Json& type : enums_) {
      const auto value = std::ranges::find(image.items, type.key, &Json::key);
      if (value != image.items.end()) value->text = EnumLabel(type.text, value->text).value_or(value->text);
    }
  }

 private:
  bool IsNamedByNumber(std::string_view column) const {
    const statements::Header header(std::array{column});
    return std::ranges::any_of(named_by_number_, [&](const std::string& name) { return header.Has(name); });
  }

  // The columns whose values the settings give as numbers.
  std::vector<std::string> named_by_number_;
  // The types of the last message's ENUM columns, by column.
  std::vector<Json> enums_;
};

}  // namespace

std::unique_ptr<ChangeDecoder> MakeCanalDecoder(const FeedConfig& config) {
  return std::make_unique<CanalDecoder>(config);
}

}  // namespace reckon::feeds
