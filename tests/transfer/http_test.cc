#include <cstdlib>

#include "adapters/http/http_client.h"
#include "adapters/http/url.h"
#include "tests/transfer/support.h"

namespace reckon {
namespace {

bool Holds(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST(Url, EscapesAndHidesWhatItShould) {
  EXPECT_EQ(UrlEscape("a b&c=d/é~"), "a%20b%26c%3Dd%2F%C3%A9~");
  EXPECT_EQ(UrlEscape({}), "");
  EXPECT_EQ(PrintableUrl("https://me:s3cret@bank.example:8443/a.csv?key=s3cret#s3cret"),
            "https://bank.example:8443/a.csv");
  EXPECT_EQ(PrintableUrl("https://me:s3cret@"), "(a malformed URL)");
  for (const char* url : {"http://localhost/", "http://LOCALHOST:1", "https://127.9.0.1/a", "http://me@[::1]:80/"}) {
    EXPECT_TRUE(IsLoopbackUrl(url)) << url;
  }
  for (const char* url : {"http://127.0.0.1.example/", "http://localhost@bank.example/",
                          "http://bank.example#@localhost", "http://128.0.0.1/", "localhost", ""}) {
    EXPECT_FALSE(IsLoopbackUrl(url)) << url;
  }
}

class Http : public SourceTest {
 protected:
  std::string At(const std::string& path) const { return "http://" + server_.address() + "/" + path; }
  void UseHabits(const std::string& habits, const std::string& query = "") {
    settings_.url = At(habits + "/{date}.csv" + query);
  }
  static std::string SendOutcome(const HttpRequest& request) {
    return Outcome([&] { Send(request); });
  }

  PythonServer server_{"http_server.py", bills_};
  const std::string content_ = Rows(2'000'000);
  const std::string md5_ = HexDigest(DigestKind::kMd5, content_);
};

TEST_F(Http, ClientKeepsTheConnectionButNothingOfTheLastRequest) {
  const std::string body("a\0b", 3);
  const HttpResponse first = Send({.method = "POST",
                                   .url = At("echo/a?b=c"),
                                   .headers = {{"Idempotency-Key", "R1"}},
                                   .body = body,
                                   .auth = {.user = "me", .password = "pw"}});
  EXPECT_EQ(first.status, 200);
  EXPECT_TRUE(first.body.starts_with("POST /echo/a?b=c") && first.body.ends_with(body)) << first.body;
  EXPECT_TRUE(Holds(first.body, "Idempotency-Key: R1") && Holds(first.body, "Basic bWU6cHc="));

  const HttpResponse second = Send({.url = At("echo/")});
  EXPECT_TRUE(second.body.starts_with("GET /echo/"));
  EXPECT_FALSE(Holds(second.body, "Idempotency-Key") || Holds(second.body, "Authorization"));
  EXPECT_EQ(FindHeader(second.headers, "x-client-port").value(), FindHeader(first.headers, "X-Client-Port"));
  EXPECT_TRUE(Holds(Send({.method = "PUT", .url = At("echo/")}).body, "Content-Length: 0"));
}

TEST_F(Http, ClientReturnsErrorsAndRedirectsAsTheyAre) {
  EXPECT_EQ(Send({.url = At("status/?code=503")}).body, "as asked");
  EXPECT_EQ(Send({.method = "HEAD", .url = At("status/?code=422")}).status, 422);
  EXPECT_EQ(Send({.url = At("redirect/?to=/echo/")}).status, 302);
}

TEST_F(Http, ClientRefusesBadRequestsBeforeSending) {
  const std::string url = At("echo/");
  EXPECT_TRUE(Is(SendOutcome({.url = url, .headers = {{"A", "s3cret\r\nB: 1"}}}), "usage", "line break"));
  EXPECT_TRUE(Is(SendOutcome({.url = url, .headers = {{"A: s3cret", ""}}}), "usage", "name"));
  EXPECT_TRUE(Is(SendOutcome({.method = "GET /\r\n", .url = url}), "usage", "method"));
  EXPECT_TRUE(Is(SendOutcome({.url = url + "\r\nA: 1"}), "usage"));
  EXPECT_TRUE(Is(SendOutcome({.url = "file://" + bills_.string()}), "usage", "http://"));
  EXPECT_EQ(server_.Log(), "");
}

TEST_F(Http, ClientFailsRetryablyAndWithoutSecrets) {
  Publish(content_);
  EXPECT_TRUE(Is(SendOutcome({.url = At("silent/?key=s3cret"), .timeout = Duration(100)}), "retry", "timed out"));
  EXPECT_TRUE(Is(SendOutcome({.url = At("always-cut/") + kName}), "retry", kName));
  EXPECT_TRUE(Is(SendOutcome({.url = At("plain/") + kName, .max_response_bytes = 1000}), "retry", "longer than 1000"));
}

TEST_F(Http, LoopbackBypassesTheProxy) {
  const PythonServer proxy("http_server.py", bills_);
  setenv("http_proxy", ("http://" + proxy.address()).c_str(), 1);
  unsetenv("no_proxy");
  unsetenv("NO_PROXY");
  EXPECT_EQ(SendOutcome({.url = At("echo/")}), "ok");
  unsetenv("http_proxy");
  EXPECT_EQ(proxy.Log(), "");
}

TEST_F(Http, VerifiesCertificateAndName) {
  const PythonServer tls("http_server.py", bills_, {Certificate()});
  const std::string origin = "https://" + tls.address();
  EXPECT_EQ(Send({.url = origin + "/echo/", .ca_file = Certificate()}).status, 200);
  EXPECT_TRUE(Is(SendOutcome({.url = origin + "/echo/"}), "retry", "certificate"));

  Publish(content_);
  settings_.url = origin + "/plain/{date}.csv";
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "ca_file"));
  settings_.ca_file = Certificate();
  ExpectDelivers(content_);
  settings_.url = "https://localhost" + origin.substr(origin.rfind(':')) + "/plain/{date}.csv";
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "localhost"));

  settings_.url = origin + "/redirect/{date}.csv?to=" + At("plain/");
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "less safe"));
  EXPECT_EQ(server_.Log(), "");
}

