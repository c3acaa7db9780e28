// A command for tests to kill, or to run as another user or with another PATH:
//   lease_holder DATA_DIR mysql|temporal|both [PROGRAM ARGUMENT...]
// It takes the lease and holds it while the program runs. In arguments, {socket} is the
// database's. The program "abandon" makes it die by SIGKILL instead.
#include <csignal>
#include <iostream>
#include <string>
#include <vector>

#include "adapters/embedded/embedded_servers.h"
#include "adapters/system/process.h"
#include "domain/errors.h"

int main(int argc, char** argv) {
  try {
    const std::string wanted = argv[2];
    const reckon::EmbeddedServers servers(argv[1], {.mysql = wanted != "temporal", .temporal = wanted != "mysql"});
    std::vector<std::string> command(argv + 3, argv + argc);
    if (command.empty()) return 0;
    if (command[0] == "abandon") std::raise(SIGKILL);
    for (std::string& argument : command) {
      if (argument == "{socket}") argument = servers.mysql_socket();
    }
    const reckon::ProcessResult result = reckon::RunAndCapture({.argv = command});
    std::cout << result.output;
    return result.status;
  } catch (const reckon::UsageError& error) {
    std::cerr << error.what();
    return 2;
  } catch (const std::exception& error) {
    std::cerr << error.what();
    return 4;
  }
}
