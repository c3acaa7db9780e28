#include "operations/statement_watch.h"

#include <spdlog/spdlog.h>

#include "adapters/files/digest.h"
#include "adapters/transfer/matching_files.h"
#include "channels/statement_source.h"
#include "config/wallet_settings.h"
#include "domain/errors.h"
#include "intake/imported_statement.h"
#include "intake/same_statement.h"
#include "store/days.h"
#include "store/fetched_files.h"
#include "store/imported_days.h"
#include "store/rechecks.h"
#include "store/sealed_days.h"

namespace reckon::operations {
namespace {

using namespace std::chrono_literals;
using store::Batch;

// A file that was cut while it was written is whole soon, and a correction takes days. So the pauses grow.
Duration PauseBetweenLooks(const ChannelConfig& config, Duration age) {
  return config.api ? Duration(24h) : std::clamp<Duration>(age / 4, 20s, 1h);
}

// Its content may have changed though its size has not.
Duration PauseBetweenFetches(Duration age) { return std::clamp<Duration>(age / 2, 1h, 24h); }

std::string HashOf(const std::vector<DownloadedFile>& files) {
  Digest hash(DigestKind::kSha256);
  for (const DownloadedFile& file : files) hash.Update(file.sha256);
  return hash.FinishHex();
}

// A failed draft is used again by each run of its day, so it may be much older than its statement.
Instant LastRunAt(store::Connection& db, const Batch& batch) {
  if (batch.state != BatchState::kFailed) return batch.created_at;
  for (const store::Task& task : store::TasksOf(db, batch.id)) {
    if (task.key.stage == store::Stage::kDownload) return task.started_at;
  }
  return batch.created_at;
}

// `batch` is the day's current revision, or its first, which was refused.
class DayWatch {
 public:
  DayWatch(Resources& resources, const store::Channel& channel, const Batch& batch,
           const std::function<void()>& keep_going)
      : resources_(resources),
        channel_(channel),
        config_(resources.config().Channel(channel.name)),
        batch_(batch),
        keep_going_(keep_going) {}

  void RunIfChanged(const Runs& runs) {
    const Look look = ClaimLook();
    if (look == Look::kNone) return;
    const auto files = FetchIfChanged(look);
    const auto db = resources_.pool().Get();
    store::SetLookProblem(*db, channel_, batch_.date, std::nullopt);
    if (!files) return;
    // A run that fails at its download stores no files, so what it was tried with is kept apart.
    if (batch_.is_draft() && store::TriedContent(*db, channel_, batch_.date) == HashOf(*files)) return;
    spdlog::warn("{}: the statement has changed at its source, so the day is run again", batch_.batch_no);
    runs.RunChangedStatement({channel_.name, batch_.date});
    if (batch_.is_draft()) store::SetTriedContent(*db, channel_, batch_.date, HashOf(*files));
  }

 private:
  enum class Look : uint8_t { kNone, kCompareSizes, kFetch };

  std::optional<std::vector<DownloadedFile>> FetchIfChanged(Look look) const {
    if (look == Look::kCompareSizes && SizesAreTheSame()) return std::nullopt;
    const SourceContext context{config_, &resources_.files(), &resources_.pool(), channel_.id, keep_going_};
    const auto source = OpenStatementSource(context);
    if (source->Probe(batch_.date).state != Availability::State::kReady) return std::nullopt;
    std::vector<DownloadedFile> files;
    try {
      files = source->Download(batch_.date);
    } catch (const SourceNotReady&) {
      // Numbered batches that came meanwhile need not complete the day.
      if (!config_.first_batch) throw;
      return std::nullopt;
    }
    store::DayRow(*resources_.pool().Get(), channel_, batch_.date).NoteFetch();
    if (ImportStandsAgainst(files, resources_.files(), resources_.pool(), config_, channel_, batch_.date, keep_going_))
      return std::nullopt;
    // The source may still have a statement that was undone. Only a person brings that back.
    std::vector<std::vector<SourceFile>> no_news = {known_};
    for (const Batch& withdrawn : store::WithdrawnBatches(*resources_.pool().Get(), channel_, batch_.date))
      no_news.push_back(store::FilesOfBatch(*resources_.pool().Get(), withdrawn.id));
    for (const auto& known : no_news) {
      if (IsSameStatement(resources_.files(), config_, known, files, keep_going_)) return std::nullopt;
    }
    return files;
  }

