#include "messages/object_writer.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "messages/value.h"

namespace reckon::json {
namespace {

bool NeedsNoEscape(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
}

}  // namespace

void ObjectWriter::AddKey(std::string_view key) {
  if (out_.back() != '{') out_ += ',';
  out_.append("\"").append(key).append("\":");
}

void ObjectWriter::Add(std::string_view key, const Cell& cell) {
  AddKey(key);
  const auto& value = cell.value();
  if (const auto* text = std::get_if<std::string>(&value); text != nullptr && NeedsNoEscape(*text)) {
    out_.append("\"").append(*text).append("\"");
  } else if (const auto* number = std::get_if<int64_t>(&value)) {
    absl::StrAppend(&out_, *number);
  } else if (const auto* amount = std::get_if<Amount>(&value)) {
    absl::StrAppend(&out_, amount->minor);
  } else {
    out_ += Dump(ValueOf(cell));
  }
}

}  // namespace reckon::json
