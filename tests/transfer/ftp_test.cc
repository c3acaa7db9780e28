#include "tests/transfer/support.h"

namespace reckon {
namespace {

class Ftp : public SourceTest {
 protected:
  void Start(const std::string& mode, const std::string& scheme) {
    server_.emplace("ftp_server.py", bills_, std::vector<std::string>{mode, Certificate()});
    UseScheme(scheme);
    settings_.auth = {.user = "merchant", .password = "s3cret"};
  }
  void UseScheme(const std::string& scheme) {
    settings_.url = scheme + "://" + server_->address() + "/{date}.csv";
    settings_.ca_file = scheme == "ftp" ? std::filesystem::path() : Certificate();
  }

  std::optional<PythonServer> server_;
  const std::string content_ = Rows(3'000'000);
};

TEST_F(Ftp, FindsMatchesWithAndWithoutMlsd) {
  Start("plain", "ftp");
  ExpectFindsMatches();
  Start("explicit", "ftpes");
  ExpectFindsMatches();
  Start("minimal", "ftp");
  ExpectFindsMatches(/*with_folder=*/false);
}

TEST_F(Ftp, DeliversPlainAndOverBothKindsOfTls) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"plain", "ftp"}, {"minimal", "ftp"}, {"explicit", "ftpes"}, {"implicit", "ftps"}};
  for (const auto& [mode, scheme] : cases) {
    SCOPED_TRACE(mode);
    for (const auto& entry : std::filesystem::directory_iterator(bills_)) std::filesystem::remove(entry);
    Start(mode, scheme);
    EXPECT_TRUE(Is(ProbeOutcome(), "missing"));
    Publish(content_);
    ExpectDelivers(content_);
    Publish(std::string(32, '0'), ".md5");
    EXPECT_TRUE(Is(DownloadOutcome(), "refused", "MD5"));
    Publish(HexDigest(DigestKind::kMd5, content_), ".md5");
    ExpectDelivers(content_, DigestKind::kMd5);
    settings_.auth.password = "not-s3cret";
    EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "refused the login"));
  }
}

TEST_F(Ftp, AMissingFolderIsNotThereYet) {
  Start("plain", "ftp");
  settings_.url = "ftp://" + server_->address() + "/{date:%Y/%m}/{date}.csv";
  EXPECT_TRUE(Is(ProbeOutcome(), "missing"));
}

TEST_F(Ftp, NeverSendsThePasswordWithoutTheTlsThatWasAskedFor) {
  Start("plain", "ftpes");
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "does not offer TLS"));
  EXPECT_EQ(server_->Log().find("<- USER"), std::string::npos);

  Start("explicit", "ftps");
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "ftpes://"));
  UseScheme("ftpes");
  settings_.ca_file.clear();
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "ca_file"));
  EXPECT_EQ(server_->Log().find("<- USER"), std::string::npos);
  UseScheme("ftp");
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "requires TLS"));
  EXPECT_NE(server_->Log().find("<- USER"), std::string::npos);
}

TEST_F(Ftp, ResumesWhereTheServerCan) {
  Publish(content_);
  Start("plain", "ftp");
  const int64_t reached = Interrupt();
  EXPECT_GE(FirstProgress(content_), reached);

  Start("no-resume", "ftp");
  Interrupt();
  EXPECT_LT(FirstProgress(content_), 1'000'000);
}

}  // namespace
}  // namespace reckon
