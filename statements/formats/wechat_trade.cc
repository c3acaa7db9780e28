#include <cstdlib>

#include "statements/amounts.h"
#include "statements/formats/wechat_bill.h"
#include "statements/parser.h"

namespace reckon::statements {
namespace {

constexpr int kFenPlaces = 2;
// Fees are written to five places, and old bills use them.
constexpr int kFeePlaces = 5;

int64_t FeeInFen(int64_t fee) {
  constexpr int64_t kPerFen = 1000;
  return fee / kPerFen + fee % kPerFen / (kPerFen / 2);
}

// A column of money that the summary adds up.
struct Summed {
  Column column;
  int places = kFenPlaces;
  int64_t sum = 0;

  int64_t Read(const WechatBill& bill) {
    const auto text = bill[column];
    if (!column || text == "0.00") return 0;
    const int64_t units = ReadDecimal(column.name, text, places);
    sum = CheckedAdd(sum, units);
    return units;
  }
};

class TradeBill {
 public:
  TradeBill(LineReader& lines, Reading& reading) : bill_(lines, /*commas_in_text=*/false), reading_(reading) {
    const Header& header = bill_.header();
    time_ = header.Require("交易时间");
    merchant_ = header.Require("商户号");
    sub_merchant_ = header.FindAny({"特约商户号", "子商户号"});
    transaction_ = header.Require("微信订单号");
    order_ = header.Require("商户订单号");
    state_ = header.Require("交易状态");
    currency_ = header.Require("货币种类");
    fee_is_returned_ = header.Has("返还手续费");
    fee_ = {header.Require(fee_is_returned_ ? "返还手续费" : "手续费"), kFeePlaces};
    old_layout_ = header.Has("总金额");
    settled_ = {header.Require(old_layout_ ? "总金额" : "应结订单金额")};
    if (!old_layout_) ordered_ = {header.Require("订单金额")};
    if (header.Has("商户退款单号") || header.Has("退款金额")) BindRefunds(header);
    reading_.Cover(!refund_ ? KindsOf({Kind::kPayment}) : refund_time_ ? KindsOf({Kind::kRefund}) : kAllKinds);
  }

  void Read() {
    while (bill_.NextRow()) ReadRow();
    bill_.ReadSummary();
    CheckSummary();
    bill_.ReadEnd();
  }

 private:
  void BindRefunds(const Header& header) {
    refund_ = header.Require("商户退款单号");
    refund_transaction_ = header.Require("微信退款单号");
    refund_state_ = header.Require("退款状态");
    refund_time_ = header.Find("退款申请时间");
    refunded_ = {header.Require("退款金额")};
    refunded_coupons_ = {header.FindAny({"充值券退款金额", "代金券或立减优惠退款金额", "企业红包退款金额"})};
    if (!old_layout_) refund_asked_ = {header.Require("申请退款金额")};
  }

  // Only the fields that some rows leave alone: clearing all would take a tenth of a row's time.
  RecordView& ResetRecord() {
    record_.kind = Kind::kPayment;
    record_.status = Status::kSuccess;
    record_.order_ref = {};
    record_.line = 0;
    return record_;
  }

  [[gnu::flatten]] void ReadRow() {
    RecordView& record = ResetRecord();
    const auto sub_merchant = bill_[sub_merchant_];
    record.account = sub_merchant != "0" ? sub_merchant : std::string_view();
    if (!reading_.options().merchant_id.empty()) reading_.CheckMerchant({bill_[merchant_], record.account});
    record.currency = currencies_.Read(currency_.name, bill_[currency_]);
    if (record.currency.exponent() != kFenPlaces) Refuse("bills in {} are not supported", record.currency.code());
    record.merchant_ref = bill_[order_];
    record.channel_ref = bill_[transaction_];

    const int64_t settled = settled_.Read(bill_);
    const int64_t ordered = old_layout_ ? settled : ordered_.Read(bill_);
    const int64_t refunded = refunded_.Read(bill_);
    const int64_t refund_asked = old_layout_ ? refunded : refund_asked_.Read(bill_);
    refunded_coupons_.Read(bill_);
    const int64_t fee = FeeInFen(fee_.Read(bill_));
    record.fee_minor = fee_is_returned_ ? -std::abs(fee) : fee;

    const auto state = bill_[state_];
    const bool paid = state == "SUCCESS";
    record.amount_minor = paid ? ordered : refund_asked;
    record.net_minor = CheckedAdd(paid ? settled : -refunded, -*record.fee_minor);
    if (paid) {
      settled_on_payments_ = CheckedAdd(settled_on_payments_, settled);
    } else {
      DescribeMoneyOut(state, record);
    }
    if (record.amount_minor < 0) Refuse("the amount {} is negative", FormatMoney(record.amount_minor, record.currency));
    // On a refund bill, 交易时间 can be that of the original payment.
    const Column& time = !paid && refund_time_ ? refund_time_ : time_;
    record.occurred_at = reading_.times().Read(time.name, bill_[time]);
    ++rows_;
    reading_.Emit(record);
  }

