#include "tests/statements/reading.h"

namespace reckon::statements {
namespace {

constexpr const char* kFundFlow =
    R"(记账时间,微信支付业务单号,资金流水单号,业务名称,业务类型,收支类型,收支金额(元),账户结余(元),资金变更提交申请人,备注,业务凭证号
`2026-08-18 09:00:00,`T1,`F1,`充值/提现,`网银充值,`收入,`50.00,`50.00,`system,`,`
`2026-08-18 10:00:00,`WR1,`F2,`退款,`退款,`支出,`30.00,`20.00,`api,`退款总金额30.00元;含手续费0.18元,`R1
`2026-08-18 10:00:00,`WR1,`F3,`退款,`退还交易手续费,`收入,`0.18,`20.18,`api,`,`R1
`2026-08-18 11:00:00,`WR2,`F4,`退款,`退款关闭,`收入,`9.94,`30.12,`system,`退款总金额10.00元;含手续费0.06元,`R2
资金流水总笔数,收入笔数,收入金额,支出笔数,支出金额
`4,`3,`60.12,`1,`30.00
)";

constexpr const char* kRechargeRefunds =
    R"(交易时间,公众账号ID,商户号,子商户号,设备号,微信订单号,商户订单号,用户标识,交易类型,交易状态,付款银行,货币种类,应结订单金额,代金券金额,退款申请时间,退款成功时间,微信退款单号,商户退款单号,退款金额,充值券退款金额,退款类型,退款状态,商品名称,商户数据包,返还手续费,费率,订单金额,申请退款金额
`2026-08-01 09:00:00,`wx1,`1900001,`0,`,`W1,`M1,`u1,`JSAPI,`REFUND,`OTHERS,`CNY,`0.00,`0.00,`2026-08-18 13:00:00,`2026-08-18 13:00:05,`WR1,`R1,`30.00,`0.00,`ORIGINAL,`SUCCESS,`tea,`,`0.18,`0.60%,`0.00,`30.00
总交易单数,应结订单总金额,退款总金额,充值券退款总金额,手续费总金额
`1,`0.00,`30.00,`0.00,`0.18
)";

TEST(Wechat, ReturnedFeesClosedRefundsAndTopUpsAreKnown) {
  EXPECT_EQ(ReadStatement("wechat_fundflow", kFundFlow).Text(),
            "2026-08-18T01:00:00+00:00 ADJUSTMENT 50.00 CNY net=50.00 theirs=T1 settlement-only\n"
            "2026-08-18T02:00:00+00:00 REFUND 30.00 CNY net=-30.00 ours=R1 theirs=WR1\n"
            "2026-08-18T02:00:00+00:00 FEE -0.18 CNY net=0.18 ours=R1 theirs=WR1 settlement-only\n"
            "2026-08-18T03:00:00+00:00 REFUND_REVERSAL 10.00 CNY fee=0.06 net=9.94 ours=R2 theirs=WR2\n"
            "4 records, totals ok, 30.12 CNY\n");
}

TEST(Wechat, TheRechargeRefundBillReturnsItsFeeWhateverTheSign) {
  for (const char* fee : {"`0.18", "`-0.18"}) {
    EXPECT_EQ(ReadStatement("wechat_trade", Replaced(kRechargeRefunds, "`0.18", fee)).Text(),
              "2026-08-18T05:00:00+00:00 REFUND 30.00 CNY fee=-0.18 net=-29.82 ours=R1 theirs=WR1 order=M1\n"
              "1 records, totals ok, -30.00 CNY\n");
  }
}

TEST(Wechat, ABillThatWasSavedWithAnotherDelimiterReadsTheSame) {
  for (const char* delimiter : {";", "\t"}) {
    EXPECT_EQ(ReadStatement("wechat_trade", Replaced(kRechargeRefunds, ",", delimiter)).Text(),
              ReadStatement("wechat_trade", kRechargeRefunds).Text());
  }
  std::string saved = Replaced(Replaced(kFundFlow, "`退款总金额", "\"`退款总金额"), "元,`R", "元\",`R");
  saved = Replaced(Replaced(saved, ",", ";"), "`1;`30.00", "`1;`30.00;;;;;;");
  EXPECT_EQ(ReadStatement("wechat_fundflow", saved).Text(), ReadStatement("wechat_fundflow", kFundFlow).Text());
}

}  // namespace
}  // namespace reckon::statements
