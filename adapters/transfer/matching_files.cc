#include "adapters/transfer/matching_files.h"

#include <fmt/core.h>

#include <map>

#include "adapters/transfer/remote_file.h"
#include "domain/errors.h"

namespace reckon {
namespace {

constexpr int64_t kMaxNamesInFolder = 1'000'000;
// Each is probed and downloaded by itself.
constexpr size_t kMaxMatches = 200;

}  // namespace

std::vector<MatchedName> ListMatches(const NamePattern& pattern, const std::function<void()>& on_wait) {
  const SourceSettings& source = pattern.source();
  const RemoteContext context{.settings = source, .address = Address::Of(source, ReconDate()), .on_wait = on_wait};
  const std::string& location = context.address.location;
  std::map<std::string, MatchedName> by_name;
  int64_t names = 0;
  OpenRemoteFile(context)->ListFolder(pattern.start(), [&](std::string_view name) {
    if (++names > kMaxNamesInFolder) {
      throw PermanentFailure(
          fmt::format("the folder of {} has more than {} files; move older ones away", location, kMaxNamesInFolder));
    }
    const auto matched = pattern.Match(name);
    if (!matched) return;
    by_name.emplace(name, *matched);
    if (by_name.size() > kMaxMatches) {
      throw InputRefused(fmt::format("{} matches more than {} files; make the name narrower", location, kMaxMatches));
    }
  });

  std::vector<MatchedName> files;
  for (const auto& [name, file] : by_name) {
    // An .asc file is a signature if it lies beside the file that it signs, and else an encrypted statement.
    constexpr std::string_view kArmored = ".asc";
    if (name.ends_with(kArmored) && by_name.contains(name.substr(0, name.size() - kArmored.size()))) continue;
    files.push_back(file);
  }
  return LatestRevisions(std::move(files));
}

std::vector<ProbeResult> ProbeEach(const SourceSettings& settings, ReconDate date) {
  const auto pattern = NamePattern::Of(settings, date);
  if (!pattern) return {Probe(settings, date)};
  settings.Validate();
  std::vector<ProbeResult> files;
  for (const MatchedName& file : ListMatches(*pattern, [] {})) {
    files.push_back(Probe(pattern->File(file.name), date));
    // The listing has shown it, so it is waited for even if the source is optional.
    files.back().found = true;
  }
  if (!files.empty()) return files;
  ProbeResult none{.location = Address::Of(settings, date).location};
  none.reason = fmt::format("no file matches {} yet", none.location);
  if (!settings.advice_if_missing.empty()) none.reason += "; " + settings.advice_if_missing;
  return {none};
}

ProbeResult Together(const std::vector<ProbeResult>& files) {
  ProbeResult all = files.front();
  for (size_t index = 1; index < files.size(); ++index) {
    const ProbeResult& file = files[index];
    all.location += ", " + file.location;
    all.size = all.size && file.size ? std::optional(*all.size + *file.size) : std::nullopt;
    if (all.reason.empty()) all.reason = file.reason;
    if (file.readiness != all.readiness) all.readiness = Readiness::kStillBeingWritten;
  }
  return all;
}

}  // namespace reckon
