#include "adapters/transfer/address.h"
#include "adapters/transfer/name_pattern.h"
#include "channels/channels.h"
#include "intake/source_file.h"
#include "store/fetched_files.h"

namespace reckon::channels {
namespace {

bool IsLeftOut(const SourceSettings& source, const ProbeResult& file) { return source.optional && !file.found; }

std::string FolderOf(const std::string& location) { return location.substr(0, location.rfind('/')); }

std::string FolderOf(const SourceSettings& source, ReconDate date) {
  return FolderOf(Address::Of(source, date).location);
}

// A day is one file from each of the channel's sources, or several from one with {part}. An optional one may have none.
class UrlFiles final : public StatementSource {
 public:
  explicit UrlFiles(const SourceContext& context) : context_(context) {}

  Availability Probe(ReconDate date) override {
    std::string locations;
    std::string first_reason;
    bool all_missing = true;
    for (const SourceSettings& source : context_.config.sources) {
      const ProbeResult file = reckon::Probe(source, date);
      if (IsLeftOut(source, file)) continue;
      locations += (locations.empty() ? "" : ", ") + file.location;
      if (first_reason.empty()) first_reason = file.reason;
      all_missing &= file.readiness == Readiness::kNotThereYet;
    }
    if (first_reason.empty()) return {State::kReady, locations};
    return {all_missing ? State::kMissing : State::kComing, first_reason};
  }

  std::vector<DownloadedFile> Download(ReconDate date) override {
    std::vector<DownloadedFile> files;
    std::vector<size_t> matched;
    for (const SourceSettings& source : context_.config.sources) {
      if (NamePattern::Of(source, date)) {
        for (const DownloadedFile& file : DownloadDayFiles(DayAt(source, date, context_), TakenBefore(source, date))) {
          matched.push_back(files.size());
          files.push_back(file);
        }
        continue;
      }
      if (source.optional) {
        const ProbeResult file = reckon::Probe(source, date);
        if (IsLeftOut(source, file)) {
          // A file that has been cleared away is no new statement.
          if (const auto stored = StoredFile(file.location, date)) files.push_back(AsDownloaded(*stored));
          continue;
        }
        if (file.readiness != Readiness::kReady) throw SourceNotReady(file.reason);
      }
      files.push_back(context_.Download(source, date));
    }
    // Wallets tell their two files apart by their order.
    if (!context_.config.wallets) RemoveCopies(files, matched);
    return files;
  }

 private:
  // A wildcard may match a file that another source names too. `matched` says, in order, which files wildcards found.
  static void RemoveCopies(std::vector<DownloadedFile>& files, const std::vector<size_t>& matched) {
    for (auto index = matched.rbegin(); index != matched.rend(); ++index) {
      const auto file = files.begin() + static_cast<ptrdiff_t>(*index);
      if (std::ranges::count(files, file->sha256, &DownloadedFile::sha256) > 1) files.erase(file);
    }
  }

  std::vector<SourceFile> StoredFiles(ReconDate date) const {
    if (context_.pool == nullptr) return {};
    return store::FilesOfCurrentRevision(*context_.pool->Get(), context_.channel_id, date);
  }

  // The source may have moved since, so this leaves out only files from the folder of another source.
  std::vector<SourceFile> TakenBefore(const SourceSettings& source, ReconDate date) const {
    std::vector<SourceFile> stored = StoredFiles(date);
    for (const SourceSettings& other : context_.config.sources) {
      const std::string folder = FolderOf(other, date);
      if (folder == FolderOf(source, date)) continue;
      std::erase_if(stored, [&](const SourceFile& file) { return FolderOf(file.location) == folder; });
    }
    return stored;
  }

  // The file of the day's current revision that came from there.
  std::optional<SourceFile> StoredFile(const std::string& location, ReconDate date) const {
    const auto stored = StoredFiles(date);
    auto found = std::ranges::find(stored, location, &SourceFile::location);
    if (found != stored.end()) return *found;
    // The sources may have moved since. The name then tells, unless another source's file has it too.
    const auto name_of = [](const std::string& url) { return std::filesystem::path(url).filename().string(); };
    const auto has_that_name = [&](const SourceSettings& source) {
      return name_of(source.UrlFor(date)) == name_of(location);
    };
    if (std::ranges::count_if(context_.config.sources, has_that_name) > 1) return std::nullopt;
    found =
        std::ranges::find(stored, name_of(location), [&](const SourceFile& file) { return name_of(file.location); });
    return found != stored.end() ? std::optional(*found) : std::nullopt;
  }

  SourceContext context_;
};

}  // namespace

std::unique_ptr<StatementSource> OpenUrlFiles(const SourceContext& context) {
  return std::make_unique<UrlFiles>(context);
}

}  // namespace reckon::channels
