#include "channels/payout_report_source.h"

#include "channels/channels.h"
#include "config/settlement_config.h"

namespace reckon {
namespace {

class PayoutReportFiles final : public PayoutReportSource {
 public:
  explicit PayoutReportFiles(const SourceContext& context)
      : context_(context), source_(*context.config.settlement->payout_report) {}

  std::optional<DownloadedFile> Download(ReconDate day, ReconDate /*last*/) override {
    const ProbeResult file = Probe(source_, day);
    if (file.readiness == Readiness::kNotThereYet) return std::nullopt;
    if (file.readiness != Readiness::kReady) throw SourceNotReady(file.reason);
    return DownloadDayFiles(channels::DayAt(source_, day, context_)).front();
  }

  int most_days() const override { return 1; }

  // A day without a payout never gets a file.
  bool IsWorthAsking(ReconDate lacking, ReconDate date) const override {
    constexpr int kDaysAskedAgain = 14;
    return date - kDaysAskedAgain <= lacking && lacking < date;
  }

 private:
  SourceContext context_;
  const SourceSettings& source_;
};

}  // namespace

std::unique_ptr<PayoutReportSource> OpenPayoutReportSource(const SourceContext& context) {
  const ChannelConfig& config = context.config;
  if (!config.settlement || config.settlement->rules.group_by != GroupBy::kBatch) return nullptr;
  if (config.settlement->payout_report) return std::make_unique<PayoutReportFiles>(context);
  const auto* stripe = config.api ? std::get_if<StripeSettings>(&config.api->channel) : nullptr;
  return stripe != nullptr ? channels::OpenPayoutReports(context, *stripe) : nullptr;
}

}  // namespace reckon
