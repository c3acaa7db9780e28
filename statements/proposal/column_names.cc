#include "statements/proposal/column_names.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "statements/text.h"

namespace reckon::statements {
namespace {

using enum ColumnRole;

// Each list has Plain names between spaces, the likeliest first.
template <class Meaning>
using Words = std::pair<Meaning, std::string_view>;

// clang-format off
constexpr auto kColumnNames = std::to_array<Words<ColumnRole>>({
    {kId, "paymentid id recordid rowid uuid payid refundid 编号 主键 记录id 支付id"},
    {kOrder, "merchantref merchantreference outtradeno merchantorderno merchantorderid orderno ordernumber ordersn"
             " orderref orderreference orderid order invoiceno invoicenumber invoiceid invoice reference ref name"
             " 商户订单号 商家订单号 商户单号 订单号 订单编号 业务单号 单号"},
    {kRefundNumber, "outrefundno refundno refundnumber refundref refundreference creditnoteno 商户退款单号 退款单号 退款编号"},
    {kTransaction, "channelref transactionid txnid txn tradeno pspreference chargeid paymentintentid paymentintent"
                   " gatewaytransactionid gatewayreference paymentreference transactionno transactionreference"
                   " channeltradeno providerid externalid 微信订单号 微信支付单号 支付宝交易号 渠道流水号 渠道单号 第三方流水号"
                   " 第三方交易号 支付流水号 交易流水号 交易单号 支付单号 交易号 流水号"},
    {kKind, "kind transactiontype txntype type recordtype action 交易类型 业务类型 收支类型 类型"},
    {kStatus, "paymentstatus paystatus financialstatus tradestatus tradestate refundstatus transactionstatus status state"
              " orderstatus 支付状态 交易状态 付款状态 退款状态 订单状态 状态"},
    {kAmount, "amount amountminor amountpaid paidamount payamount paymentamount totalpaid grandtotal ordertotal"
              " ordertotalamount totalamount total grossamount gross totalprice totalfee orderamount refundamount"
              " amountcents amountincents totalcents amountfen fen cents value sum price 实付金额 支付金额 实收金额 交易金额 付款金额"
              " 实付款 订单金额 总金额 退款金额 金额"},
    {kDebit, "debit debitamount paidout moneyout withdrawal withdrawals out 借方发生额 借方金额 支出金额 支出 借方"},
    {kCredit, "credit creditamount paidin moneyin deposit deposits in 贷方发生额 贷方金额 收入金额 收入 贷方"},
    {kFee, "fee feeminor fees processingfee transactionfee gatewayfee paymentfee feeamount feecents commission 手续费 服务费"},
    {kCurrency, "currency currencycode ccy cur ordercurrency 币种 货币 货币种类 币别"},
    {kPaidAt, "paidat paytime paidtime paiddate datepaid paymentdate paymenttime successtime capturedat processedat"
              " refundedat refundtime completedat transactiontime transactiondate datetime timestamp bookingdate"
              " postingdate time date valuedate 支付时间 付款时间 支付完成时间 完成时间 退款时间 交易时间 交易日期 记账日期 时间 日期"},
    {kCreatedAt, "createdat created createtime createdtime createddate datecreated orderdate ordertime placedat gmtcreate"
                 " 创建时间 下单时间 订单时间 订单日期"},
    {kUpdatedAt, "updatedat updatetime updated modifiedat lastmodified datemodified gmtmodified 更新时间 修改时间"},
    {kClock, "time paytime paymenttime transactiontime 时间 交易时间 支付时间"},
    {kVersion, "version rowversion lockversion revision 版本 版本号"},
    {kZone, "timezone tz 时区"},
    {kChannel, "paychannel paymentchannel gateway paymentgateway provider paymentprovider psp paymentmethod paymethod"
               " paytype paymenttype channel 支付渠道 支付通道 支付方式 付款方式 渠道"},
    {kAccount, "account submerchant submerchantid submchid 子商户号 特约商户号"},
    {kParty, "party counterparty counterpartyname payee payer name 对方户名 对方名称 交易对方"},
    {kText, "text description narrative details remittanceinformation memo purpose 摘要 附言 用途 备注"},
});

// An order that was refunded had been paid. Its refund is a record of its own.
constexpr auto kStatusWords = std::to_array<Words<Status>>({
    {Status::kSuccess, "success succeeded successful paid captured settled completed complete tradesuccess tradefinished"
                       " shipped delivered fulfilled refunded partiallyrefunded 成功 支付成功 交易成功 退款成功 已支付 已付款 已完成"
                       " 交易完成 待发货 已发货 待收货 已收货 已退款 部分退款"},
    {Status::kInit, "init new created unpaid pending pendingpayment awaitingpayment notpay waitbuyerpay onhold 待支付 待付款"
                    " 未支付 未付款 等待付款"},
    {Status::kProcessing, "processing authorized authorised userpaying paying 处理中 支付中 退款中"},
    {Status::kFailed, "failed failure fail declined refused error payerror 失败 支付失败 交易失败 退款失败"},
    {Status::kClosed, "closed cancelled canceled voided void expired tradeclosed revoked 已关闭 交易关闭 已取消 已撤销 已过期 关闭 取消"},
});

constexpr auto kKindWords = std::to_array<Words<Kind>>({
    {Kind::kPayment, "payment pay sale sales charge capture purchase order 支付 付款 消费 收款 交易"},
    {Kind::kRefund, "refund return 退款 退货"},
    {Kind::kChargeback, "chargeback dispute 拒付"},
    {Kind::kPayout, "payout withdrawal 提现"},
    {Kind::kFee, "fee 手续费 服务费"},
    {Kind::kAdjustment, "adjustment 调账"},
});

constexpr auto kChannelWords = std::to_array<Words<std::string_view>>({
    {"wechat", "wx wxpay weixin 微信 微信支付"},
    {"alipay", "ali zfb 支付宝"},
    {"unionpay", "银联 云闪付"},
});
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
  return PlaceIn(std::ranges::find(kColumnNames, role, &Words<ColumnRole>::first)->second, WithoutUnit(column_name));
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

bool NamesChannel(std::string_view word, std::string_view channel) {
  const std::string plain = Plain(word);
  const std::string name = Plain(channel);
  const auto provider = LookUp(kChannelWords, plain);
  return !name.empty() && (Contains(plain, name) || (provider && Contains(name, *provider)));
}

}  // namespace reckon::statements
