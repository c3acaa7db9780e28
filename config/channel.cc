#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

#include "adapters/files/digest.h"
#include "config/api_settings.h"
#include "config/money_readers.h"
#include "config/readers.h"
#include "config/rules.h"
#include "config/shards.h"
#include "config/time_of_day.h"
#include "statements/field_reader.h"

namespace reckon {
namespace {

constexpr size_t kLongestName = 48;

bool IsPlainName(const std::string& name) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; };
  return !name.empty() && name.size() <= kLongestName && std::ranges::all_of(name, plain);
}

std::optional<absl::TimeZone> FindZone(const std::string& name) {
  absl::TimeZone zone;
  // "localtime" would make a day depend on the machine.
  return !name.empty() && name != "localtime" && absl::LoadTimeZone(name, &zone) ? std::optional(zone) : std::nullopt;
}

void ReadRules(const Section& section, MatchRules& rules) {
  Set(rules.zone, ReadZone(section));
  rules.start_date = section.Required("start_date", section.Date("start_date"));
  Set(rules.cutoff_window, section.Length("cutoff_window"));
  Set(rules.keys.match_on, section.Choice<MatchOn>("match_on"));
  Set(rules.keys.by_account, section.Flag("match_account"));
  if (const auto fees = section.Table("fees")) ReadFees(*fees, rules);
  if (const auto lookback = section.Length("lookback")) {
    rules.lookback_days = static_cast<int>(std::chrono::ceil<std::chrono::days>(*lookback).count());
  }
  if (std::chrono::days(rules.lookback_days) <= rules.cutoff_window || rules.lookback_days > 400) {
    section.Refuse("lookback", "must be longer than cutoff_window, and at most 400d");
  }
  Set(rules.payers_choose_references, section.Flag("bank_account"));
  ReadPasses(section, rules);
}

int ReadDuplicatePaymentDays(const Section& section) {
  using std::chrono::days;
  // Less than a year, so that a yearly renewal under one order is no duplicate.
  const days within = std::chrono::ceil<days>(section.Length("duplicate_payments_within").value_or(days(360)));
  if (within > days(3660)) section.Refuse("duplicate_payments_within", "must be at most 3660d");
  return static_cast<int>(within.count());
}

// A path, with or without file://, is relative to the configuration file.
std::string ResolveLocal(const Section& owner, std::string url) {
  const bool is_url = url.starts_with("file://");
  if (!is_url && url.find("://") != std::string::npos) return url;
  if (is_url) url.erase(0, std::string_view("file://").size());
  if (url.starts_with('/')) return "file://" + url;
  return fmt::format(
      "file://{}/{}",
      absl::StrReplaceAll(owner.Folder().string(), {{"%", "%25"}, {"{", "%7B"}, {"}", "%7D"}, {"*", "%2A"}}), url);
}

std::string BucketOf(const Section& owner, std::string_view key, std::string url) {
  url.erase(0, std::string_view("s3://").size());
  std::string bucket = url.substr(0, url.find('/'));
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.'; };
  if (bucket.empty() || !std::ranges::all_of(bucket, plain)) {
    owner.Refuse(key, "must start with s3:// and a bucket's name, of letters, digits, -, _ and dots");
  }
  return bucket;
}

void CheckWildcardsOfBatch(const Section& owner, std::string_view key, const std::string& url) {
  RefuseParts(owner, key, url);
  for (const char* touching : {"*{batch}", "{batch}*", "{revision}{batch}", "{batch}{revision}"}) {
    if (url.find(touching) == std::string::npos) continue;
    owner.Refuse(key, "needs text between {batch} and a wildcard, or batch 1 would match the file of batch 11");
  }
}

void ReadExports(const Section& exports, ChannelConfig& config) {
  config.channel.further_exports = exports.Keys();
  for (const std::string& name : config.channel.further_exports) {
    const Section section = exports.Table(name).value();
    RequirePlainName(name, section);
    if (std::ranges::count(config.channel.feed_sources, name) > 0) section.Refuse("", "has the name of a feed");
    ReadConfig& read = config.exports[name];
    read.options.zone = config.channel.rules.zone;
    ReadHowToReadRecords(section, read);
  }
}

