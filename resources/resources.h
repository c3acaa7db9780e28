#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "adapters/embedded/embedded_servers.h"
#include "adapters/files/file_store.h"
#include "config/config.h"
#include "store/pool.h"

namespace reckon {

FileStore OpenFileStore(const Config& config);

// A channel whose money nothing is checking.
struct UncheckedChannel {
  enum class State : uint8_t { kMisconfigured, kNotConfigured };

  std::string name;
  State state = State::kMisconfigured;
  // What is wrong, and how to mend it.
  std::string problem;
  // As they were left.
  int64_t open_differences = 0;
  int64_t open_p0 = 0;
};
constexpr auto NamesOf(UncheckedChannel::State) { return Names("MISCONFIGURED", "NOT_CONFIGURED"); }

// What a process shares with all others of its deployment: the database, migrated, and the file store. Whichever
// servers the configuration does not name are embedded. Thread-safe.
class Resources {
 public:
  enum class Temporal : uint8_t { kNotNeeded, kNeeded };

  Resources(Config config, Temporal temporal);
  ~Resources();

  const Config& config() const { return config_; }
  store::Pool& pool() { return *pool_; }
  FileStore& files() { return files_; }
  EmbeddedServers& embedded() { return embedded_; }

  // Throws UsageError for a channel that is not configured, or is misconfigured.
  const store::Channel& Channel(std::string_view name);
  // The same, even if the configuration now gives it other keys or another zone than its rows are stored by. It has
  // the stored ones, as it also does from Channel while a rebuild holds it.
  const store::Channel& ChannelAsStored(std::string_view name);
  // What Channel would throw.
  std::optional<std::string> ProblemWith(std::string_view name);
  // In order of name. Each misconfigured one is left out, and logged the first time.
  std::vector<const store::Channel*> UsableChannels();
  // The misconfigured ones, and then those that have data but are not configured.
  std::vector<UncheckedChannel> UncheckedChannels();

  // For a process that is about to use the secrets: from now on, a channel that lacks one is misconfigured. Throws
  // UsageError if any other secret is missing, or if no channel would be left.
  void RequireSecrets();

 private:
  Config config_;
  FileStore files_;
  EmbeddedServers embedded_;
  std::optional<store::Pool> pool_;
  std::mutex mutex_;
  // By name, and then by layout.
  std::map<std::string, std::map<std::string, store::Channel>> channels_;
  // By channel.
  std::map<std::string, std::string, std::less<>> missing_secrets_;
  std::set<std::string> logged_problems_;
};

}  // namespace reckon
