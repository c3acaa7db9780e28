#include "tests/transfer/support.h"

#include <array>
#include <fstream>
#include <thread>

#include "adapters/files/local_file.h"
#include "adapters/transfer/matching_files.h"
#include "domain/errors.h"

namespace reckon {

namespace fs = std::filesystem;

std::string ReadAll(ByteSource& source) {
  std::string content;
  std::array<char, 50'000> buffer{};
  while (const size_t size = source.Read(buffer)) content.append(buffer.data(), size);
  return content;
}

std::string ReadFile(const fs::path& path) { return ReadAll(*OpenLocalFile(path)); }

void WriteFile(const fs::path& path, std::string_view content) { std::ofstream(path, std::ios::binary) << content; }

std::string Rows(size_t bytes, std::string_view prefix) {
  std::string rows;
  for (int row = 0; rows.size() < bytes; ++row)
    rows.append(prefix).append(std::to_string(row)).append(200, ',') += '\n';
  rows.resize(bytes);
  return rows;
}

std::string RunProgram(const std::vector<std::string>& argv) {
  ProcessResult result = RunAndCapture({.argv = argv});
  if (result.status != 0) throw std::runtime_error(argv[0] + " failed: " + result.output);
  return std::move(result.output);
}

void WaitUntil(const std::function<bool()>& condition, const fs::path& log) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("no server: " + ReadFile(log));
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

std::string Outcome(const std::function<void()>& action) {
  try {
    action();
    return "ok";
  } catch (const InputRefused& error) {
    return std::string("refused: ") + error.what();
  } catch (const UsageError& error) {
    return std::string("usage: ") + error.what();
  } catch (const PermanentFailure& error) {
    return std::string("permanent: ") + error.what();
  } catch (const SourceNotReady& error) {
    return std::string("not ready: ") + error.what();
  } catch (const std::exception& error) {
    return std::string("retry: ") + error.what();
  }
}

testing::AssertionResult Is(const std::string& outcome, std::string_view outcome_class, std::string_view text) {
  const auto holds = [&](std::string_view part) { return outcome.find(part) != std::string::npos; };
  return testing::AssertionResult(outcome.starts_with(outcome_class) && holds(text) && !holds("s3cret")) << outcome;
}

const fs::path& Certificate() {
  static const TempDirectory folder;
  static const fs::path path = [] {
    const fs::path key = folder.path() / "key";
    fs::path certificate = folder.path() / "certificate";
    RunProgram({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
                "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate});
    WriteFile(certificate, ReadFile(certificate) + ReadFile(key));
    return certificate;
  }();
  return path;
}

PythonServer::PythonServer(const std::string& script, const fs::path& folder, std::vector<std::string> arguments) {
  const fs::path port_file = own_.path() / "port";
  const fs::path log = own_.path() / "log";
  // The system's Python is the one that sees python3-pyftpdlib.
  arguments.insert(arguments.begin(), {"/usr/bin/python3", "tests/transfer/" + script, folder, port_file});
  process_ = std::make_unique<Process>(ProcessOptions{.argv = arguments, .log_file = log});
  WaitUntil(
      [&] {
        if (!process_->Running()) throw std::runtime_error(script + " ended: " + Log());
        return fs::exists(port_file) && ReadFile(port_file).ends_with('\n');
      },
      log);
  address_ = "127.0.0.1:" + std::to_string(std::stoi(ReadFile(port_file)));
}

SourceTest::SourceTest() {
  fs::create_directory(bills_);
  fs::permissions(bills_, fs::perms::others_exec, fs::perm_options::add);
  settings_.url = "file://" + bills_.string() + "/{date}.csv";
  settings_.quiet_period = std::chrono::milliseconds(20);
}

void SourceTest::Publish(std::string_view content, const std::string& suffix) {
  static auto time = fs::file_time_type::clock::now() - std::chrono::days(30);
  const fs::path path = bills_ / (kName + suffix);
  WriteFile(path, content);
  fs::permissions(path, fs::perms::others_read, fs::perm_options::add);
  fs::last_write_time(path, time += std::chrono::minutes(1));
}

std::string SourceTest::ProbeOutcome() {
  ProbeResult result;
  std::string outcome = Outcome([&] { result = Probe(settings_, kDate); });
  if (outcome != "ok") return outcome;
  if (result.readiness == Readiness::kReady) return "ready: " + result.location;
  return (result.readiness == Readiness::kNotThereYet ? "missing: " : "being written: ") + result.reason;
}

std::string SourceTest::DownloadOutcome(const DownloadProgress& progress) {
  return Outcome([&] { Download(settings_, kDate, store_, progress); });
}

void SourceTest::ExpectDelivers(const std::string& content, std::optional<DigestKind> checksum) {
  SCOPED_TRACE(settings_.url);
  EXPECT_TRUE(Is(ProbeOutcome(), "ready"));
  DownloadedFile file;
  ASSERT_EQ(Outcome([&] { file = Download(settings_, kDate, store_); }), "ok");
  EXPECT_TRUE(ReadAll(*store_.Open(file.sha256)) == content);
  EXPECT_EQ(file.size, static_cast<int64_t>(content.size()));
  EXPECT_EQ(file.file_name, kName);
  EXPECT_TRUE(file.location.ends_with(kName) && file.location.find("s3cret") == std::string::npos) << file.location;
  EXPECT_EQ(file.verified_checksum, checksum);
}

void SourceTest::ExpectFindsMatches(bool with_folder) {
  fs::permissions(bills_, fs::perms::others_read, fs::perm_options::add);
  for (const auto& entry : fs::directory_iterator(bills_)) fs::remove(entry);
  const std::string folder = settings_.url.substr(0, settings_.url.rfind('/'));
  settings_.url = folder + "/not-yet/{date}.csv*";
  EXPECT_TRUE(Is(ProbeOutcome(), "missing", "no file matches"));
  settings_.url = folder + "/{date}.csv*";
  for (const char* other : {".1.part", ".1.filepart", ".1.sig"}) Publish("no statement", other);
  if (with_folder) fs::create_directory(bills_ / (kName + std::string(".folder")));
  EXPECT_TRUE(Is(ProbeOutcome(), "missing", "no file matches"));

  const std::vector<std::string> endings = {" %41 #?;type=a", "*{date}", "账单"};
  for (const std::string& ending : endings) Publish(ending, ending);
  Publish(HexDigest(DigestKind::kMd5, endings[0]), endings[0] + ".md5");
  EXPECT_TRUE(Is(ProbeOutcome(), "ready"));
  const NamePattern pattern = NamePattern::Of(settings_, kDate).value();
  const std::vector<MatchedName> matches = ListMatches(pattern, [] {});
  ASSERT_EQ(matches.size(), endings.size());
  for (size_t index = 0; index < endings.size(); ++index) {
    const DownloadedFile file = Download(pattern.File(matches[index].name), kDate, store_);
    EXPECT_EQ(file.file_name, kName + endings[index]);
    EXPECT_EQ(ReadAll(*store_.Open(file.sha256)), endings[index]);
    EXPECT_EQ(file.verified_checksum.has_value(), index == 0);
  }
}

int64_t SourceTest::Interrupt() {
  int64_t reached = 0;
  const auto stop_halfway = [&](int64_t done, std::optional<int64_t> total) {
    reached = done;
    if (total && done > *total / 2) throw std::runtime_error("stopped");
  };
  EXPECT_EQ(DownloadOutcome(stop_halfway), "retry: stopped");
  return reached;
}

int64_t SourceTest::FirstProgress(const std::string& content) {
  auto least = static_cast<int64_t>(content.size());
  const DownloadedFile file = Download(settings_, kDate, store_, [&](int64_t done, std::optional<int64_t>) {
    if (done > 0) least = std::min(least, done);
  });
  EXPECT_TRUE(ReadAll(*store_.Open(file.sha256)) == content);
  return least;
}

int SourceTest::CountFiles(std::string_view part_of_path) const {
  int count = 0;
  for (const auto& entry : fs::recursive_directory_iterator(root_.path() / "store")) {
    if (entry.is_regular_file() && entry.path().string().find(part_of_path) != std::string::npos) ++count;
  }
  return count;
}

}  // namespace reckon
