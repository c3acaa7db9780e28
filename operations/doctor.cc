#include "operations/doctor.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/time/clock.h>
#include <fmt/core.h>

#include <fstream>

#include "adapters/http/reach.h"
#include "adapters/http/url.h"
#include "adapters/kafka/topic_check.h"
#include "adapters/rocketmq/topic_check.h"
#include "adapters/transfer/matching_files.h"
#include "config/console_config.h"
#include "config/run_kind.h"
#include "config/settlement_config.h"
#include "config/sign_on.h"
#include "feeds/replica.h"
#include "feeds/source_state.h"
#include "operations/connect.h"
#include "operations/disks.h"
#include "operations/record_caveats.h"
#include "operations/recovery.h"
#include "operations/warehouse.h"
#include "store/schema.h"
#include "store/server.h"

namespace reckon::operations {
namespace {

using Report = std::function<void(const Diagnosis&)>;

Instant Now() { return FromUnixMillis(absl::ToUnixMillis(absl::Now())); }

Diagnosis Ok(std::string detail) { return {.detail = std::move(detail)}; }
Diagnosis Warning(std::string detail, std::string advice) {
  return {.health = Health::kWarning, .detail = std::move(detail), .advice = std::move(advice)};
}
Diagnosis Failed(std::string detail, std::string advice) {
  return {.health = Health::kFailed, .detail = std::move(detail), .advice = std::move(advice)};
}

// Returns whether it did not fail.
bool Check(const Report& report, const std::string& name, const std::string& advice,
           const std::function<Diagnosis()>& check) {
  Diagnosis diagnosis;
  try {
    diagnosis = check();
  } catch (const std::exception& error) {
    diagnosis = Failed(error.what(), advice);
  }
  // An error may quote a server's log.
  diagnosis.detail = absl::StrReplaceAll(absl::StripAsciiWhitespace(diagnosis.detail), {{"\n", " "}});
  diagnosis.check = name;
  report(diagnosis);
  return diagnosis.health != Health::kFailed;
}

Diagnosis CheckDisks(const Config& config) {
  const auto full = FullFolders(config);
  if (full.empty()) return Ok("none is full");
  throw std::runtime_error(
      absl::StrJoin(full, "; ", [](std::string* causes, const FullFolder& folder) { *causes += folder.cause; }));
}

void TryWriting(FileStore files) {
  const auto trial = files.CreateWorkFile("doctor");
  trial->Write("doctor");
  trial->Commit();
  files.RemoveWorkFiles("doctor");
}

Diagnosis CheckFileStore(const Config& config) {
  const std::filesystem::path& root = config.file_store;
  TryWriting(FileStore(root));
  try {
    if (config.s3) TryWriting(OpenFileStore(config));
  } catch (const std::exception& error) {
    return Failed(error.what(), "check [s3], and that its keys or role may read, write, list and delete in the bucket");
  }
  const uintmax_t free_gib = std::filesystem::space(root).available >> 30;
  const std::string detail = fmt::format("{} is writable, with {} GiB free{}", root.string(), free_gib,
                                         config.s3 ? ", and so is the bucket" : "");
  return free_gib > 0 ? Ok(detail) : Warning(detail, "make room: every statement is kept there");
}

// How far this machine's clock is ahead of the database's, leaving out the time that the question takes.
Duration ClockSkew(store::Connection& db) {
  const Instant before = Now();
  const Instant theirs = store::Now(db);
  return std::clamp(theirs, before, std::max(before, Now())) - theirs;
}

Diagnosis CheckClock(std::optional<Duration> skew) {
  constexpr auto kHarmless = std::chrono::seconds(2);
  if (!skew) return {.health = Health::kSkipped, .detail = "the database did not tell its time"};
  const Duration size = std::chrono::abs(*skew);
  if (size <= kHarmless) return Ok(fmt::format("within {} seconds of the database's", kHarmless.count()));
  return {.health = size > feeds::kClockSkew ? Health::kFailed : Health::kWarning,
          .detail = fmt::format("this machine's clock is {} seconds {} the database's",
                                std::chrono::round<std::chrono::seconds>(size).count(),
                                *skew > Duration(0) ? "ahead of" : "behind"),
          .advice = "set both by NTP: the clocks decide when a day has ended and how far a feed is complete"};
}

Diagnosis CheckDatabase(const Config& config, std::optional<Duration>& clock_skew) {
  const EmbeddedServers embedded(config.data_dir, {.mysql = !config.mysql});
  const mysql::Settings settings = config.mysql ? *config.mysql : mysql::Settings{.socket = embedded.mysql_socket()};
  if (!settings.ca_file.empty() && !std::ifstream(settings.ca_file))
    return Failed("cannot read " + std::filesystem::path(settings.ca_file).string(), "correct ca_file in [mysql]");
  try {
    store::Migrate(settings);
  } catch (const std::exception& error) {
    if (!absl::StrContains(error.what(), "TLS") && !absl::StrContains(error.what(), "SSL")) throw;
    return Failed(error.what(),
                  "check that the server offers TLS, that ca_file in [mysql] holds the authority of its certificate, "
                  "and that the certificate bears the name in host");
  }
  const auto db = store::Connect(settings);
  clock_skew = ClockSkew(*db);
  if (!store::IsWritable(*db)) {
    return Failed("the server is read-only, so nothing can be stored",
                  "point [mysql] at the primary, finish the fail-over, or turn read_only off");
  }
  const std::string detail =
      fmt::format("{}{}, database {}", config.mysql ? "" : "embedded ", store::ServerVersion(*db), settings.database);
  if (store::AllowsFastLoads(*db)) return Ok(detail);
  return Warning(detail + "; local_infile is off", "SET GLOBAL local_infile = 1 makes imports faster");
}

Diagnosis CheckTemporal(const Config& config, bool store_is_usable) {
  const EmbeddedServers embedded(config.data_dir, {.temporal = !config.temporal});
  if (config.temporal) ConnectToTemporal(*config.temporal, std::chrono::seconds(3));
  const std::string server =
      config.temporal ? fmt::format("{}, namespace {}", config.temporal->address, config.temporal->name_space)
                      : "embedded, at " + embedded.temporal_address();
  if (!store_is_usable) return Ok(server);
  Resources resources(config, Resources::Temporal::kNeeded);
  const temporal::Client temporal = ConnectToTemporal(resources);
  const auto lost = Pluck(FindLostWork(resources, temporal), &LostWork::what);
  if (lost.empty()) return Ok(server);
  return {.health = Health::kFailed,
          .detail = fmt::format("{} has lost {}", server, absl::StrJoin(lost, ", ")),
          .advice = "start `reckon up` or `reckon worker`, which makes that again from the database"};
}

Diagnosis CheckSource(const SourceSettings& source, const MatchRules& rules) {
  const ReconDate yesterday = DateOf(Now(), rules.zone) - 1;
  const std::vector<ProbeResult> files = ProbeEach(source, yesterday);
  const ProbeResult latest = Together(files);
  if (files.size() > 1 && !NamePattern::Of(source, yesterday)->has_parts()) {
    return Warning("several files match: " + latest.location,
                   "unless they are copies, write {part} or {revision} in place of *, or the day will be refused");
  }
  if (latest.readiness == Readiness::kReady) return Ok("found " + latest.location);
  if (source.optional) return Ok(latest.reason + "; it is optional");
  // Yesterday's may just not be out yet. An older one shows that the pattern is right.
  for (const ReconDate day : {yesterday - 1, rules.start_date}) {
    const ProbeResult older = Probe(source, day);
    if (older.readiness == Readiness::kReady) return Ok(fmt::format("found {}; {}", older.location, latest.reason));
  }
  return Warning(latest.reason, "if a statement should be there, correct the path or its {date} pattern");
}

Diagnosis CheckTable(const FeedConfig& feed) {
  const feeds::Replica replica(feed, [] {});
  // Shows that the user may read each column.
  replica.ForEachRow(store::PageOfChanges{.from = replica.changes.LowestFrom(Now()), .most_rows = 1},
                     [](const store::FeedRow&, const feeds::TableRow&) {});
  const std::string problem = replica.FindHorizon().problem;
  if (!problem.empty()) return Warning(problem, "mend that, or the feed's coverage may not grow");
  return Ok(replica.from.changes.table + " can be read");
}

Diagnosis CheckUrl(const std::string& pattern, const std::filesystem::path& ca_file) {
  const std::string url = absl::StrReplaceAll(pattern, {{"{", ""}, {"}", ""}});
  Reach(url, ca_file);
  const Url parts = ParseUrl(url).value();
  return Ok(fmt::format("{}:{} accepts connections; no request was sent", parts.host, parts.port));
}

Diagnosis CheckEvents(const EventSettings& events) {
  if (const auto* webhook = std::get_if<SignedEndpoint>(&events.transport))
    return CheckUrl(webhook->url, webhook->ca_file);
  if (const auto* settings = std::get_if<kafka::Settings>(&events.transport)) {
    kafka::CheckTopic(*settings);
    return Ok("Kafka has the topic " + settings->topic);
  }
  if (const auto* settings = std::get_if<rocketmq::Settings>(&events.transport)) {
    rocketmq::CheckTopic(*settings);
    return Ok("RocketMQ has the topic " + settings->topic);
  }
  return Ok("no transport is configured, so events stay in the outbox");
}

Diagnosis CheckSignOn(const Config& config, const SignOnConfig& sign_on) {
  const oidc::Settings& settings = sign_on.provider;
  if (oidc::Provider(settings).CountKeys() == 0)
    return Failed("the provider publishes no RSA or EC key", "have it sign ID tokens with RS256, PS256 or ES256");
  for (const SignOnConfig::Group& group : sign_on.groups) {
    for (const std::string& channel : group.channels) {
      if (config.channels.contains(channel) || config.refused_channels.contains(channel)) continue;
      return Warning(fmt::format("the group {} is limited to {}, which is no channel", group.name, channel),
                     "correct it in [[console.oidc.groups]]");
    }
  }
  return Ok(fmt::format("{} answers, and must know the redirect URI {}", settings.issuer, settings.redirect_uri));
}

Diagnosis CheckWarehouse(const Config& config) {
  Resources resources(config, Resources::Temporal::kNotNeeded);
  Warehouse(resources).TryWriting();
  return Ok("a Parquet file can be written");
}

class Doctor {
 public:
  Doctor(const Config& config, const Report& report) : config_(config), report_(report) {}

