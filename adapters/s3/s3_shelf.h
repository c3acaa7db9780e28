#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "adapters/files/shelf.h"

namespace reckon {

struct S3Settings {
  // The bucket's address, without a slash at its end.
  std::string url;
  // In front of every key; empty, or ends with a slash.
  std::string prefix;
  std::string region = "us-east-1";
  std::string access_key;
  std::string secret_key;
  std::string session_token;
  std::filesystem::path ca_file;
};

std::unique_ptr<Shelf> OpenS3Shelf(S3Settings settings);

}  // namespace reckon