TEST_F(Http, DeliversWhateverTheServersHabits) {
  for (const char* habits : {"plain", "page", "no-head,page"}) {
    UseHabits(habits);
    EXPECT_TRUE(Is(ProbeOutcome(), "missing")) << habits;
    EXPECT_TRUE(Is(DownloadOutcome(), "not ready")) << habits;
  }
  for (const std::string& content :
       {std::string(), std::string("<?xml version=\"1.0\"?><Document/>"), Rows(99), content_}) {
    Publish(content);
    for (const char* habits :
         {"plain", "no-head", "403", "page", "json", "chunked", "generated", "etag", "called-html"}) {
      UseHabits(habits, "?key=s3cret");
      ExpectDelivers(content);
    }
    UseHabits("any-path");
    if (!content.empty()) ExpectDelivers(content);
  }
  Publish(md5_, ".md5");
  for (const char* habits : {"plain", "no-head,403,chunked", "page,called-html"}) {
    UseHabits(habits, "?key=s3cret");
    ExpectDelivers(content_, DigestKind::kMd5);
  }
}

TEST_F(Http, TellsWaitingFromRetryingFromGivingUp) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"404", "missing"},   {"202", "missing"}, {"401", "permanent"}, {"403", "permanent"},
      {"400", "permanent"}, {"429", "retry"},   {"500", "retry"},     {"503", "retry"}};
  for (const auto& [code, outcome] : cases) {
    UseHabits("status", "?key=s3cret&code=" + code);
    EXPECT_TRUE(Is(ProbeOutcome(), outcome)) << code;
  }
  Publish(content_);
  UseHabits("checksum-503");
  EXPECT_TRUE(Is(DownloadOutcome(), "retry", "503"));
  UseHabits("redirect");
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "redirects more than"));
  UseHabits("short");
  EXPECT_TRUE(Is(DownloadOutcome(), "refused", "expected 2000000 bytes, got 1999999"));
  UseHabits("always-cut,no-range");
  EXPECT_TRUE(Is(DownloadOutcome(), "retry", kName));
  UseHabits("chunked");
  settings_.max_size = 1'000'000;
  EXPECT_TRUE(Is(DownloadOutcome(), "refused", "max_size"));
  EXPECT_EQ(CountFiles("/raw/"), 0);
}