  void Run() const {
    for (const std::string& missing : config_.missing_secrets)
      report_({"secrets", Health::kFailed, missing, "provide it wherever a worker or `reckon run` runs"});
    if (config_.missing_secrets.empty()) report_({"secrets", Health::kOk, "none is missing"});
    Check(report_, "disk", "make room, or move the folder to a larger disk", [&] { return CheckDisks(config_); });
    const bool files_ok =
        Check(report_, "file_store", "make the folder writable for this user, or set file_store to another",
              [&] { return CheckFileStore(config_); });
    std::optional<Duration> clock_skew;
    const bool database_ok = Check(
        report_, "mysql",
        config_.mysql ? "check [mysql], that the server is up, and that the user has all privileges on the database"
                      : "run infra/setup.sh, and check that data_dir is writable",
        [&] { return CheckDatabase(config_, clock_skew); });
    Check(report_, "clock", "", [&] { return CheckClock(clock_skew); });
    Check(report_, "temporal",
          config_.temporal ? "check [temporal], and that the server is up"
                           : fmt::format("if its database is damaged, stop Reckon and delete {}, which workers make "
                                         "again; else run infra/setup.sh, and check that data_dir is writable",
                                         (config_.data_dir / "servers/temporal").string()),
          [&] { return CheckTemporal(config_, files_ok && database_ok); });
    CheckSettings(files_ok && database_ok);
    CheckWithSecrets("events", "events.", "check [events], that the server is up, and that any topic exists",
                     [&] { return CheckEvents(config_.events); });
    if (config_.warehouse && files_ok && database_ok) {
      CheckWithSecrets("warehouse", "warehouse.", "check [warehouse], and that this user or key may write there",
                       [&] { return CheckWarehouse(config_); });
    }
    if (const auto& sign_on = config_.console->sign_on) {
      Check(report_, "console.oidc",
            "check the issuer, that the provider is up, and ca_file if its authority is private",
            [&] { return CheckSignOn(config_, *sign_on); });
    }
    for (const auto& [name, channel] : config_.channels)
      CheckChannel(fmt::format("{}.{}", TraitsOf(channel).table, name), channel);
    for (const auto& entry : config_.banks) {
      const BankConfig& bank = *entry.second;
      if (bank.source && config_.channels.contains(bank.channels.front()))
        CheckFetching("banks." + bank.name, *bank.source, config_.Channel(bank.channels.front()));
    }
  }

