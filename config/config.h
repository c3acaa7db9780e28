#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "adapters/mysql/settings.h"
#include "adapters/pgp/keys.h"
#include "adapters/transfer/source_settings.h"
#include "domain/repair_guards.h"
#include "events/settings.h"
#include "merchant/settings.h"
#include "statements/format.h"
#include "store/channels.h"

// docs/configuration.md describes each setting.
namespace reckon {

struct ApiSettings;
struct BankConfig;
struct BooksConfig;
struct CloseSettings;
struct JournalAccounts;
struct LiveConfig;
struct NoticeConfig;
struct SettlementConfig;
struct WalletSettings;
struct WarehouseConfig;

struct RepairConfig {
  SignedEndpoint service;
  // Without a URL, the channel's own API is asked.
  ChannelQuerySettings query;
  RepairGuards guards;
  int concurrency = 8;
  int rate_per_second = 100;
  Duration confirm_within = std::chrono::hours(48);
};

// How files are read, and a hash of those settings: the same bytes read another way are other evidence.
struct ReadConfig {
  statements::ReadOptions options;
  std::string fingerprint;
  // Those settings as TOML, to be kept with what they read. Empty for the defaults.
  std::string settings;
  PgpKeys pgp;
};

struct FeedConfig;

struct ChannelConfig {
  // Without its id, which Resources::Channel fills in.
  store::Channel channel;
  const statements::Format* format = nullptr;
  // A day's statement is one file from each source, or comes from the API. With `first_batch`, the one source is
  // numbered instead of dated. OpenStatementSource hides which.
  std::vector<SourceSettings> sources;
  std::optional<int64_t> first_batch;
  std::shared_ptr<const ApiSettings> api;
  ReadConfig statement;
  ReadConfig flows;
  // Further exports of the merchant's records, each with ids and coverage of its own.
  std::map<std::string, ReadConfig, std::less<>> exports;
  std::vector<std::shared_ptr<const FeedConfig>> feeds;
  // This default is that of wallets. A payment channel that sets none gets kShardsBySize.
  int shards = 64;
  Duration bill_wait = std::chrono::hours(6);
  Duration feed_wait = std::chrono::minutes(10);
  // For how long after its run a statement is looked at again.
  Duration recheck_for = std::chrono::days(7);
  // How many days may lie between two payments of an order that count as a duplicate.
  int duplicate_payment_days = 0;
  // Minutes after midnight in the channel's zone. Unset, the channel has no schedule.
  std::optional<int> run_at_minute = 10 * 60 + 30;
  std::optional<RepairConfig> repair;
  // Each is null without its table.
  std::shared_ptr<const SettlementConfig> settlement;
  std::shared_ptr<const JournalAccounts> journal;
  std::shared_ptr<const WalletSettings> wallets;
  // The balance at the channel, and the ledger. Null for a set of wallets.
  std::shared_ptr<const BooksConfig> books;
  // Null without its table.
  std::shared_ptr<const LiveConfig> live;
  // What it was called before any `channel rename`, if the file says so.
  std::optional<std::string> first_name;

  const RepairGuards* guards() const { return repair ? &repair->guards : nullptr; }
};

struct TemporalConfig {
  std::string address;
  std::string name_space = "default";
  bool tls = false;
  std::filesystem::path ca_file;
  std::string server_name;
  std::filesystem::path certificate_file;
  std::string key_pem;
  std::string api_key;
};

struct WorkerConfig {
  int ingest_concurrency = 3;
  int match_concurrency = 4;
  int repair_concurrency = 4;
  Duration shutdown_grace = std::chrono::seconds(20);
};

struct ConsoleConfig;
struct S3Settings;

// A channel whose table has a mistake.
struct RefusedChannel {
  // With the file, line and key.
  std::string problem;
  // Its settlement.bank, or empty.
  std::string bank;
};

struct Config {
  std::filesystem::path data_dir;
  std::filesystem::path file_store;
  // With it, `file_store` holds only scratch files.
  std::shared_ptr<const S3Settings> s3;
  // Unset, these two are embedded.
  std::optional<mysql::Settings> mysql;
  std::optional<TemporalConfig> temporal;
  WorkerConfig worker;
  EventSettings events;
  std::shared_ptr<const ConsoleConfig> console;
  std::map<std::string, ChannelConfig, std::less<>> channels;
  // These are not in `channels`, but their banks list them.
  std::map<std::string, RefusedChannel, std::less<>> refused_channels;
  std::map<std::string, std::shared_ptr<const BankConfig>, std::less<>> banks;
  std::shared_ptr<const CloseSettings> close;
  // These two are null without their tables.
  std::shared_ptr<const WarehouseConfig> warehouse;
  std::shared_ptr<const NoticeConfig> notices;
  // Secrets that only a worker needs, and that this process does not have.
  std::vector<std::string> missing_secrets;

  // Throws UsageError, which lists the channels or says why this one was refused.
  const ChannelConfig& Channel(std::string_view name) const;
};

// Throws UsageError with the file, line and key. A mistake in a channel's table only refuses that channel, unless no
// channel would be left.
Config LoadConfig(const std::filesystem::path& file);

// What a channel of this format has before any setting.
ChannelConfig DefaultsOf(const statements::Format& format);

}  // namespace reckon
