#include "adapters/config/config.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "adapters/config/money_readers.h"
#include "adapters/config/readers.h"
#include "adapters/http/url.h"

namespace reckon {
namespace {

TemporalConfig ReadTemporal(const Section& section) {
  TemporalConfig temporal{.address = section.Required("address", section.Text("address"))};
  Set(temporal.name_space, section.Text("namespace"));
  Set(temporal.tls, section.Flag("tls"));
  Set(temporal.ca_file, section.Path("ca_file"));
  Set(temporal.server_name, section.Text("server_name"));
  Set(temporal.certificate_file, section.Path("certificate_file"));
  Set(temporal.key_pem, section.Secret("key"));
  Set(temporal.api_key, section.Secret("api_key"));
  return temporal;
}

WorkerConfig ReadWorker(const Section& section) {
  WorkerConfig worker;
  Set(worker.ingest_concurrency, section.Integer("ingest_concurrency", 1, 256));
  Set(worker.match_concurrency, section.Integer("match_concurrency", 1, 256));
  Set(worker.repair_concurrency, section.Integer("repair_concurrency", 1, 256));
  Set(worker.shutdown_grace, section.Length("shutdown_grace"));
  return worker;
}

}  // namespace

mysql::Settings ReadMysql(const Section& section) {
  mysql::Settings mysql;
  Set(mysql.socket, section.Path("socket"));
  Set(mysql.host, section.Text("host"));
  Set(mysql.port, section.Integer("port", 1, 65535));
  Set(mysql.user, section.Text("user"));
  Set(mysql.password, section.Secret("password"));
  Set(mysql.database, section.Text("database"));
  Set(mysql.ca_file, section.Path("ca_file"));
  const bool local = !mysql.socket.empty() || mysql.host == "::1" || IsLoopbackUrl("http://" + mysql.host);
  const bool tls = section.Flag("tls").value_or(!local || !mysql.ca_file.empty());
  if (!tls && !mysql.ca_file.empty()) section.Refuse("ca_file", "cannot be used with tls = false");
  if (tls && mysql.ca_file.empty()) mysql.ca_file = "/etc/ssl/certs/ca-certificates.crt";
  return mysql;
}

const ChannelConfig& Config::Channel(std::string_view name) const {
  if (const auto found = channels.find(name); found != channels.end()) return found->second;
  const auto names = absl::StrJoin(channels, ", ", [](std::string* list, const auto& entry) { *list += entry.first; });
  throw UsageError(fmt::format("no channel \"{}\" is configured; there is: {}", name, names.empty() ? "none" : names));
}

Config LoadConfig(const std::filesystem::path& file) {
  const Section root = Section::Load(file);
  Config config;
  config.data_dir = root.Path("data_dir").value_or(root.Folder() / "data");
  config.file_store = root.Path("file_store").value_or(config.data_dir / "files");
  if (const auto section = root.Table("mysql")) config.mysql = ReadMysql(*section);
  if (const auto section = root.Table("temporal")) config.temporal = ReadTemporal(*section);
  if (const auto missing = root.MissingSecrets(); !missing.empty()) throw UsageError(missing.front());

  if (const auto section = root.Table("worker")) config.worker = ReadWorker(*section);
  if (const auto section = root.Table("events")) config.events = ReadEvents(*section);
  if (const auto channels = root.Table("channels")) {
    for (const std::string& name : channels->Keys()) config.channels[name] = ReadChannel(name, *channels->Table(name));
  }
  ReadSettlement(root, config);
  root.RefuseUnknownKeys();
  config.missing_secrets = root.MissingSecrets();
  return config;
}

}  // namespace reckon
