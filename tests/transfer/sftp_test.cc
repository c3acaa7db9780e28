#include <fmt/core.h>
#include <unistd.h>

#include "tests/transfer/support.h"

namespace reckon {
namespace {

namespace fs = std::filesystem;

constexpr uid_t kNobody = 65534;

// OpenSSH's sshd as an unprivileged user. Its one account, "merchant", exists only in files that nss_wrapper shows it.
class Sftp : public SourceTest {
 protected:
  Sftp() {
    fs::permissions(root_.path(), fs::perms::others_exec, fs::perm_options::add);
    fs::create_directory(own_);
    MakeKey("host", "ed25519");
    MakeKey("second_host", "ecdsa");
    MakeKey("client", "ed25519");
    MakeKey("locked_client", "ecdsa", "s3cret");
    WriteFile(own_ / "authorized_keys", ReadFile(own_ / "client.pub") + ReadFile(own_ / "locked_client.pub"));
    std::string hash = RunProgram({"openssl", "passwd", "-6", "s3cret"});
    hash.pop_back();
    WriteFile(own_ / "passwd", fmt::format("merchant:{}:{}:{}::{}:/bin/sh\n", hash, uid_, gid_, bills_.string()));
    WriteFile(own_ / "group", fmt::format("merchant:x:{}:\n", gid_));
    settings_.url = fmt::format("sftp://merchant@127.0.0.1:{}{}/{{date}}.csv", port_, bills_.string());
    settings_.key_file = own_ / "client";
    settings_.host_key = Fingerprint("host");
  }

  void MakeKey(const std::string& name, const std::string& type, const std::string& passphrase = "") {
    fs::remove(own_ / name);
    RunProgram({"ssh-keygen", "-q", "-a", "1", "-t", type, "-N", passphrase, "-f", own_ / name});
  }

  std::string Fingerprint(const std::string& name) const {
    const std::string line = RunProgram({"ssh-keygen", "-l", "-f", own_ / (name + ".pub")});
    return line.substr(line.find("SHA256:"), 50);
  }

  void UseKnownHosts(const std::string& name) {
    settings_.host_key.clear();
    settings_.known_hosts = root_.path() / "known_hosts";
    WriteFile(settings_.known_hosts, fmt::format("[127.0.0.1]:{} {}", port_, ReadFile(own_ / (name + ".pub"))));
  }

  void Start(const std::string& subsystem = "internal-sftp") {
    server_.reset();
    WriteFile(own_ / "config", fmt::format("ListenAddress 127.0.0.1:{0}\nHostKey {1}/host\nHostKey {1}/second_host\n"
                                           "AuthorizedKeysFile {1}/authorized_keys\nPidFile none\nUsePAM no\n"
                                           "StrictModes no\nSubsystem sftp {2}\n{3}\n",
                                           port_, own_.string(), subsystem, more_config_));
    RunProgram({"chown", "-R", fmt::format("{}:{}", uid_, gid_), own_});
    std::vector<std::string> argv = {"/usr/sbin/sshd", "-D", "-e", "-f", own_ / "config"};
    if (getuid() == 0) {
      argv.insert(argv.begin(),
                  {"setpriv", "--clear-groups", fmt::format("--reuid={}", uid_), fmt::format("--regid={}", gid_)});
    }
    WriteFile(log_, "");
    server_.emplace(ProcessOptions{.argv = argv,
                                   .environment = {{"LD_PRELOAD", "libnss_wrapper.so"},
                                                   {"NSS_WRAPPER_PASSWD", own_ / "passwd"},
                                                   {"NSS_WRAPPER_GROUP", own_ / "group"}},
                                   .log_file = log_});
    WaitUntil([&] { return Logged("Server listening") || !server_->Running(); }, log_);
    if (!server_->Running()) throw std::runtime_error("sshd ended: " + ReadFile(log_));
  }

  // A server whose answers pass through `filter`, a shell command.
  void StartBehind(const std::string& filter) {
    WriteFile(own_ / "filtered.sh", "/usr/lib/openssh/sftp-server | " + filter + "\n");
    Start("/bin/sh " + (own_ / "filtered.sh").string());
  }

  bool Logged(std::string_view text) const { return ReadFile(log_).find(text) != std::string::npos; }

  const uid_t uid_ = getuid() == 0 ? kNobody : getuid();
  const gid_t gid_ = getuid() == 0 ? kNobody : getgid();
  const fs::path own_ = root_.path() / "sshd";
  const fs::path log_ = root_.path() / "sshd.log";
  const int port_ = FreeLoopbackPort();
  const std::string content_ = Rows(7'000'001);
  std::string more_config_;
  std::optional<Process> server_;
};

TEST_F(Sftp, FindsMatches) {
  Start();
  ExpectFindsMatches();
}

TEST_F(Sftp, DeliversWithAKey) {
  Start();
  EXPECT_TRUE(Is(ProbeOutcome(), "missing"));
  for (const size_t size : {0, 32 << 10, 2 << 20}) {
    Publish(content_.substr(0, size));
    ExpectDelivers(content_.substr(0, size));
  }
  Publish(content_);
  Publish(std::string(32, '0'), ".md5");
  EXPECT_TRUE(Is(DownloadOutcome(), "refused", "MD5"));
  Publish(HexDigest(DigestKind::kMd5, content_), ".md5");
  settings_.url = fmt::format("sftp://merchant@127.0.0.1:{}/~/{{date}}.csv", port_);
  ExpectDelivers(content_, DigestKind::kMd5);

  fs::permissions(bills_ / kName, fs::perms::none);
  EXPECT_TRUE(Is(DownloadOutcome(), "permanent", "no permission"));
}

TEST_F(Sftp, LogsInWithAPassphraseOrAPassword) {
  MakeKey("stranger", "ed25519");
  Start();
  Publish("row");
  settings_.key_file = own_ / "locked_client";
  EXPECT_TRUE(Is(ProbeOutcome(), "usage", "key_passphrase is wrong"));
  settings_.key_passphrase = "s3cret";
  ExpectDelivers("row");
  settings_.key_passphrase.clear();
  settings_.key_file = own_ / "none";
  EXPECT_TRUE(Is(ProbeOutcome(), "usage", "cannot be read"));
  settings_.key_file = own_ / "stranger";
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "refused the login"));

