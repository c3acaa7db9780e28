#include <fmt/core.h>

#include <fstream>
#include <thread>

#include "adapters/transfer/checksums.h"
#include "tests/transfer/support.h"

namespace reckon {
namespace {

namespace fs = std::filesystem;

TEST(SourceSettings, FillsInTheDate) {
  const SourceSettings settings{.url = "https://bank.example/{date:%Y/%m}/a%20b_{date}.csv?day={date:%y%m%d}"};
  EXPECT_EQ(settings.UrlFor(ReconDate(2026, 8, 1)), "https://bank.example/2026/08/a%20b_2026-08-01.csv?day=260801");
}

TEST(SourceSettings, NamesEachMistakeWithoutShowingSecrets) {
  const std::string pin = "SHA256:" + std::string(43, 'A');
  const std::string sftp = "sftp://merchant:s3cret@bank.example/{date}";
  const std::string https = "https://bank.example/{date}";
  const std::vector<std::pair<SourceSettings, std::string>> cases = {
      {{.url = "/bills/{date}.csv"}, "well-formed"},
      {{.url = "gopher://merchant:s3cret@bank.example/{date}"}, "well-formed"},
      {{.url = "file://bills/{date}.csv"}, "absolute path"},
      {{.url = "file:///bills/{date}/"}, "names a folder"},
      {{.url = "file:///{s3cret}"}, "placeholder"},
      {{.url = "file:///{date:yyyyMMdd}"}, "placeholder"},
      {{.url = "file:///{date:%Y%M%d}"}, "date format"},
      {{.url = "file:///{date"}, "brace"},
      {{.url = "file:///{date}", .auth = {.user = "merchant"}}, "cannot be used"},
      {{.url = "ftp://bank.example/{date}", .ca_file = "/ca.pem"}, "ca_file cannot be used"},
      {{.url = "ftps://bank.example/{date}", .auth = {.bearer_token = "s3cret"}}, "cannot be used"},
      {{.url = https, .host_key = pin}, "host_key cannot be used"},
      {{.url = https, .auth = {.user = "merchant", .bearer_token = "s3cret"}}, "not both"},
      {{.url = https, .auth = {.password = "s3cret"}}, "no user"},
      {{.url = https, .auth = {.bearer_token = "s3cret\n"}}, "line break"},
      {{.url = https, .max_size = 0}, "max_size"},
      {{.url = https, .stall_timeout = Duration(0)}, "timeouts"},
      {{.url = sftp}, "either host_key"},
      {{.url = sftp, .known_hosts = "/known_hosts", .host_key = pin}, "either host_key"},
      {{.url = sftp, .host_key = "MD5:16:27:ac"}, "must be a fingerprint"},
      {{.url = sftp, .auth = {.password = "s3cret"}, .host_key = pin}, "given twice"},
      {{.url = "sftp://bank.example/{date}", .host_key = pin}, "needs a user"},
      {{.url = "sftp://merchant@bank.example/{date}", .host_key = pin}, "key_file or a password"},
  };
  for (const auto& mistake : cases) {
    EXPECT_TRUE(Is(Outcome([&] { mistake.first.Validate(); }), "usage", mistake.second)) << mistake.first.url;
  }
  EXPECT_EQ(Outcome([&] { SourceSettings{.url = sftp, .host_key = pin}.Validate(); }), "ok");
}

TEST(ChecksumFile, IsReadAsToolsWriteIt) {
  const std::string ours = "900150983cd24fb0d6963f7d28e17f72";
  const std::string other(32, 'f');
  const auto parse = [&](const char* form) {
    return ParseChecksumFile(fmt::format(fmt::runtime(form), ours, other), DigestKind::kMd5, "a (1).csv");
  };
  for (const char* form :
       {"{0}", "\xEF\xBB\xBF{0}\r\n", "900150983CD24FB0D6963F7D28E17F72\n", "{0}  a (1).csv\n", "{0}  -\n",
        "\\{0} *C:\\\\out\\\\a (1).csv\r\n", "MD5 (a (1).csv) = {0}\n", "MD5(a (1).csv)= {0}",
        "{1}  b.csv\n{0} *out/a (1).csv\n", "MD5 (b.csv) = {1}\nMD5 (a (1).csv) = {0}\n",
        "MD5 hash of a (1).csv:\r\n{0}\r\nDone.\r\n"}) {
    EXPECT_EQ(parse(form), ours) << form;
  }
  for (const char* form : {"", "900150983cd24fb0", "{0}0", "{0}{0}", "{0}\n{1}\n", "{0}  b.csv\n{1}  c.csv\n", ")(="}) {
    EXPECT_EQ(parse(form), std::nullopt) << form;
  }
}

class DiskSource : public SourceTest {
 protected:
  // Large enough for MD5 to take several blocks.
  const std::string content_ = Rows(9'000'000);
  const std::string md5_ = HexDigest(DigestKind::kMd5, content_);
};

TEST_F(DiskSource, IsMissingThenReady) {
  EXPECT_TRUE(Is(ProbeOutcome(), "missing", kName));
  EXPECT_TRUE(Is(DownloadOutcome(), "not ready"));
  Publish(content_);
  // An old file is not waited for.
  settings_.quiet_period = std::chrono::hours(1);
  EXPECT_EQ(Probe(settings_, kDate).size, 9'000'000);
  ExpectDelivers(content_);
  Publish("");
  ExpectDelivers("");
  EXPECT_EQ(CountFiles(".part") + CountFiles(".tmp"), 0);
}

TEST_F(DiskSource, TakesPathsAsPeoplePasteThem) {
  Publish("row");
  fs::rename(bills_, root_.path() / "账单 #1 100%");
  for (const char* folder : {"/账单 #1 100%", "/账单%20%231%20100%25"}) {
    settings_.url = "file://" + root_.path().string() + folder + "/{date}.csv";
    ExpectDelivers("row");
  }
}

TEST_F(DiskSource, ChecksEveryChecksumAndStoresNothingOnAMismatch) {
  const std::string wrong(32, '0');
  Publish(content_);
  Publish(wrong, ".md5");
  Publish(HexDigest(DigestKind::kSha256, content_), ".sha256");
  EXPECT_TRUE(Is(DownloadOutcome(), "refused", "MD5 checksum mismatch: expected " + wrong + ", got " + md5_));
  Publish(md5_, ".md5");
  Publish(content_.substr(0, 5000));
  EXPECT_TRUE(Is(DownloadOutcome(), "refused", "SHA-256 checksum mismatch"));
  EXPECT_EQ(CountFiles("/raw/") + CountFiles(".part") + CountFiles(".tmp"), 0);

  Publish(content_);
  ExpectDelivers(content_, DigestKind::kSha256);
  fs::remove(bills_ / (std::string(kName) + ".sha256"));
  ExpectDelivers(content_, DigestKind::kMd5);
}

TEST_F(DiskSource, WaitsForARequiredChecksum) {
  settings_.checksum_required = true;
  Publish(content_);
  EXPECT_TRUE(Is(ProbeOutcome(), "missing", "required"));
  EXPECT_TRUE(Is(DownloadOutcome(), "not ready", "required"));
  Publish("", ".md5");
  EXPECT_TRUE(Is(ProbeOutcome(), "missing", "still empty"));
  Publish("deadbeef", ".md5");
  EXPECT_TRUE(Is(ProbeOutcome(), "refused", "does not hold one MD5"));

  // With a checksum, even a fresh file is not waited for.
  Publish(md5_, ".md5");
  WriteFile(bills_ / kName, content_);
  settings_.quiet_period = std::chrono::hours(1);
  ExpectDelivers(content_, DigestKind::kMd5);
}

TEST_F(DiskSource, DoesNotTakeAGrowingFile) {
  Publish("row\n");
  std::ofstream file(bills_ / kName, std::ios::app);
  file << "row" << std::flush;
  const std::jthread writer([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(5)))
      file << "row" << std::flush;
  });
  settings_.quiet_period = std::chrono::seconds(2);
  EXPECT_TRUE(Is(ProbeOutcome(), "being written"));
}