  void DescribeMoneyOut(std::string_view state, RecordView& record) const {
    if (state != "REFUND" && state != "REVOKED") Refuse("unknown 交易状态 {}", Quoted(state));
    if (!refund_) Refuse("a {} row in a bill without refund columns", state);
    record.order_ref = bill_[order_];
    if (state == "REVOKED") {
      if (record.amount_minor == 0) Refuse("a REVOKED row without an amount in its refund columns is not supported");
      record.kind = Kind::kPaymentReversal;
      return;
    }
    const auto id = [&](const Column& column) { return bill_[column] == "0" ? std::string_view() : bill_[column]; };
    record.kind = Kind::kRefund;
    record.merchant_ref = id(refund_);
    record.channel_ref = id(refund_transaction_);
    // The money left when the refund was accepted, wherever it has got to since.
    const auto progress = bill_[refund_state_];
    if (progress == "FAIL") {
      record.status = Status::kFailed;
    } else if (progress != "SUCCESS" && progress != "PROCESSING" && progress != "CHANGE") {
      Refuse("unknown 退款状态 {}", Quoted(progress));
    }
  }

  void CheckSummary() {
    const Header& header = bill_.header();
    const auto stated = [&](const Column& column, int places) {
      return ReadDecimal(column.name, bill_[column], places);
    };
    const auto check = [&](const Column& column, int64_t sum) {
      if (column) reading_.CheckTotal(column.name, stated(column, kFenPlaces), sum, kFenPlaces);
    };
    const auto count = header.Require("总交易单数");
    reading_.CheckTotal(count.name, stated(count, 0), rows_, 0);
    // An old bill's total may leave out what 总金额 repeats on refund rows.
    const auto settled = header.Require(old_layout_ && header.Has("总交易额") ? "总交易额" : "应结订单总金额");
    const bool of_payments = old_layout_ && stated(settled, kFenPlaces) == settled_on_payments_;
    check(settled, of_payments ? settled_on_payments_ : settled_.sum);
    check(header.FindAny({"退款总金额", "总退款金额"}), refunded_.sum);
    check(header.FindAny({"充值券退款总金额", "总代金券或立减优惠退款金额", "总企业红包退款金额"}),
          refunded_coupons_.sum);
    const auto fee = header.Require(header.Has("返还手续费总金额") ? "返还手续费总金额" : "手续费总金额");
    if (ParseDecimal(bill_[fee], kFenPlaces) != FeeInFen(fee_.sum)) {
      reading_.CheckTotal(fee.name, stated(fee, kFeePlaces), fee_.sum, kFeePlaces);
    }
    check(header.Find("订单总金额"), old_layout_ ? settled_on_payments_ : ordered_.sum);
    check(header.Find("申请退款总金额"), old_layout_ ? refunded_.sum : refund_asked_.sum);
  }

  WechatBill bill_;
  Reading& reading_;
  CurrencyReader currencies_;
  RecordView record_;
  bool old_layout_ = false;
  // The RECHARGE_REFUND bill names the fee's direction in its header, so the sign does not matter.
  bool fee_is_returned_ = false;
  Column time_, merchant_, sub_merchant_, transaction_, order_, state_, currency_;
  Column refund_, refund_transaction_, refund_state_, refund_time_;
  Summed settled_, ordered_, refunded_, refund_asked_, refunded_coupons_, fee_;
  int64_t settled_on_payments_ = 0;
  int64_t rows_ = 0;
};

class WechatTradeParser : public Parser {
 public:
  using Parser::Parser;

  void ReadMember(std::string_view /*name*/, ByteSource& bytes) override {
    auto lines = reading_.Lines(bytes);
    TradeBill(lines, reading_).Read();
  }
};

}  // namespace

extern const Format kWechatTrade{
    .name = "wechat_trade",
    .timezone = "Asia/Shanghai",
    .recognises = [](std::string_view head) { return Contains(head, "交易时间") && Contains(head, "微信订单号"); },
    .make_parser = MakeParser<WechatTradeParser>,
};

}  // namespace reckon::statements
