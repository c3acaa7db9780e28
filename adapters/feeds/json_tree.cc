#include "adapters/feeds/json_tree.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <utility>

#include "domain/errors.h"

namespace reckon::feeds {
namespace {

// Receives the events of nlohmann's SAX parser.
class TreeBuilder {
 public:
  bool null() { return Add(Json::kNull, {}); }
  bool boolean(bool value) { return Add(Json::kBool, value ? "true" : "false"); }
  bool number_integer(int64_t value) { return Add(Json::kNumber, std::to_string(value)); }
  bool number_unsigned(uint64_t value) { return Add(Json::kNumber, std::to_string(value)); }
  bool number_float(double value, const std::string& written) {
    if (written.find_first_of("eE") == std::string::npos) return Add(Json::kNumber, written);
    // Java writes a double of ten million as 1.0E7.
    char plain[400];
    return Add(Json::kNumber, {plain, std::to_chars(plain, std::end(plain), value, std::chars_format::fixed).ptr});
  }
  bool string(const std::string& value) { return Add(Json::kString, value); }
  bool binary(const nlohmann::json::binary_t&) { return false; }
  bool key(const std::string& name) {
    key_ = name;
    return true;
  }
  bool start_object(size_t) { return Open(Json::kObject); }
  bool start_array(size_t) { return Open(Json::kArray); }
  bool end_object() { return Close(); }
  bool end_array() { return Close(); }
  bool parse_error(size_t at, const std::string&, const std::exception&) {
    throw InputRefused(fmt::format("this is not JSON in UTF-8: see byte {}", at));
  }

  Json Finish() { return std::move(pending_.front()); }

 private:
  static constexpr size_t kDeepest = 64;

  bool Add(Json::Type type, std::string text) {
    pending_.push_back({type, std::move(key_), std::move(text)});
    key_.clear();
    return true;
  }

  bool Open(Json::Type type) {
    if (open_.size() == kDeepest) throw InputRefused(fmt::format("the JSON is nested more than {} deep", kDeepest));
    open_.push_back(static_cast<ptrdiff_t>(pending_.size()));
    return Add(type, {});
  }

  bool Close() {
    const auto parent = pending_.begin() + open_.back();
    open_.pop_back();
    parent->items.assign(std::move_iterator(parent + 1), std::move_iterator(pending_.end()));
    pending_.erase(parent + 1, pending_.end());
    return true;
  }

  // Each open container, followed by its members so far.
  std::vector<Json> pending_;
  std::vector<ptrdiff_t> open_;
  std::string key_;
};

}  // namespace

const Json& Json::operator[](std::string_view name) const {
  static const Json absent;
  for (const Json& item : items) {
    if (item.key == name) return item;
  }
  return absent;
}

Json Json::Take(std::string_view name) {
  const auto found = std::ranges::find(items, name, &Json::key);
  return found != items.end() ? std::exchange(*found, {}) : Json();
}

std::optional<int64_t> Json::Integer() const {
  int64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

Json ParseJson(std::string_view text) {
  TreeBuilder builder;
  nlohmann::json::sax_parse(text, &builder);
  return builder.Finish();
}

}  // namespace reckon::feeds
