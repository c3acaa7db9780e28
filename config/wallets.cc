#include "config/readers.h"
#include "config/wallet_settings.h"
#include "statements/balances.h"
#include "statements/times.h"

namespace reckon {
namespace {

WalletReplica ReadReplica(const Section& section) {
  section.Required("database", section.Text("database"));
  WalletReplica replica{ReadMysql(section), section.Required("accounts_table", section.Text("accounts_table")),
                        section.Required("ledger_table", section.Text("ledger_table"))};
  const auto columns = section.Table("columns");
  if (!columns) return replica;
  const auto rename = [&](const std::string& name) {
    if (const auto theirs = columns->Text(name)) replica.columns[name] = *theirs;
  };
  rename(WalletSettings::kDateColumn);
  for (const BalanceFile file : {BalanceFile::kAccounts, BalanceFile::kLedger}) {
    for (const std::string& name : statements::BalanceColumns(file)) rename(name);
  }
  return replica;
}

void ReadFiles(const Section& section, ChannelConfig& config) {
  for (const char* key : {"accounts", "ledger"}) {
    const std::string url = section.Required(key, section.Text(key));
    if (url.find("{date") == std::string::npos) section.Refuse(key, "needs {date}, since each file covers its day");
    RefuseParts(section, key, url);
    config.sources.push_back(ReadSource(section, key, url, section.Table("fetch")));
  }
  statements::ReadOptions& options = config.statement.options;
  Set(options.mapping.row.time_format, section.Text("time_format"));
  Checking(section, "time_format",
           [&] { const statements::TimeReader check(*options.zone, options.mapping.row.time_format); });
  if (const auto mark = section.Text("decimal_mark")) {
    if (mark != "." && mark != ",") section.Refuse("decimal_mark", R"(must be "." or ",")");
    options.mapping.row.decimal_mark = mark->front();
  }
  const std::string identity =
      "wallets|" + options.mapping.row.time_format + options.mapping.row.decimal_mark.value_or('|');
  ReadHowToRead(section, std::nullopt, identity, config.statement);
}

}  // namespace

bool ReadsFromReplica(const ChannelConfig& config) { return config.wallets && config.wallets->replica; }

ChannelConfig ReadWallets(const std::string& name, const Section& section) {
  ChannelConfig config = DefaultsOf(statements::FormatNamed("mapped"));
  MatchRules& rules = config.channel.rules;
  config.statement.options.zone = rules.zone = section.Required("timezone", ReadZone(section));
  rules.start_date = section.Required("start_date", section.Date("start_date"));
  Set(rules.cutoff_window, section.Length("cutoff_window"));
  ReadRunning(name, section, config);

  WalletSettings wallets;
  if (const auto replica = section.Table("replica")) {
    if (section.Has("accounts") || section.Has("ledger")) section.Refuse("replica", "cannot be used beside files");
    wallets.replica = ReadReplica(*replica);
    config.statement.options.mapping.row.decimal_mark = '.';
  } else {
    ReadFiles(section, config);
  }
  config.flows = config.statement;
  config.wallets = std::make_shared<const WalletSettings>(std::move(wallets));
  return config;
}

}  // namespace reckon
