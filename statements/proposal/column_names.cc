#include "statements/proposal/column_names.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "statements/text.h"

namespace reckon::statements {
namespace {

using enum ColumnRole;

// Each list has Plain names between spaces, the likeliest first.
template <class Meaning>
using Words = std::pair<Meaning, std::string_view>;

// clang-format off
constexpr auto kColumnNames = std::to_array<Words<ColumnRole>>({
    {kId, "paymentid id recordid rowid uuid payid 编号 主键 记录id 支付id"},
    {kOrder, "merchantref merchantreference outtradeno merchantorderno merchantorderid orderno ordernumber ordersn"
             " orderref orderreference orderid order invoiceno invoicenumber invoiceid invoice reference ref name bestellnummer"
             " 商户订单号 商家订单号 商户单号 订单号 订单编号 业务单号 单号"},
    {kRefundNumber, "outrefundno refundno refundnumber refundref refundreference creditnoteno 商户退款单号 退款单号 退款编号"},
    {kRefundId, "refundid channelrefundno 微信退款单号 渠道退款单号 退款流水号"},
    {kRefundAmount, "refundamount amountrefunded refundedamount refundfee refundtotal 退款金额 实退金额"},
    {kRefundedAt, "refundedat refundtime refunddate daterefunded 退款成功时间 退款完成时间 退款时间 退款日期"},
    {kTransaction, "channelref transactionid txnid txn tradeno pspreference chargeid paymentintentid paymentintent"
                   " gatewaytransactionid gatewayreference paymentreference transactionno transactionreference"
                   " channeltradeno providerid externalid 微信订单号 微信支付单号 支付宝交易号 渠道流水号 渠道单号 第三方流水号"
                   " 第三方交易号 支付流水号 交易流水号 交易单号 支付单号 交易号 流水号"},
    {kKind, "kind transactiontype txntype type recordtype action 交易类型 业务类型 收支类型 类型"},
    {kStatus, "paymentstatus paystatus financialstatus tradestatus tradestate refundstatus transactionstatus status state"
              " orderstatus paid ispaid 支付状态 交易状态 付款状态 退款状态 订单状态 状态"},
    {kAmount, "amount amountminor amountpaid paidamount payamount paymentamount totalpaid grandtotal ordertotal"
              " ordertotalamount totalamount total grossamount gross totalprice totalfee orderamount transactionamount"
              " amountcents amountincents totalcents amountfen fen cents value sum price betrag 实付金额 支付金额 实收金额 交易金额 付款金额"
              " 实付款 订单金额 总金额 金额"},
    {kDebit, "debit debitamount paidout moneyout withdrawal withdrawals out soll 借方发生额 借方金额 支出金额 支出 借方"},
    {kCredit, "credit creditamount paidin moneyin deposit deposits in haben 贷方发生额 贷方金额 收入金额 收入 贷方"},
    {kFee, "fee feeminor fees processingfee transactionfee gatewayfee paymentfee feeamount feecents commission 手续费 服务费"},
    {kCurrency, "currency currencycode ccy cur ordercurrency währung 币种 货币 货币种类 币别"},
    {kPaidAt, "paidat paytime paidtime paiddate datepaid paymentdate paymenttime successtime capturedat processedat"
              " completedat completeddate transactiontime transactiondate datetime timestamp bookingdate"
              " postingdate time date valuedate buchungstag datum"
              " 支付时间 付款时间 支付完成时间 完成时间 交易时间 交易日期 记账日期 时间 日期"},
    {kCreatedAt, "createdat created createtime createdtime createddate datecreated orderdate ordertime placedat purchasedate gmtcreate"
                 " 创建时间 申请时间 下单时间 订单时间 订单日期"},
    {kUpdatedAt, "updatedat updatetime updated modifiedat lastmodified datemodified gmtmodified 更新时间 修改时间"},
    {kClock, "time paytime paymenttime transactiontime 时间 交易时间 支付时间"},
    {kVersion, "version rowversion lockversion revision 版本 版本号"},
    {kZone, "timezone tz 时区"},
    {kChannel, "paychannel paymentchannel gateway paymentgateway provider paymentprovider psp paymentmethod paymethod"
               " paymentmethodtitle paymentmethodname paytype paymenttype channel zahlungsart 支付渠道 支付通道 支付方式 付款方式 渠道"},
    {kAccount, "account submerchant submerchantid submchid 子商户号 特约商户号"},
    {kParty, "party counterparty counterpartyname payee payer customername name 对方户名 对方单位名称 对方名称 交易对方"
             " 客户名称"},
    {kText, "remittanceinformation purpose verwendungszweck text description transactiondescription narrative details memo"
            " 用途 附言 备注 交易备注 摘要"},
});

// An order that was refunded had been paid. Its refund is a record of its own. Alipay's TRADE_CLOSED and 交易关闭 are not
// here, since they stand both for an unpaid order and for a refunded one.
constexpr auto kStatusWords = std::to_array<Words<Status>>({
    {Status::kSuccess, "success succeeded successful paid captured settled completed complete tradesuccess tradefinished"
                       " booked posted cleared shipped delivered fulfilled refunded partiallyrefunded 成功 支付成功 交易成功 退款成功 已支付 已付款 已完成"
                       " 交易完成 待发货 已发货 待收货 已收货 已退款 部分退款"},
    {Status::kInit, "init new created unpaid pending pendingpayment awaitingpayment notpay waitbuyerpay onhold 待支付 待付款"
                    " 未支付 未付款 等待付款"},
    {Status::kProcessing, "processing authorized authorised userpaying paying 处理中 支付中 退款中"},
    {Status::kFailed, "failed failure fail declined refused error payerror 失败 支付失败 交易失败 退款失败"},
    {Status::kClosed, "closed cancelled canceled voided void expired revoked reverted 已关闭 已取消 已撤销 已过期 关闭 取消"},
});

constexpr auto kKindWords = std::to_array<Words<Kind>>({
    {Kind::kPayment, "payment pay sale sales charge capture purchase order 支付 付款 消费 收款 交易"},
    {Kind::kRefund, "refund return 退款 退货"},
    {Kind::kChargeback, "chargeback dispute 拒付"},
    {Kind::kPayout, "payout withdrawal 提现"},
    {Kind::kFee, "fee 手续费 服务费"},
    {Kind::kAdjustment, "adjustment 调账"},
});

constexpr auto kDirectionWords = std::to_array<Words<Kind>>({
    {Kind::kPayment, "c cr crdt credit in deposit h haben 贷 贷方 收 收入 转入"},
    {Kind::kPayout, "d dr dbit debit out withdrawal s soll 借 借方 支 支出 转出"},
});

// A word that holds one of these names the provider.
constexpr auto kProviderWords = std::to_array<Words<std::string_view>>({
    {"wechat", "wechat wx weixin 微信"},
    {"alipay", "alipay zfb 支付宝"},
    {"unionpay", "unionpay 银联 云闪付"},
    {"paypal", "paypal ppcp"},
    {"stripe", "stripe"},
    {"adyen", "adyen"},
});

constexpr std::string_view kWithoutProvider = "invoice cash cod cashondelivery cheque check checkmo bacs manual 现金 余额 货到付款";
// clang-format on

std::optional<int> PlaceIn(std::string_view list, std::string_view plain) {
  for (int place = 0; !list.empty(); ++place) {
    const size_t end = std::min(list.find(' '), list.size());
    if (list.substr(0, end) == plain) return place;
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return std::nullopt;
}

template <class Meaning, size_t N>
std::optional<Meaning> LookUp(const std::array<Words<Meaning>, N>& lists, const std::string& plain) {
  const auto found =
      std::ranges::find_if(lists, [&](const auto& list) { return PlaceIn(list.second, plain).has_value(); });
  return found != lists.end() ? std::optional(found->first) : std::nullopt;
}

std::optional<std::string_view> ProviderIn(std::string_view text) {
  const std::string plain = Plain(text);
  for (const auto& [provider, words] : kProviderWords) {
    for (const auto word : std::views::split(words, ' ')) {
      if (Contains(plain, std::string_view(word.begin(), word.end()))) return provider;
    }
  }
  return std::nullopt;
}

std::string WithoutUnit(std::string_view column_name) {
  static const RE2 kUnit(R"((?i)\s*([(（\[].*|[ _-](utc|gmt|eur|usd|gbp|cny|chf|yuan))$)");
  std::string name(column_name);
  RE2::Replace(&name, kUnit, "");
  return Plain(name);
}

}  // namespace

std::string Plain(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (!absl::ascii_isascii(c) || absl::ascii_isalnum(c)) plain += absl::ascii_tolower(c);
  }
  return plain;
}

std::optional<int> RankOf(std::string_view column_name, ColumnRole role) {
  constexpr int kLast = 100;
  const std::string name = WithoutUnit(column_name);
  if (const auto place = PlaceIn(std::ranges::find(kColumnNames, role, &Words<ColumnRole>::first)->second, name)) {
    // An amount in the shop's base currency is not what the customer paid.
    return *place + (Contains(Plain(column_name), "base") ? kLast : 0);
  }
  // Such as stripe_charge_id.
  static const RE2 kProvidersId(
      R"((stripe|paypal|adyen|provider|gateway|psp)(charge|payment|paymentintent|transaction|txn)?id)");
  static const RE2 kProvidersRefundId(R"((stripe|paypal|adyen|provider|gateway|psp)refundid)");
  if (role != kTransaction && role != kRefundId) return std::nullopt;
  return RE2::FullMatch(name, role == kTransaction ? kProvidersId : kProvidersRefundId) ? std::optional(kLast)
                                                                                        : std::nullopt;
}

bool IsKnownColumnName(std::string_view column_name) {
  return LookUp(kColumnNames, WithoutUnit(column_name)).has_value();
}

std::optional<Status> StatusMeantBy(std::string_view word) {
  // WooCommerce puts "wc-" before its words.
  Take(word, "wc-");
  return LookUp(kStatusWords, Plain(word));
}

std::optional<Kind> KindMeantBy(std::string_view word) {
  const auto own = FindByName<Kind>(absl::AsciiStrToUpper(std::string(word)));
  return own ? own : LookUp(kKindWords, Plain(word));
}

std::optional<Kind> DirectionMeantBy(std::string_view word) { return LookUp(kDirectionWords, Plain(word)); }

bool SpeaksOfRefunds(std::string_view name) { return Contains(Plain(name), "refund") || Contains(name, "退款"); }

bool IsOfTheOrder(std::string_view column_name) {
  static const RE2 kOfTheOrder("order|purchase|paid|pay|订单|下单|支付|付款|实付");
  return RE2::PartialMatch(Plain(column_name), kOfTheOrder) && !SpeaksOfRefunds(column_name);
}

bool IsOfAProvider(std::string_view column_name) {
  static const RE2 kAnyProvider("provider|gateway|psp|channel|渠道");
  return ProviderIn(column_name).has_value() || RE2::PartialMatch(Plain(column_name), kAnyProvider);
}

bool NamesAWayToPay(std::string_view word) {
  return ProviderIn(word).has_value() || PlaceIn(kWithoutProvider, Plain(word)).has_value();
}

bool NamesChannel(std::string_view word, std::string_view channel) {
  const auto provider = ProviderIn(word);
  const std::string name = Plain(channel);
  return (provider && provider == ProviderIn(channel)) || (!name.empty() && Contains(Plain(word), name));
}

}  // namespace reckon::statements