 private:
  void CheckSettings(bool store_is_usable) const {
    for (const auto& [name, refused] : config_.refused_channels)
      report_({"channels." + name, Health::kFailed, refused.problem, "correct it; the other channels go on meanwhile"});
    if (!store_is_usable) return;
    std::vector<UncheckedChannel> unchecked;
    try {
      Resources resources(config_, Resources::Temporal::kNotNeeded);
      unchecked = resources.UncheckedChannels();
      CheckJudging(resources);
    } catch (const std::exception& error) {
      report_({"channels", Health::kFailed, error.what(), "check that the user may write to the database"});
    }
    for (const UncheckedChannel& channel : unchecked) {
      if (config_.refused_channels.contains(channel.name)) continue;
      const bool misconfigured = channel.state == UncheckedChannel::State::kMisconfigured;
      report_({"channels." + channel.name, misconfigured ? Health::kFailed : Health::kWarning,
               fmt::format("nothing checks it; {} differences are open, {} of them P0", channel.open_differences,
                           channel.open_p0),
               channel.problem});
    }
  }

  void CheckJudging(Resources& resources) const {
    for (const auto& [name, config] : config_.channels) {
      if (resources.ProblemWith(name)) continue;
      const store::Channel& channel = resources.Channel(name);
      if (const auto unjudged = FindUnjudgedRecords(*resources.pool().Get(), channel)) {
        report_({fmt::format("{}.{}.records", TraitsOf(config).table, name), Health::kWarning, unjudged->problem,
                 unjudged->advice});
      }
    }
  }

