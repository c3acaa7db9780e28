#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reckon {

struct Url {
  std::string scheme;  // Lower case, as is the host.
  std::string user;    // Decoded, as are the password and the path.
  std::string password;
  std::string host;  // An IPv6 address keeps its brackets.
  int port = 0;      // The scheme's own if the URL names none.
  std::string path;
};

std::optional<Url> ParseUrl(std::string_view url);

// Percent-encodes all but letters, digits and "-._~", so the result is safe in a path segment and in a query.
std::string UrlEscape(std::string_view text);
// Decodes %XX, and leaves all else as it is.
std::string UrlUnescape(std::string_view text);

// True for "localhost", 127.0.0.0/8 and [::1]. No name is looked up.
bool IsLoopbackUrl(std::string_view url);

// Of a URL that ParseUrl takes.
std::string WithoutCredentials(std::string_view url);

// Without user, password, query and fragment, any of which may be a secret.
std::string PrintableUrl(std::string_view url);

}  // namespace reckon
