#include "adapters/transfer/transfer.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <thread>

#include "adapters/transfer/checksums.h"
#include "adapters/transfer/matching_files.h"
#include "adapters/transfer/partial_download.h"
#include "adapters/transfer/remote_file.h"
#include "domain/errors.h"

namespace reckon {
namespace {

constexpr int kMaxTries = 5;
constexpr Duration kWaitStep = std::chrono::seconds(1);

void CheckSizeLimit(const RemoteContext& context, int64_t size) {
  if (size <= context.settings.max_size) return;
  throw InputRefused(
      fmt::format("{} is larger than max_size, {} bytes", context.address.location, context.settings.max_size));
}

// Whether the file is still as in `state` once it has been quiet for the whole quiet period.
bool StandsStill(RemoteFile& remote, const RemoteContext& context, const FileState& state) {
  if (state.quiet_for >= context.settings.quiet_period) return true;
  for (Duration left = context.settings.quiet_period - state.quiet_for; left > Duration::zero(); left -= kWaitStep) {
    std::this_thread::sleep_for(std::min(left, kWaitStep));
    context.on_wait();
  }
  return state.StillHolds(remote.Stat());
}

// One call of Download.
class Attempt final : private FileReceiver {
 public:
  Attempt(const SourceSettings& settings, ReconDate date, FileStore& store, const DownloadProgress& progress)
      : store_(store),
        progress_(progress),
        context_{.settings = settings, .address = Address::Of(settings, date), .on_wait = [this] { Report(); }},
        remote_(OpenRemoteFile(context_)) {}

  DownloadedFile Run() {
    state_ = remote_->Stat();
    CheckSizeLimit(context_, state_.size.value_or(0));
    checksums_ = ReadChecksums(*remote_, context_, state_);
    const auto is_md5 = [](const Checksum& checksum) { return checksum.kind == DigestKind::kMd5; };
    partial_.emplace(store_.ScratchFolder(), Identity(), std::any_of(checksums_.begin(), checksums_.end(), is_md5));
    try {
      partial_->CatchUp(context_.on_wait);
      FetchAndVerify();
    } catch (const InputRefused&) {
      partial_->Discard();
      throw;
    }
    store_.Adopt(partial_->path(), sha256_);
    return {.sha256 = sha256_,
            .size = partial_->size(),
            .file_name = context_.address.file_name,
            .location = context_.address.location,
            .verified_checksum = checksums_.empty() ? std::nullopt : std::optional(checksums_.front().kind)};
  }

 private:
  bool CanResume() const { return state_.size && state_.stamp_is_proof; }

  std::optional<std::string> Identity() const {
    if (!CanResume()) return std::nullopt;
    return fmt::format("{}\n{}\n{}\n{}", context_.address.url, context_.address.auth.user, *state_.size, state_.stamp);
  }

  void FetchAndVerify() {
    FetchToEnd();
    std::string fault = FindFault();
    if (!fault.empty() && resumed_) {
      // The fault may lie in the part that was kept, and not at the source.
      Restart();
      FetchToEnd();
      fault = FindFault();
    }
    if (fault.empty()) return;
    // A channel may publish the checksum before the file is whole, or replace the two one after the other.
    if (!StandsStill(*remote_, context_, state_) || ReadChecksums(*remote_, context_, state_) != checksums_) {
      ThrowChanged();
    }
    throw InputRefused(fmt::format("{}: {}", context_.address.location, fault));
  }

  void FetchToEnd() {
    for (int tries = 1; !TryFetch(tries == kMaxTries); ++tries) RequireUnchanged();
    RequireUnchanged();
  }

  // False if the transfer broke midway. A server that sends nothing at all is left to the caller's back-off.
  bool TryFetch(bool last_try) {
    if (!CanResume() || partial_->size() > *state_.size) Restart();
    resumed_ = partial_->size() > 0;
    if (resumed_ && partial_->size() == *state_.size) return true;
    received_any_ = false;
    try {
      remote_->Fetch(state_, partial_->size(), *this);
      return true;
    } catch (const TransportError& error) {
      if (last_try || !received_any_) throw;
      spdlog::warn("download broke after {} bytes, trying again: {}", partial_->size(), error.what());
      return false;
    }
  }

  std::string FindFault() {
    if (state_.size && *state_.size != partial_->size()) {
      return fmt::format("wrong size: expected {} bytes, got {}", *state_.size, partial_->size());
    }
    sha256_ = partial_->FinishHex(DigestKind::kSha256);
    for (const auto& [kind, expected] : checksums_) {
      const std::string actual = kind == DigestKind::kSha256 ? sha256_ : partial_->FinishHex(kind);
      if (actual != expected) {
        return fmt::format("{} checksum mismatch: expected {}, got {} from {} bytes", DigestName(kind), expected,
                           actual, partial_->size());
      }
    }
    return {};
  }

  void RequireUnchanged() {
    if (!state_.StillHolds(remote_->Stat())) ThrowChanged();
  }

  [[noreturn]] void ThrowChanged() {
    partial_->Discard();
    throw SourceNotReady(context_.address.location + " changed during the download");
  }

  void Restart() override {
    partial_->Clear();
    resumed_ = false;
  }

  void Receive(std::string_view bytes) override {
    CheckSizeLimit(context_, partial_->size() + static_cast<int64_t>(bytes.size()));
    partial_->Append(bytes);
    received_any_ = true;
    Report();
  }

  void Report() const {
    if (progress_) progress_(partial_ ? partial_->size() : 0, state_.size);
  }

  FileStore& store_;
  const DownloadProgress& progress_;
  RemoteContext context_;
  std::unique_ptr<RemoteFile> remote_;
  FileState state_;
  std::vector<Checksum> checksums_;
  std::optional<PartialDownload> partial_;
  std::string sha256_;
  bool resumed_ = false;
  bool received_any_ = false;
};

}  // namespace

ProbeResult Probe(const SourceSettings& settings, ReconDate date) {
  if (NamePattern::Of(settings, date)) return Together(ProbeEach(settings, date));
  settings.Validate();
  const RemoteContext context{.settings = settings, .address = Address::Of(settings, date), .on_wait = [] {}};
  ProbeResult result{.readiness = Readiness::kReady, .location = context.address.location};
  try {
    const auto remote = OpenRemoteFile(context);
    const FileState state = remote->Stat();
    result.found = true;
    result.size = state.size;
    CheckSizeLimit(context, state.size.value_or(0));
    // A checksum will prove the file whole, which is better than waiting.
    if (ReadChecksums(*remote, context, state).empty() && !StandsStill(*remote, context, state)) {
      result.readiness = Readiness::kStillBeingWritten;
      result.reason = result.location + " is still being written";
    }
  } catch (const SourceNotReady& missing) {
    result.readiness = Readiness::kNotThereYet;
    result.reason = missing.what();
    if (!settings.advice_if_missing.empty()) result.reason += "; " + settings.advice_if_missing;
  }
  return result;
}

DownloadedFile Download(const SourceSettings& settings, ReconDate date, FileStore& store,
                        const DownloadProgress& progress) {
  settings.Validate();
  return Attempt(settings, date, store, progress).Run();
}

}  // namespace reckon
