#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/http/http_client.h"
#include "domain/calendar.h"

namespace reckon {

struct S3Settings;

// Where a channel's statements come from. Secrets are values here, and paths are absolute. Messages name a setting by
// its field.
struct SourceSettings {
  // file://, http(s)://, ftp(s)://, ftpes:// or sftp://, with {date} or {date:%Y%m%d}.
  std::string url;
  // `user` and `password` serve FTP and SFTP too, and may instead be part of the URL.
  HttpAuth auth;
  // For https://, ftps:// and ftpes://: trusted instead of the system's authorities.
  std::filesystem::path ca_file;

  // For sftp://: a private key, unless there is a password.
  std::filesystem::path key_file;
  std::string key_passphrase;
  // For sftp://, one of the two: an OpenSSH known_hosts file, or "SHA256:..." or "ssh-ed25519 AAAA...".
  std::filesystem::path known_hosts;
  std::string host_key;
  // For sftp://: older algorithms to offer after the usual ones.
  std::vector<std::string> allow_algorithms;

  // For s3://: the bucket, and how to sign for it.
  std::shared_ptr<const S3Settings> s3;

  // The day does not wait for a file that is not there.
  bool optional = false;
  // For a server that answers HTTP 403 until it has the file.
  bool forbidden_means_missing = false;
  // Added to the message that the file is not there.
  std::string advice_if_missing;

  bool checksum_required = false;
  // How long size and time must stand still before a file counts as written.
  Duration quiet_period = std::chrono::seconds(2);
  int64_t max_size = int64_t{32} << 30;
  Duration connect_timeout = std::chrono::seconds(15);
  // How long a server may send nothing.
  Duration stall_timeout = std::chrono::seconds(60);

  // Throws UsageError. Touches neither the network nor the disk.
  void Validate() const;

  // May hold secrets: show it through PrintableUrl.
  std::string UrlFor(ReconDate date) const;
  // With {batch} filled in.
  SourceSettings ForBatch(int64_t number) const;
  // The file of that name, where `url` is a folder.
  SourceSettings In(std::string_view name) const;
};

}  // namespace reckon
