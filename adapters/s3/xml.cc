#include "adapters/s3/xml.h"

#include <absl/strings/str_replace.h>

namespace reckon {

std::vector<std::string> ListedKeys(std::string_view page) {
  std::vector<std::string> keys;
  for (size_t at = page.find("<Key>"); at != std::string_view::npos; at = page.find("<Key>", at + 1)) {
    const std::string_view key = ElementText(page.substr(at), "Key");
    if (key.empty()) break;
    keys.emplace_back(key);
  }
  return keys;
}

std::string UnescapeXml(std::string_view text) {
  return absl::StrReplaceAll(std::string(text), {{"&amp;", "&"},
                                                 {"&lt;", "<"},
                                                 {"&gt;", ">"},
                                                 {"&quot;", "\""},
                                                 {"&#34;", "\""},
                                                 {"&apos;", "'"},
                                                 {"&#39;", "'"}});
}

}  // namespace reckon