  // Logging in without a secret could lock an account.
  void CheckWithSecrets(const std::string& name, const std::string& table, const std::string& advice,
                        const std::function<Diagnosis()>& check) const {
    const auto is_needed = [&](const std::string& missing) { return missing.starts_with(table); };
    if (std::ranges::none_of(config_.missing_secrets, is_needed)) {
      Check(report_, name, advice, check);
    } else {
      report_({name, Health::kSkipped, "one of its secrets is missing"});
    }
  }

  void CheckFetching(const std::string& table, const SourceSettings& source, const ChannelConfig& channel) const {
    CheckWithSecrets(table + ".source", table + ".fetch.",
                     fmt::format("check the address, and the credentials and keys in [{}.fetch]", table),
                     [&] { return CheckSource(source, channel.channel.rules); });
  }

  void CheckChannel(const std::string& table, const ChannelConfig& channel) const {
    for (const SourceSettings& source : channel.sources) {
      CheckFetching(table, channel.first_batch ? source.ForBatch(*channel.first_batch) : source, channel);
    }
    for (const auto& feed : channel.feeds) {
      if (!std::holds_alternative<TableFeed>(feed->from)) continue;
      const std::string name = fmt::format("{}.feeds.{}", table, feed->name);
      CheckWithSecrets(name, name + ".", "check its settings, that the server is up, and that the user may SELECT",
                       [&] { return CheckTable(*feed); });
    }
    if (!channel.repair) return;
    const std::string advice = "check the URL, that the service is up, and ca_file if its authority is private";
    Check(report_, table + ".repair.url", advice,
          [&] { return CheckUrl(channel.repair->service.url, channel.repair->service.ca_file); });
    Check(report_, table + ".repair.query_url", advice,
          [&] { return CheckUrl(channel.repair->query.url, channel.repair->query.ca_file); });
  }

  const Config& config_;
  const Report& report_;
};

}  // namespace

void Diagnose(const std::filesystem::path& config_file, const Report& report) {
  std::optional<Config> config;
  Check(report, "configuration", "correct it, or write a new one with `reckon init`; nothing else can be checked yet",
        [&] {
          config = LoadConfig(config_file);
          if (config->channels.empty()) return Warning("it has no channel", "add a [channels.NAME] table");
          if (!config->refused_channels.empty())
            return Warning("the table of a channel has a mistake", "see that channel's line below");
          return Ok(config_file.string() + " is valid");
        });
  if (config) Doctor(*config, report).Run();
}

}  // namespace reckon::operations
