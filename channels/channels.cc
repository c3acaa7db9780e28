#include "channels/channels.h"

#include <fmt/core.h>

#include "channels/trade_query.h"
#include "config/wallet_settings.h"

namespace reckon {

std::unique_ptr<StatementSource> OpenStatementSource(const SourceContext& context) {
  const ChannelConfig& config = context.config;
  if (ReadsFromReplica(config)) return channels::OpenWalletReplica(context);
  if (!config.api && config.sources.empty()) return channels::OpenNoSource(context);
  if (!config.api) return config.first_batch ? channels::OpenNumberedBatches(context) : channels::OpenUrlFiles(context);
  return std::visit([&](const auto& settings) { return channels::OpenApi(context, settings); }, config.api->channel);
}

ChannelAnswer AskChannelApi(const ApiSettings& api, const Finding& finding) {
  if (const Kind kind = finding.lead().kind; kind != Kind::kPayment && kind != Kind::kRefund) {
    return {.problem = fmt::format("it has no query for a {}", Name(kind))};
  }
  try {
    return std::holds_alternative<WechatPaySettings>(api.channel) ? channels::AskWechatPay(api, finding)
                                                                  : channels::AskAlipay(api, finding);
  } catch (const std::runtime_error& error) {
    return {.problem = error.what()};
  }
}

}  // namespace reckon
