#pragma once

#include <string>

#include "adapters/http/url.h"
#include "adapters/transfer/source_settings.h"

namespace reckon {

// Where one day's file is.
struct Address {
  // Without user and password, which are in `auth` wherever they were given.
  std::string url;
  Url parts;
  HttpAuth auth;
  // Holds no secret.
  std::string location;
  std::string file_name;

  // Throws UsageError for a URL that cannot be a source.
  static Address Of(const SourceSettings& settings, ReconDate date);

  // The URL of the file whose name is ours and then `suffix`.
  std::string UrlBeside(std::string_view suffix) const;
};

}  // namespace reckon
