#include <fmt/core.h>

#include "channels/channels.h"

namespace reckon::channels {
namespace {

// For a channel whose statements are only imported.
class NoSource final : public StatementSource {
 public:
  explicit NoSource(std::string channel) : channel_(std::move(channel)) {}

  Availability Probe(ReconDate date) override { return {Availability::State::kMissing, Advice(date)}; }
  std::vector<DownloadedFile> Download(ReconDate date) override { throw SourceNotReady(Advice(date)); }

 private:
  std::string Advice(ReconDate date) const {
    return fmt::format(
        "{0} has no source, so import one: reckon statements import --channel {0} FILE --covers {1}..{1}", channel_,
        FormatDate(date));
  }

  std::string channel_;
};

}  // namespace

std::unique_ptr<StatementSource> OpenNoSource(const SourceContext& context) {
  return std::make_unique<NoSource>(context.config.channel.name);
}

}  // namespace reckon::channels
