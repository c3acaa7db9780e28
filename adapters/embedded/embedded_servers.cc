#include "adapters/embedded/embedded_servers.h"

#include <fmt/core.h>

#include <future>
#include <mutex>
#include <stdexcept>

#include "adapters/embedded/lease.h"
#include "adapters/embedded/mysql_server.h"
#include "adapters/embedded/temporal_server.h"
#include "domain/errors.h"

namespace reckon {
namespace {

template <typename ServerType>
struct Leased {
  explicit Leased(const std::filesystem::path& folder) : server(folder), lease(std::in_place, server) {}

  ServerType server;
  // Empty once it is released.
  std::optional<embedded::Lease> lease;
};

template <typename ServerType>
const ServerType& ServerOf(const std::optional<Leased<ServerType>>& leased) {
  if (!leased) throw std::logic_error("this embedded server was not asked for");
  return leased->server;
}

}  // namespace

struct EmbeddedServers::Leases {
  std::mutex turn;
  std::optional<Leased<embedded::MysqlServer>> mysql;
  std::optional<Leased<embedded::TemporalServer>> temporal;
};

EmbeddedServers::EmbeddedServers(const std::filesystem::path& data_dir, Needs needs)
    : leases_(std::make_unique<Leases>()) {
  const std::filesystem::path root = data_dir / "servers";
  std::vector<std::future<void>> starts;
  if (needs.mysql) starts.push_back(std::async(std::launch::async, [&] { leases_->mysql.emplace(root / "mysql"); }));
  if (needs.temporal) {
    starts.push_back(std::async(std::launch::async, [&] { leases_->temporal.emplace(root / "temporal"); }));
  }

  // One message names all that is missing, so that nobody installs one program only to hear of the next.
  std::string mistakes;
  for (std::future<void>& start : starts) {
    try {
      start.get();
    } catch (const UsageError& error) {
      mistakes += fmt::format("{}{}", mistakes.empty() ? "" : "\n", error.what());
    }
  }
  if (!mistakes.empty()) throw UsageError(mistakes);
}

EmbeddedServers::~EmbeddedServers() { Release(); }

std::string EmbeddedServers::mysql_socket() const { return ServerOf(leases_->mysql).socket(); }

std::string EmbeddedServers::temporal_address() const { return ServerOf(leases_->temporal).address(); }

std::string EmbeddedServers::temporal_ui_address() const { return ServerOf(leases_->temporal).ui_address(); }

void EmbeddedServers::Revive() {
  const std::scoped_lock lock(leases_->turn);
  if (leases_->mysql && leases_->mysql->lease) leases_->mysql->lease->Revive();
  if (leases_->temporal && leases_->temporal->lease) leases_->temporal->lease->Revive();
}

void EmbeddedServers::Release() {
  const std::scoped_lock lock(leases_->turn);
  const auto temporal_released = std::async([this] {
    if (leases_->temporal) leases_->temporal->lease.reset();
  });
  if (leases_->mysql) leases_->mysql->lease.reset();
  temporal_released.wait();
}

}  // namespace reckon
