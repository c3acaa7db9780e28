#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/system/process.h"
#include "adapters/system/temp_directory.h"
#include "adapters/transfer/transfer.h"

namespace reckon {

std::string ReadAll(ByteSource& source);
std::string ReadFile(const std::filesystem::path& path);
void WriteFile(const std::filesystem::path& path, std::string_view content);
// Lines that all differ, so that a misplaced piece changes the digest.
std::string Rows(size_t bytes, std::string_view prefix = "order");
// Throws unless the program succeeds.
std::string RunProgram(const std::vector<std::string>& argv);
void WaitUntil(const std::function<bool()>& condition, const std::filesystem::path& log);

// "refused: ...", "usage: ...", "permanent: ...", "not ready: ...", "retry: ..." or "ok", by what `action` throws.
std::string Outcome(const std::function<void()>& action);
// Whether the outcome is of that class, holds `text`, and does not hold the secret that all tests use, "s3cret".
testing::AssertionResult Is(const std::string& outcome, std::string_view outcome_class, std::string_view text = "");

// Self-signed, for 127.0.0.1 alone, with its key in the same file.
const std::filesystem::path& Certificate();

// http_server.py or ftp_server.py.
class PythonServer {
 public:
  PythonServer(const std::string& script, const std::filesystem::path& folder, std::vector<std::string> arguments = {});

  // "127.0.0.1:port"
  const std::string& address() const { return address_; }
  std::string Log() const { return ReadFile(own_.path() / "log"); }

 private:
  TempDirectory own_;
  std::unique_ptr<Process> process_;
  std::string address_;
};

// A folder that a channel publishes to, and a store to download into.
class SourceTest : public testing::Test {
 protected:
  static constexpr ReconDate kDate{2026, 8, 18};
  static constexpr const char* kName = "2026-08-18.csv";

  SourceTest();

  // As if written long ago.
  void Publish(std::string_view content, const std::string& suffix = "");
  std::string ProbeOutcome();
  std::string DownloadOutcome(const DownloadProgress& progress = {});
  // Probes, downloads, and compares what was stored.
  void ExpectDelivers(const std::string& content, std::optional<DigestKind> checksum = std::nullopt);
  // Puts a wildcard into the source, and finds files with awkward names among others that are no statements.
  void ExpectFindsMatches(bool with_folder = true);
  // Starts a download and stops it partway. Returns how much had come.
  int64_t Interrupt();
  // Downloads `content`, and returns the least progress that was reported once there was any.
  int64_t FirstProgress(const std::string& content);
  // Of the store's files with this in their path.
  int CountFiles(std::string_view part_of_path) const;

  // Not under TMPDIR, which the SSH server's user may be unable to enter.
  TempDirectory root_{"/tmp"};
  std::filesystem::path bills_ = root_.path() / "bills";
  FileStore store_{root_.path() / "store"};
  SourceSettings settings_;
};

}  // namespace reckon
