#include <absl/time/clock.h>
#include <fmt/core.h>

#include "channels/channels.h"
#include "domain/errors.h"
#include "intake/read_files.h"
#include "intake/source_file.h"
#include "store/fetched_files.h"

namespace reckon::channels {
namespace {

// A batch belongs to the day of its latest row, or to that of the batch before it if that is later. So days never go
// back as numbers go up, and the first batch of a later day proves that a day has all of its own.
class NumberedBatches final : public StatementSource {
 public:
  explicit NumberedBatches(const SourceContext& context) : context_(context), config_(context.config) {}

  Availability Probe(ReconDate date) override {
    const Walk walk = context_.pool != nullptr ? WalkIndex(date) : Walk{.next_number = *config_.first_batch};
    if (walk.complete) return {State::kReady, fmt::format("{} batches", walk.files.size())};
    const ProbeResult next = reckon::Probe(Source(walk), date);
    if (next.readiness == Readiness::kReady) return {State::kReady, next.location};
    return {State::kComing, "only a batch of a later day shows that this one is complete, and " + next.reason};
  }

  std::vector<DownloadedFile> Download(ReconDate date) override {
    for (Walk walk = WalkIndex(date);; walk = WalkIndex(date)) {
      if (walk.complete) return walk.files;
      const SourceSettings source = Source(walk);
      const ProbeResult next = reckon::Probe(source, date);
      if (next.readiness != Readiness::kReady) throw SourceNotReady(next.reason);
      AddToIndex(walk.next_number, DownloadDayFiles(DayAt(source, date, context_)).front());
    }
  }

 private:
  struct Walk {
    std::vector<DownloadedFile> files;
    int64_t next_number = 0;
    bool complete = false;
  };

  SourceSettings Source(const Walk& walk) const { return config_.sources.front().ForBatch(walk.next_number); }

  // Goes up from the first batch, until a later day or a number that is not in the index.
  Walk WalkIndex(ReconDate date) const {
    Walk walk{.next_number = *config_.first_batch};
    ReconDate day = config_.channel.rules.start_date - 1;
    const auto step = [&](const store::NumberedBatch& batch) {
      if (walk.complete || batch.number != walk.next_number) return;
      ++walk.next_number;
      day = std::max(day, batch.latest_day.value_or(day));
      walk.complete = day > date;
      if (day == date) walk.files.push_back(AsDownloaded(batch.file));
    };
    store::ForEachNumberedBatch(*context_.pool->Get(), context_.channel_id, *config_.first_batch, step);
    return walk;
  }

  // A batch that is refused stays out of the index, so that it is fetched again.
  void AddToIndex(int64_t number, const DownloadedFile& file) const {
    const absl::TimeZone zone = config_.channel.rules.zone;
    const Instant limit = FromUnixMillis(absl::ToUnixMillis(absl::Now() + absl::Hours(24)));
    std::optional<Instant> latest;
    const auto note = [&](const RecordView& record) {
      context_.keep_going();
      // It would vouch for days that have yet to come.
      if (record.occurred_at > limit) {
        throw InputRefused(fmt::format("the record is of {}, in the future", FormatInstant(record.occurred_at, zone)));
      }
      latest = std::max(latest.value_or(record.occurred_at), record.occurred_at);
    };
    RequireControlTotals(
        ReadStatement(*context_.files->Open(file.sha256), file.file_name, config_.format, config_.statement, note));
    const auto latest_day = latest ? std::optional(DateOf(*latest, zone)) : std::nullopt;
    // Another day's run may have added it first, which does no harm.
    store::AddNumberedBatch(*context_.pool->Get(), context_.channel_id, {number, latest_day, AsSourceFile(file)});
  }

  SourceContext context_;
  const ChannelConfig& config_;
};

}  // namespace

std::unique_ptr<StatementSource> OpenNumberedBatches(const SourceContext& context) {
  return std::make_unique<NumberedBatches>(context);
}

}  // namespace reckon::channels
