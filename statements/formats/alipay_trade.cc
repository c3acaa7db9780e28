#include <utility>

#include "statements/amounts.h"
#include "statements/formats/alipay_bill.h"

namespace reckon::statements {
namespace {

class AlipayTradeParser : public AlipayParser {
 public:
  explicit AlipayTradeParser(Reading& reading) : AlipayParser(reading, "业务") {}

 private:
  void Bind(const Header& header) override {
    trade_ = header.Require("支付宝交易号");
    order_ = header.Require("商户订单号");
    type_ = header.Require("业务类型");
    time_ = header.Require("完成时间");
    amount_ = header.Require("订单金额（元）");
    received_ = header.Require("商家实收（元）");
    request_ = header.Require("退款批次号/请求号");
    fee_ = header.Require("服务费（元）");
    share_ = header.Find("分润（元）");
  }

  void ReadRow(Cells cells) override {
    const auto type = type_.In(cells);
    const bool refund = type == "退款";
    if (!refund && type != "交易") Refuse("unknown 业务类型 {}", Quoted(type));
    RecordView record;
    record.kind = refund ? Kind::kRefund : Kind::kPayment;
    record.currency = yuan_;
    const int64_t amount = ReadDecimal(amount_.name, amount_.In(cells), kFenPlaces);
    record.amount_minor = DirectionOf(record.kind) * amount;
    if (record.amount_minor < 0) Refuse("{} {} has the wrong sign for {}", amount_.name, amount_.In(cells), type);

    const int64_t received = Fen(received_, cells);
    const int64_t fee = Fen(fee_, cells);
    const int64_t share = Fen(share_, cells);
    record.fee_minor = -fee;
    // A share that runs with the amount could be written either way round, so the net is left unknown.
    if (DirectionOf(record.kind) * share <= 0) record.net_minor = CheckedAdd(CheckedAdd(received, fee), share);

    record.merchant_ref = order_.In(cells);
    record.channel_ref = trade_.In(cells);
    if (refund) {
      record.order_ref = record.merchant_ref;
      // A full refund needs no request number.
      if (!request_.In(cells).empty()) record.merchant_ref = request_.In(cells);
    }
    record.occurred_at = reading_.times().Read(time_.name, time_.In(cells));

    (refund ? member_refunds_ : member_payments_) += {1, received};
    ++(refund ? refunds_ : payments_);
    amounts_ = CheckedAdd(amounts_, amount);
    receipts_ = CheckedAdd(receipts_, received);
    fees_ = CheckedAdd(fees_, fee);
    reading_.Emit(record);
  }

  std::vector<FootLine> TakeFoot() override {
    return {{"交易合计", std::exchange(member_payments_, {})}, {"退款合计", std::exchange(member_refunds_, {})}};
  }

  std::vector<SummaryFigure> Summary() const override {
    return {{"交易订单总笔数", payments_},
            {"退款订单总笔数", refunds_},
            {"订单金额（元）", amounts_, kFenPlaces},
            {"商家实收（元）", receipts_, kFenPlaces},
            {"服务费（元）", fees_, kFenPlaces}};
  }

  Column trade_, order_, type_, time_, amount_, received_, request_, fee_, share_;
  Tally member_payments_, member_refunds_;
  int64_t payments_ = 0;
  int64_t refunds_ = 0;
  int64_t amounts_ = 0;
  int64_t receipts_ = 0;
  int64_t fees_ = 0;
};

}  // namespace

extern const Format kAlipayTrade{
    .name = "alipay_trade",
    .timezone = "Asia/Shanghai",
    .encoding = "GB18030",
    .entry_name_encoding = "GB18030",
    .refunds_scoped_by_order = true,
    .recognises = [](std::string_view head) { return Contains(head, "#支付宝业务"); },
    .make_parser = MakeParser<AlipayTradeParser>,
};

}  // namespace reckon::statements
