#pragma once

#include "channels/payout_report_source.h"
#include "channels/statement_source.h"
#include "config/api_settings.h"
#include "domain/repair_strategies.h"
#include "intake/day_files.h"

// What each channel's file gives to channels.cc. The queries throw when they get no answer that can be believed.
namespace reckon::channels {

using State = Availability::State;

inline DayAtSource DayAt(const SourceSettings& source, ReconDate date, const SourceContext& context) {
  return {source, date, *context.files, context.config.format, context.config.statement.pgp, context.keep_going};
}

std::unique_ptr<StatementSource> OpenNoSource(const SourceContext& context);
std::unique_ptr<StatementSource> OpenUrlFiles(const SourceContext& context);
std::unique_ptr<StatementSource> OpenWalletReplica(const SourceContext& context);
std::unique_ptr<StatementSource> OpenNumberedBatches(const SourceContext& context);
std::unique_ptr<StatementSource> OpenApi(const SourceContext& context, const WechatPaySettings& settings);
std::unique_ptr<StatementSource> OpenApi(const SourceContext& context, const AlipaySettings& settings);
std::unique_ptr<StatementSource> OpenApi(const SourceContext& context, const StripeSettings& settings);
std::unique_ptr<StatementSource> OpenApi(const SourceContext& context, const PaypalSettings& settings);
// Null if the statements are payout reports themselves.
std::unique_ptr<PayoutReportSource> OpenPayoutReports(const SourceContext& context, const StripeSettings& settings);

ChannelAnswer AskWechatPay(const ApiSettings& api, const Finding& finding);
ChannelAnswer AskAlipay(const ApiSettings& api, const Finding& finding);

}  // namespace reckon::channels