// These formats let a mapping choose the columns of their references, and say how the file is written.
void CheckMapping(const Section& section, const std::string& format) {
  const auto mapping = section.Table("mapping");
  if (!mapping || format == "mapped") return;
  if (format != "adyen_settlement" && format != "stripe_itemized" && format != "paypal_activity")
    section.Refuse("mapping", R"(needs format = "mapped")");
  for (const std::string& key : mapping->Keys()) {
    if (key != "columns" && key != "decimal_mark" && key != "time_format" && key != "sheet")
      mapping->Refuse(key, R"(needs format = "mapped")");
  }
  for (const auto& [field, source] : ReadRowMapping(*mapping).columns) {
    if (statements::IsOneWholeColumn(source)) continue;
    mapping->Table("columns")->Refuse(Name(field), R"(needs format = "mapped" for a list, sum or pattern)");
  }
}

}  // namespace

PgpKeys ReadPgp(const Section& section) {
  PgpKeys keys{.secret_key = section.Required("secret_key_file", section.Secret("secret_key"))};
  Set(keys.passphrase, section.Secret("passphrase"));
  Set(keys.signed_by, section.Path("signed_by"));
  return keys;
}

void ReadFetch(const Section& fetch, SourceSettings& source) {
  Set(source.auth.user, fetch.Text("user"));
  Set(source.auth.password, fetch.Secret("password"));
  Set(source.auth.bearer_token, fetch.Secret("token"));
  for (const Section& header : fetch.Tables("headers")) {
    source.auth.headers.emplace_back(header.Required("name", header.Text("name")),
                                     header.Required("value_env", header.Secret("value")));
  }
  Set(source.key_file, fetch.Path("key_file"));
  Set(source.key_passphrase, fetch.Secret("key_passphrase"));
  Set(source.known_hosts, fetch.Path("known_hosts"));
  Set(source.host_key, fetch.Text("host_key"));
  Set(source.allow_algorithms, fetch.Texts("allow_algorithms"));
  Set(source.checksum_required, fetch.Flag("checksum_required"));
  Set(source.quiet_period, fetch.Length("quiet_period"));
  ReadTransferLimits(fetch, source);
}

void ReadTransferLimits(const Section& fetch, SourceSettings& source) {
  Set(source.ca_file, fetch.Path("ca_file"));
  Set(source.max_size, fetch.Integer("max_size", 1, int64_t{1} << 50));
  Set(source.connect_timeout, fetch.Length("connect_timeout"));
  Set(source.stall_timeout, fetch.Length("stall_timeout"));
}

void RequirePlainName(const std::string& name, const Section& section) {
  if (!IsPlainName(name)) {
    section.Refuse("", fmt::format("needs a name of at most {} letters, digits, - and _", kLongestName));
  }
}

std::optional<absl::TimeZone> ReadZone(const Section& section) {
  const auto name = section.Text("timezone");
  if (!name) return std::nullopt;
  const auto zone = FindZone(*name);
  if (!zone) section.Refuse("timezone", R"(must be an IANA name such as "Asia/Shanghai")");
  return zone;
}

void ReadHowToRead(const Section& with_encoding, const std::optional<Section>& mapping, std::string identity,
                   ReadConfig& read) {
  Set(read.options.encoding, with_encoding.Text("encoding"));
  if (mapping) read.options.mapping = ReadFileMapping(*mapping);
  identity += fmt::format("|{}|{}", read.options.encoding, mapping ? mapping->Canonical() : "");
  read.fingerprint = HexDigest(DigestKind::kSha256, identity);
}

void ReadHowToReadRecords(const Section& section, ReadConfig& read) {
  ReadHowToRead(section, section, "", read);
  read.settings = MappingOf(section);
}

SourceSettings ReadSource(const Section& owner, std::string_view key, std::string url,
                          const std::optional<Section>& fetch) {
  SourceSettings source{.url = ResolveLocal(owner, std::move(url))};
  if (fetch) ReadFetch(*fetch, source);
  if (fetch && source.url.starts_with("s3://"))
    source.s3 = ReadBucketOfSource(*fetch, BucketOf(owner, key, source.url));
  if (owner.Has("first_batch")) CheckWildcardsOfBatch(owner, key, source.url);
  Checking(owner, key, [&] { (owner.Has("first_batch") ? source.ForBatch(0) : source).Validate(); });
  return source;
}

void RefuseParts(const Section& owner, std::string_view key, const std::string& url) {
  if (url.find("{part}") != std::string::npos) owner.Refuse(key, "cannot hold {part}, since it names one file");
}

