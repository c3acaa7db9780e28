#include "tests/brokers/support.h"

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>

#include "domain/errors.h"

namespace reckon {

std::vector<std::string> AskBrokers(const std::string& request) {
  const char* descriptor = std::getenv("RECKON_BROKERS_FD");
  if (descriptor == nullptr) throw std::logic_error("Run this program through ctest, which starts the brokers");
  const int wrapper = std::stoi(descriptor);
  const std::string sent = request + "\n";
  if (write(wrapper, sent.data(), sent.size()) != std::ssize(sent)) throw std::logic_error("Cannot send " + request);
  std::vector<std::string> lines;
  std::string line;
  for (char byte = 0; read(wrapper, &byte, 1) == 1;) {
    if (byte != '\n') {
      line += byte;
      continue;
    }
    if (line == ".") return lines;
    if (line.starts_with('!')) throw std::logic_error(line);
    lines.push_back(std::exchange(line, ""));
  }
  throw std::logic_error("No answer to " + request);
}

std::string TestName() { return testing::UnitTest::GetInstance()->current_test_info()->name(); }

void Eventually(const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::logic_error("It never happened");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

DeadPort::DeadPort(Kind kind) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(address);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_, generic, size) != 0 || getsockname(socket_, generic, &size) != 0 ||
      (kind == kSilent && listen(socket_, SOMAXCONN) != 0)) {
    throw std::logic_error("Cannot take a port");
  }
  endpoint_ = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
}

DeadPort::~DeadPort() { close(socket_); }

std::string PassingErrorOf(const std::function<void()>& action) {
  try {
    action();
    ADD_FAILURE() << "Nothing was thrown";
  } catch (const PermanentFailure& error) {
    ADD_FAILURE() << "This would not be retried: " << error.what();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

}  // namespace reckon
