#pragma once

#include "adapters/http/url.h"
#include "config/section.h"

namespace reckon {

// How a MySQL or a PostgreSQL server is reached. `Settings` has the defaults.
template <class Settings>
Settings ReadDatabaseServer(const Section& section) {
  Settings server;
  Set(server.socket, section.Path("socket"));
  Set(server.host, section.Text("host"));
  Set(server.port, section.Integer("port", 1, 65535));
  Set(server.user, section.Text("user"));
  Set(server.password, section.Secret("password"));
  Set(server.database, section.Text("database"));
  Set(server.ca_file, section.Path("ca_file"));
  const bool local = !server.socket.empty() || server.host == "::1" || IsLoopbackUrl("http://" + server.host);
  const bool tls = section.Flag("tls").value_or(!local || !server.ca_file.empty());
  if (!tls && !server.ca_file.empty()) section.Refuse("ca_file", "cannot be used with tls = false");
  Set(server.verify_host_name, section.Flag("verify_host_name"));
  if (!server.verify_host_name && server.ca_file.empty()) {
    section.Refuse("verify_host_name",
                   "can be false only with a ca_file: anyone can get a certificate from a public authority");
  }
  if (tls && server.ca_file.empty()) server.ca_file = "/etc/ssl/certs/ca-certificates.crt";
  return server;
}

}  // namespace reckon
