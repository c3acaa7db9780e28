#include "adapters/postgres/login.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <libpq-fe.h>

#include <cstdlib>
#include <string_view>

namespace reckon::postgres {
namespace {

// An empty path would mean the default one, in the home folder.
constexpr const char* kNoFile = "/dev/null/none";

// No option turns some of libpq's variables off, so they are removed before the program has threads. PGPASSWORD stays,
// since password_env may name it, and the connection string overrides it.
[[gnu::constructor]] void RemoveVariablesOfLibpq() {
  PQconninfoOption* const options = PQconninfoParse("", nullptr);
  for (const PQconninfoOption* option = options; option != nullptr && option->keyword != nullptr; ++option) {
    if (option->envvar != nullptr && std::string_view(option->keyword) != "password") unsetenv(option->envvar);
  }
  PQconninfoFree(options);
  for (const char* name : {"PGDATESTYLE", "PGTZ", "PGGEQO"}) unsetenv(name);
}

const char* TlsMode(const Settings& settings) {
  if (settings.ca_file.empty()) return "disable";
  return settings.verify_host_name ? "verify-full" : "verify-ca";
}

}  // namespace

std::string ConnectionString(const Settings& settings) {
  // The keepalives notice within about a minute that the server's machine is gone.
  std::string text =
      "application_name=reckon client_encoding=UTF8 gssencmode=disable "
      "keepalives_idle=30 keepalives_interval=10 keepalives_count=3 tcp_user_timeout=60000";
  const auto add = [&](std::string_view option, const std::string& value) {
    text += fmt::format(" {}='{}'", option, absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"'", "\\'"}}));
  };
  add("host", settings.socket.empty() ? settings.host : settings.socket);
  add("port", std::to_string(settings.port));
  add("dbname", settings.database);
  add("user", settings.user);
  add("password", settings.password);
  add("sslmode", TlsMode(settings));
  add("sslrootcert", settings.ca_file);
  for (const char* option : {"passfile", "sslcert", "sslkey", "sslcrl"}) add(option, kNoFile);
  return text;
}

}  // namespace reckon::postgres