  // kNone if no look is due, or another worker has claimed it.
  Look ClaimLook() {
    const auto db = resources_.pool().Get();
    const Batch latest = store::BatchesOfDays(*db, channel_, batch_.date, batch_.date).back();
    if (!latest.summed_up() && latest.state != BatchState::kFailed) return Look::kNone;
    const store::DayRow day(*db, channel_, batch_.date);
    const auto last = day.LastLooks();
    const Instant now = store::Now(*db);
    const Instant run_at = LastRunAt(*db, latest);
    const Duration age = now - run_at;
    const Instant looked_at = std::max(last.looked_at.value_or(run_at), run_at);
    if (now < looked_at + PauseBetweenLooks(config_, age) || !day.ClaimLook(last)) return Look::kNone;
    // The source is compared with the latest revision, even a failed one, or a refused file would be run at each look.
    known_ = store::FilesOfBatch(*db, latest.id);
    if (known_.empty()) known_ = store::FilesOfBatch(*db, batch_.id);
    const bool fetch_is_due =
        config_.api || last.fetched_at < run_at || now >= *last.fetched_at + PauseBetweenFetches(age);
    if (fetch_is_due) return Look::kFetch;
    // The size of an imported file says nothing about the source's.
    return store::HowImported(*db, latest.id) ? Look::kNone : Look::kCompareSizes;
  }

  // A file that is gone, or whose size the server does not tell, counts as the same.
  bool SizesAreTheSame() const {
    const auto is_the_same = [&](const ProbeResult& found) {
      if (found.readiness != Readiness::kReady) return true;
      const auto known = std::ranges::find(known_, found.location, &SourceFile::location);
      return known != known_.end() && found.size.value_or(known->size) == known->size;
    };
    return std::ranges::all_of(config_.sources, [&](const SourceSettings& source) {
      return std::ranges::all_of(ProbeEach(source, batch_.date), is_the_same);
    });
  }

  Resources& resources_;
  const store::Channel& channel_;
  const ChannelConfig& config_;
  const Batch& batch_;
  const std::function<void()>& keep_going_;
  std::vector<SourceFile> known_;
};

std::vector<Batch> RecentStatements(Resources& resources, const ChannelConfig& config) {
  // A replica has no file that could be cut.
  if (ReadsFromReplica(config) || (!config.api && config.sources.empty())) return {};
  const auto db = resources.pool().Get();
  const Duration window = config.recheck_for + (config.first_batch ? config.bill_wait : Duration::zero());
  auto batches = store::BatchesToRecheck(*db, resources.Channel(config.channel.name), store::Now(*db) - window);
  // Numbered batches are fetched once, but a day that was imported has not waited for all of its own.
  if (config.first_batch)
    std::erase_if(batches, [&](const Batch& batch) { return !store::HowImported(*db, batch.id); });
  const engine::SealedDays sealed = store::ReadSealedDays(*db);
  std::erase_if(batches, [&](const Batch& batch) { return sealed.Contains(batch.date); });
  return batches;
}

}  // namespace

void RecheckStatements(Resources& resources, const Runs& runs, const std::function<void()>& keep_going) {
  for (const store::Channel* channel : resources.UsableChannels()) {
    for (const Batch& batch : RecentStatements(resources, resources.config().Channel(channel->name))) {
      keep_going();
      try {
        DayWatch(resources, *channel, batch, keep_going).RunIfChanged(runs);
      } catch (const std::exception& error) {
        keep_going();
        spdlog::warn("{}: cannot look at the statement's source again: {}", batch.batch_no, error.what());
        store::SetLookProblem(*resources.pool().Get(), *channel, batch.date, error.what());
        if (dynamic_cast<const InputRefused*>(&error) != nullptr) continue;
        // Unless only this day's files are at fault, the channel's other days would fail alike, and a wrong password
        // tried often locks an account.
        break;
      }
    }
  }
}

}  // namespace reckon::operations
