#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reckon {

// The text of the first element of this name in an answer of AWS, still escaped. Empty if there is none.
inline std::string_view ElementText(std::string_view xml, const std::string& name) {
  const std::string tag = "<" + name + ">";
  const size_t at = xml.find(tag);
  if (at == std::string_view::npos) return {};
  xml.remove_prefix(at + tag.size());
  const size_t end = xml.find("</" + name + ">");
  return end == std::string_view::npos ? std::string_view() : xml.substr(0, end);
}

// Those on one page of a listing, still escaped.
std::vector<std::string> ListedKeys(std::string_view page);

std::string UnescapeXml(std::string_view text);

}  // namespace reckon