  settings_.key_file.clear();
  settings_.auth.password = "s3cret";
  ExpectDelivers("row");
  settings_.auth.password = "not-s3cret";
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "refused the login"));
}

TEST_F(Sftp, TrustsAnyOfTheServersKeysInAnyForm) {
  Start();
  for (const std::string name : {"host", "second_host"}) {
    settings_.known_hosts.clear();
    for (const std::string& pin : {Fingerprint(name), ReadFile(own_ / (name + ".pub"))}) {
      settings_.host_key = pin;
      EXPECT_TRUE(Is(ProbeOutcome(), "missing")) << pin;
    }
    UseKnownHosts(name);
    EXPECT_TRUE(Is(ProbeOutcome(), "missing")) << name;
  }
}

TEST_F(Sftp, AnOlderAlgorithmIsUsedOnlyIfItIsNamed) {
  MakeKey("host", "rsa");
  settings_.host_key = Fingerprint("host");
  Publish("row");
  const std::vector<std::pair<std::string, std::string>> servers = {
      {"KexAlgorithms", "diffie-hellman-group14-sha1"},
      {"KexAlgorithms", "diffie-hellman-group-exchange-sha1"},
      {"KexAlgorithms", "diffie-hellman-group1-sha1"},
      {"HostKeyAlgorithms", "ssh-rsa"},
      {"Ciphers", "aes256-cbc"},
      {"Ciphers", "3des-cbc"},
      {"Ciphers aes128-ctr\nMACs", "hmac-sha1"},
  };
  for (const auto& [option, algorithm] : servers) {
    more_config_ = fmt::format("{} {}", option, algorithm);
    Start();
    settings_.allow_algorithms = {"aes192-cbc"};
    EXPECT_TRUE(
        Is(ProbeOutcome(), "permanent", fmt::format("add \"{}\" to this source's allow_algorithms", algorithm)));
    settings_.allow_algorithms = {algorithm};
    ExpectDelivers("row");
  }
  more_config_ = "Ciphers aes128-ctr\nMACs hmac-md5";
  Start();
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "nothing that allow_algorithms can allow"));
  settings_.allow_algorithms = {"none"};
  EXPECT_TRUE(Is(ProbeOutcome(), "usage", "none of diffie-hellman-group14-sha1,"));
}

TEST_F(Sftp, AnAllowedAlgorithmIsTheLastChoice) {
  MakeKey("host", "rsa");
  more_config_ = "LogLevel DEBUG1\nCiphers aes128-cbc,aes128-ctr\nHostKeyAlgorithms +ssh-rsa";
  Start();
  settings_.allow_algorithms = {"aes128-cbc", "ssh-rsa"};
  settings_.host_key = Fingerprint("host");
  EXPECT_TRUE(Is(ProbeOutcome(), "missing"));
  UseKnownHosts("host");
  EXPECT_TRUE(Is(ProbeOutcome(), "missing"));
  EXPECT_TRUE(Logged("cipher: aes128-ctr") && Logged("host key algorithm: rsa-sha2-512"));
  EXPECT_FALSE(Logged("cipher: aes128-cbc") || Logged("host key algorithm: ssh-rsa"));
}

TEST_F(Sftp, AChangedOrUnknownHostKeyStopsBeforeTheLogin) {
  fs::copy(own_ / "host.pub", own_ / "old_host.pub");
  MakeKey("host", "ed25519");
  Start();
  Publish("row");
  const std::string shown = "the server shows " + Fingerprint("host");
  EXPECT_TRUE(Is(DownloadOutcome(), "permanent", "has changed: " + shown + ", but host_key is " + settings_.host_key));
  UseKnownHosts("old_host");
  EXPECT_TRUE(Is(DownloadOutcome(), "permanent", "has changed: " + shown));
  fs::remove(settings_.known_hosts);
  EXPECT_TRUE(Is(ProbeOutcome(), "permanent", "is unknown: " + shown));
  EXPECT_FALSE(Logged("merchant"));

  UseKnownHosts("host");
  ExpectDelivers("row");
  EXPECT_TRUE(Logged("merchant"));
}

TEST_F(Sftp, ALaterAttemptResumes) {
  Start();
  Publish(content_);
  const int64_t reached = Interrupt();
  EXPECT_GE(FirstProgress(content_), reached);
}

TEST_F(Sftp, GoesOnWhenEveryConnectionBreaksEarly) {
  StartBehind("stdbuf -o0 head -c 3000000");
  Publish(content_);
  Publish(HexDigest(DigestKind::kMd5, content_), ".md5");
  ExpectDelivers(content_, DigestKind::kMd5);
}

TEST_F(Sftp, AServerThatFallsSilentCanBeLeftOrTimesOut) {
  StartBehind("{ stdbuf -o0 head -c 100000; cat 3>&1 >/dev/null; }");
  Publish(content_);
  EXPECT_EQ(DownloadOutcome([](int64_t, std::optional<int64_t>) { throw std::runtime_error("stopped"); }),
            "retry: stopped");
  settings_.stall_timeout = std::chrono::seconds(1);
  EXPECT_TRUE(Is(DownloadOutcome(), "retry"));
}

}  // namespace
}  // namespace reckon