TEST_F(Http, ASilentServerCanBeLeftOrTimesOut) {
  UseHabits("silent");
  EXPECT_EQ(DownloadOutcome([](int64_t, std::optional<int64_t>) { throw std::runtime_error("stopped"); }),
            "retry: stopped");
  settings_.stall_timeout = std::chrono::seconds(1);
  EXPECT_TRUE(Is(DownloadOutcome(), "retry"));
}

TEST_F(Http, Authenticates) {
  Publish(content_);
  const std::vector<std::pair<std::string, HttpAuth>> cases = {{"basic", {.user = "merchant", .password = "s3cret:@/"}},
                                                               {"bearer", {.bearer_token = "s3cret"}},
                                                               {"api-key", {.headers = {{"X-Api-Key", "s3cret"}}}}};
  for (const auto& [habit, auth] : cases) {
    UseHabits(habit);
    settings_.auth = auth;
    ExpectDelivers(content_);
    settings_.auth = {.user = "merchant", .password = "not-s3cret"};
    EXPECT_TRUE(Is(DownloadOutcome(), "permanent", "credentials"));
  }
  settings_ = {.url = "http://merchant:s3cret%3A%40%2F@" + server_.address() + "/basic/{date}.csv"};
  ExpectDelivers(content_);
}

TEST_F(Http, CredentialsFollowARedirectOnlyWithinTheServer) {
  Publish(content_);
  Publish(md5_, ".md5");
  settings_.auth = {.bearer_token = "s3cret", .headers = {{"X-Api-Key", "s3cret"}}};
  UseHabits("bearer,redirect", "?to=/bearer,api-key/");
  ExpectDelivers(content_, DigestKind::kMd5);

  const PythonServer other("http_server.py", bills_);
  const std::string elsewhere = "/redirect/{date}.csv?to=//" + other.address() + "/plain/";
  settings_.url = "http://" + server_.address() + elsewhere;
  ExpectDelivers(content_, DigestKind::kMd5);
  settings_ = {.url = "http://merchant:s3cret@" + server_.address() + elsewhere};
  ExpectDelivers(content_, DigestKind::kMd5);
  EXPECT_TRUE(Holds(other.Log(), "GET"));
  EXPECT_FALSE(Holds(other.Log(), "Authorization") || Holds(other.Log(), "s3cret")) << other.Log();
}

TEST_F(Http, ResumesABrokenTransferOnlyWithProof) {
  Publish(content_);
  const std::vector<std::pair<std::string, bool>> cases = {{"no-stamp", false}, {"generated", false},
                                                           {"plain", true},     {"etag", true},
                                                           {"no-range", true},  {"wrong-range", true}};
  for (const auto& [habit, asks_for_the_rest] : cases) {
    const size_t logged = server_.Log().size();
    UseHabits("cut-once," + habit);
    ExpectDelivers(content_);
    EXPECT_EQ(Holds(server_.Log().substr(logged), "Range=bytes=1000000-"), asks_for_the_rest) << habit;
  }
}

TEST_F(Http, ALaterAttemptResumesTheSameFileAndRestartsAnother) {
  UseHabits("plain");
  Publish(content_);
  Publish(md5_, ".md5");
  const int64_t reached = Interrupt();
  EXPECT_GE(FirstProgress(content_), reached);

  Interrupt();
  const std::string revised = Rows(content_.size(), "other");
  Publish(revised);
  Publish(HexDigest(DigestKind::kMd5, revised), ".md5");
  EXPECT_LT(FirstProgress(revised), 1'000'000);
}

TEST_F(Http, ASpoiledPartIsFetchedAgainAndNotBlamedOnTheSource) {
  UseHabits("plain");
  Publish(content_);
  Publish(md5_, ".md5");
  Interrupt();
  ASSERT_EQ(CountFiles(".part"), 1);
  for (const auto& entry : std::filesystem::directory_iterator(store_.ScratchFolder())) WriteFile(entry, "spoiled");
  ExpectDelivers(content_, DigestKind::kMd5);
}

}  // namespace
}  // namespace reckon