ChannelConfig DefaultsOf(const statements::Format& format) {
  ChannelConfig config{.format = &format};
  MatchRules& rules = config.channel.rules;
  const auto zone = FindZone(std::string(format.timezone));
  if (!zone) throw UsageError(fmt::format("the time zone {} is unknown here; install tzdata", format.timezone));
  rules.zone = *zone;
  rules.cutoff_window = format.cutoff_window;
  rules.check_net = format.plain_net;
  rules.keys.match_on = format.match_on_channel_ref ? MatchOn::kChannelRef : MatchOn::kMerchantRef;
  rules.keys.refunds_scoped_to_order = format.refunds_scoped_by_order;
  rules.payers_choose_references = format.is_of_bank;
  SetDefaultPasses(rules);
  config.statement.options.zone = config.flows.options.zone = rules.zone;
  return config;
}

ChannelConfig ReadMatching(const Section& section) {
  ChannelConfig config;
  const std::string format = section.Required("format", section.Text("format"));
  Checking(section, "format", [&] { config = DefaultsOf(statements::FormatNamed(format)); });
  ReadRules(section, config.channel.rules);
  config.statement.options.zone = config.flows.options.zone = config.channel.rules.zone;
  Set(config.statement.options.merchant_id, section.Text("merchant_id"));
  CheckMapping(section, format);
  ReadHowToRead(section, section.Table("mapping"),
                fmt::format("{}|{}|{}", format, config.format->parser_version, config.statement.options.merchant_id),
                config.statement);
  config.statement.settings = MatchingSettingsOf(section);
  return config;
}

std::string MatchingSettingsOf(const Section& section) {
  // Every key that ReadMatching reads.
  static constexpr auto kMatchingKeys =
      Names("format", "timezone", "start_date", "cutoff_window", "match_on", "match_account", "lookback", "merchant_id",
            "encoding", "mapping", "fees", "bank_account", "default_rules", "rules");
  return section.Excerpt(kMatchingKeys);
}

void ReadRunning(const std::string& name, const Section& section, ChannelConfig& config) {
  RequirePlainName(name, section);
  config.channel.name = name;
  Set(config.channel.tenant, section.Text("tenant"));
  if (config.channel.tenant.size() > kMaxReferenceBytes) section.Refuse("tenant", "is too long");
  Set(config.shards, section.Integer("shards", 1, kBucketCount));
  Set(config.bill_wait, section.Length("bill_wait"));
  Set(config.recheck_for, section.Length("recheck_for"));
  if (const auto run_at = section.Text("run_at")) config.run_at_minute = ReadTimeOfDay(section, "run_at", *run_at);
}

ChannelConfig ReadChannel(const std::string& name, const Section& section) {
  ChannelConfig config = ReadMatching(section);
  // The origin first, since it has its own default for bill_wait.
  ReadOrigin(section, config);
  config.shards = kShardsBySize;
  ReadRunning(name, section, config);
  config.first_name = section.Text("first_name");
  if (!IsPlainName(config.first_name.value_or(name))) section.Refuse("first_name", "is not the name of a channel");
  if (const auto pgp = section.Table("pgp")) config.statement.pgp = ReadPgp(*pgp);
  if (const auto flows = section.Table("flows")) ReadHowToReadRecords(*flows, config.flows);
  if (const auto feeds = section.Table("feeds")) {
    config.channel.feed_sources = feeds->Keys();
    for (const std::string& feed : config.channel.feed_sources) {
      config.feeds.push_back(ReadFeed(feed, *feeds->Table(feed), config.channel.rules));
    }
  }

  if (const auto exports = section.Table("exports")) ReadExports(*exports, config);
  config.duplicate_payment_days = ReadDuplicatePaymentDays(section);
  Set(config.feed_wait, section.Length("feed_wait"));
  if (const auto repair = section.Table("repair"))
    config.repair = ReadRepair(*repair, config.api && config.api->answers_queries());
  if (const auto live = section.Table("live")) ReadLive(*live, config);
  // Only the statement tells a channel's payout from a customer's payment.
  if (config.live && config.repair && config.channel.rules.payers_choose_references)
    section.Refuse("live", "cannot go with repair for a bank account");
  return config;
}

}  // namespace reckon
