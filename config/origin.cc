#include <absl/strings/match.h>
#include <fmt/core.h>

#include "adapters/http/url.h"
#include "config/api_settings.h"
#include "config/readers.h"

namespace reckon {
namespace {

// A day is settled only by a later batch, and payouts may be a week apart.
constexpr Duration kNumberedBillWait = std::chrono::days(8);
constexpr const char* kAdyenAdvice =
    "Adyen makes this file only if the Settlement details report is set to be generated automatically, as CSV "
    "(Customer Area, Reports, Manage report)";

std::string TextOf(const Section& api, std::string_view key) { return api.Required(key, api.Text(key)); }

std::string SecretOf(const Section& api, const std::string& key) {
  const auto secret = api.Secret(key);
  if (!secret) api.Refuse("", fmt::format("needs {0}_env or {0}_file", key));
  return *secret;
}

std::string ReadBaseUrl(const Section& api, std::string_view key, const std::string& standard) {
  std::string url = api.Text(key).value_or(standard);
  const auto parts = ParseUrl(url);
  if (!parts || !(parts->scheme == "https" || (parts->scheme == "http" && IsLoopbackUrl(url)))) {
    api.Refuse(key, "must be an https:// URL, or http:// on loopback");
  }
  if (!parts->user.empty() || url.find_first_of("?#{}") != std::string::npos) {
    api.Refuse(key, "cannot hold a user, a query or a placeholder");
  }
  while (url.ends_with('/')) url.pop_back();
  return url;
}

SourceSettings ReadServer(const Section& api, const std::string& standard_url) {
  SourceSettings server{.url = ReadBaseUrl(api, "url", standard_url)};
  ReadTransferLimits(api, server);
  Checking(api, "", [&] { server.Validate(); });
  return server;
}

const std::string& MerchantId(const Section& channel, const ChannelConfig& config) {
  if (config.statement.options.merchant_id.empty()) channel.Refuse("api", "needs the channel's merchant_id");
  return config.statement.options.merchant_id;
}

WechatPaySettings ReadWechatPay(const Section& api, const std::string& merchant_id, bool fund_flow) {
  WechatPaySettings wechat{
      .merchant_id = merchant_id, .private_key = SecretOf(api, "private_key"), .serial_no = TextOf(api, "serial_no")};
  Set(wechat.public_key, api.Path("public_key_file"));
  if (!wechat.public_key.empty()) wechat.public_key_id = TextOf(api, "public_key_id");
  for (const std::string& file : api.Texts("platform_certificate_files").value_or(std::vector<std::string>())) {
    wechat.platform_certificates.push_back(api.Folder() / file);
  }
  if (wechat.public_key.empty() && wechat.platform_certificates.empty()) {
    api.Refuse("", "needs public_key_file or platform_certificate_files, to verify WeChat Pay's replies");
  }
  if (!fund_flow) return wechat;
  wechat.account_type = api.Text("account_type").value_or("BASIC");
  if (wechat.account_type != "BASIC" && wechat.account_type != "OPERATION" && wechat.account_type != "FEES") {
    api.Refuse("account_type", "must be BASIC, OPERATION or FEES");
  }
  return wechat;
}

AlipaySettings ReadAlipay(const Section& api, std::string bill_type) {
  AlipaySettings alipay{
      .app_id = TextOf(api, "app_id"), .private_key = SecretOf(api, "private_key"), .bill_type = std::move(bill_type)};
  if (api.Has("public_key_file") == api.Has("alipay_certificate_file")) {
    api.Refuse("", "needs either public_key_file or alipay_certificate_file, to verify Alipay's replies");
  }
  Set(alipay.public_key, api.Path("public_key_file"));
  if (!alipay.public_key.empty()) return alipay;
  const auto path = [&](std::string_view key) { return api.Required(key, api.Path(key)); };
  alipay.app_certificate = path("app_certificate_file");
  alipay.alipay_certificate = path("alipay_certificate_file");
  alipay.root_certificate = path("root_certificate_file");
  return alipay;
}

StripeSettings ReadStripe(const Section& api) {
  StripeSettings stripe{.secret_key = SecretOf(api, "secret_key")};
  stripe.files_url = ReadBaseUrl(api, "files_url", stripe.files_url);
  Set(stripe.report_type, api.Text("report_type"));
  return stripe;
}

ApiSettings ReadPaypal(const Section& api) {
  SourceSettings folder{.url = api.Text("url").value_or("sftp://reports.paypal.com/ppreports/outgoing")};
  if (!folder.url.starts_with("sftp://")) api.Refuse("url", "must be an sftp:// URL");
  while (folder.url.ends_with('/')) folder.url.pop_back();
  ReadFetch(api, folder);
  Checking(api, "", [&] { folder.In("report").Validate(); });
  return {folder, PaypalSettings{.window = api.Text("window").value_or("")}};
}

void ReadNumbered(const Section& owner, std::string_view key, const std::string& url,
                  const std::optional<Section>& fetch, ChannelConfig& config) {
  if (!config.format->spans_days) {
    owner.Refuse(key, fmt::format("has {{batch}}, but a file of {} holds exactly one day", config.format->name));
  }
  if (absl::StrContains(url, "{date")) owner.Refuse(key, "cannot hold both {batch} and {date}");
  config.first_batch = owner.Required("first_batch", owner.Integer("first_batch", 0, 1'000'000'000));
  config.sources.push_back(ReadSource(owner, key, url, fetch));
  if (config.format->name == "adyen_settlement") config.sources.back().advice_if_missing = kAdyenAdvice;
  config.bill_wait = kNumberedBillWait;
}

void ReadApi(const Section& channel, const Section& api, ChannelConfig& config) {
  const std::string_view format = config.format->name;
  const auto use = [&](ApiSettings settings) { config.api = std::make_shared<ApiSettings>(std::move(settings)); };
  if (format.starts_with("wechat_")) {
    use({ReadServer(api, "https://api.mch.weixin.qq.com"),
         ReadWechatPay(api, MerchantId(channel, config), format == "wechat_fundflow")});
  } else if (format.starts_with("alipay_")) {
    use({ReadServer(api, "https://openapi.alipay.com/gateway.do"),
         ReadAlipay(api, format == "alipay_trade" ? "trade" : "signcustomer")});
  } else if (format == "stripe_itemized") {
    use({ReadServer(api, "https://api.stripe.com"), ReadStripe(api)});
  } else if (format == "paypal_stl") {
    use(ReadPaypal(api));
  } else if (format == "adyen_settlement") {
    const std::string url =
        fmt::format("{}/reports/download/MerchantAccount/{}/settlement_detail_report_batch_{{batch}}.csv",
                    ReadBaseUrl(api, "url", "https://ca-live.adyen.com"), UrlEscape(MerchantId(channel, config)));
    ReadNumbered(api, "url", url, api, config);
    config.sources.front().forbidden_means_missing = true;
    if (config.sources.front().auth.Empty()) api.Refuse("", "needs a report user's user and password");
  } else {
    channel.Refuse("api", fmt::format("is not built in for {}; give a source", format));
  }
}

}  // namespace

void ReadOrigin(const Section& channel, ChannelConfig& config) {
  if (const auto api = channel.Table("api")) {
    for (const char* key : {"source", "optional_source"}) {
      if (channel.Has(key)) channel.Refuse(key, "cannot be used beside api");
    }
    return ReadApi(channel, *api, config);
  }
  if (!channel.Has("source")) {
    if (channel.Has("optional_source")) channel.Refuse("optional_source", "needs a source");
    // Its statements are imported, so there is nothing to schedule or to wait for.
    config.run_at_minute.reset();
    config.bill_wait = Duration::zero();
    return;
  }
  const std::vector<std::string> urls = channel.Required("source", channel.Texts("source"));
  if (urls.empty()) channel.Refuse("source", "names no file");
  for (const std::string& url : urls) {
    if (!absl::StrContains(url, "{batch}")) {
      config.sources.push_back(ReadSource(channel, "source", url, channel.Table("fetch")));
    } else if (urls.size() == 1) {
      ReadNumbered(channel, "source", url, channel.Table("fetch"), config);
    } else {
      channel.Refuse("source", "must be one URL if it has {batch}");
    }
  }
  for (const std::string& url : channel.Texts("optional_source").value_or(std::vector<std::string>())) {
    if (config.first_batch) channel.Refuse("optional_source", "cannot be used beside a source with {batch}");
    config.sources.push_back(ReadSource(channel, "optional_source", url, channel.Table("fetch")));
    config.sources.back().optional = true;
  }
}

}  // namespace reckon
