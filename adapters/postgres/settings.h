#pragma once

#include <string>

namespace reckon::postgres {

struct Settings {
  // The folder of the server's socket. If set, host is not used.
  std::string socket;
  std::string host = "127.0.0.1";
  int port = 5432;
  std::string user = "postgres";
  std::string password;
  std::string database;
  // With it, TLS is required and the server's certificate is verified.
  std::string ca_file;
  // If false, any certificate that `ca_file` vouches for will do.
  bool verify_host_name = true;
};

}  // namespace reckon::postgres