TEST_F(DiskSource, AChangeDuringTheDownloadIsNoRefusal) {
  Publish(content_);
  Publish(md5_, ".md5");
  bool changed = false;
  const auto change = [&](int64_t, std::optional<int64_t>) {
    if (!std::exchange(changed, true)) Publish(Rows(8'000'000, "other"));
  };
  EXPECT_TRUE(Is(DownloadOutcome(change), "not ready", "changed during the download"));
  EXPECT_EQ(CountFiles("/raw/") + CountFiles(".part"), 0);
}

TEST_F(DiskSource, AChecksumThatCameBeforeTheLastBytesIsNoRefusal) {
  Publish(HexDigest(DigestKind::kMd5, "first,second"), ".md5");
  Publish("first,");
  fs::last_write_time(bills_ / kName, fs::file_time_type::clock::now() + std::chrono::hours(1));
  // The first report is for the bytes, and the second comes from the quiet period.
  int reports = 0;
  const auto finish_late = [&](int64_t, std::optional<int64_t>) {
    if (++reports == 2) Publish("first,second");
  };
  EXPECT_TRUE(Is(DownloadOutcome(finish_late), "not ready"));
  ExpectDelivers("first,second", DigestKind::kMd5);
}

TEST_F(DiskSource, RefusesAFolderAndAFilePastTheLimit) {
  fs::create_directory(bills_ / kName);
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "not a regular file"));
  fs::remove(bills_ / kName);
  Publish("12345");
  settings_.max_size = 4;
  EXPECT_TRUE(Is(ProbeOutcome(), "refused", "max_size"));
  EXPECT_TRUE(Is(DownloadOutcome(), "refused", "max_size"));
}

TEST_F(DiskSource, TwoAttemptsAtOnceBothSucceed) {
  Publish(content_);
  Publish(md5_, ".md5");
  bool overtaken = false;
  const auto overtake = [&](int64_t done, std::optional<int64_t>) {
    if (done > 1'000'000 && !std::exchange(overtaken, true)) ExpectDelivers(content_, DigestKind::kMd5);
  };
  const DownloadedFile file = Download(settings_, kDate, store_, overtake);
  EXPECT_TRUE(overtaken);
  EXPECT_TRUE(ReadAll(*store_.Open(file.sha256)) == content_);
}

}  // namespace
}  // namespace reckon
