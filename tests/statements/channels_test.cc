// What is particular to each channel's and bank's format.

#include "statements/parser.h"
#include "tests/statements/reading.h"

namespace reckon::statements {
namespace {

std::string Utf8Fixture(std::string_view format) {
  return format.starts_with("alipay") ? Recoded(Fixture(format), "GBK", "UTF-8") : Fixture(format);
}

std::string Gbk(const std::string& text) { return Recoded(text, "UTF-8", "GBK"); }

Outcome ReadChanged(std::string_view format, std::string_view from, std::string_view to, ReadOptions options = {}) {
  const auto text = Replaced(Utf8Fixture(format), from, to);
  return ReadStatement(format, format.starts_with("alipay") ? Gbk(text) : text, std::move(options));
}

struct Change {
  std::string_view format, from, to, message;
};

TEST(Statements, TotalsThatDoNotAddUpNameLineColumnAndFigures) {
  const std::vector<Change> changes = {
      {"wechat_trade", "`4,`119.50", "`5,`119.50", "line 7: 总交易单数 is 5, but the rows come to 4"},
      {"wechat_trade", "`100.00", "`100.01", "line 7: 订单总金额 is 120.00, but the rows come to 120.01"},
      {"wechat_trade", "`0.42000", "`0.43000", "line 7: 手续费总金额 is 0.43000, but the rows come to 0.42000"},
      {"wechat_fundflow", "`60.00", "`61.00", "line 8: 支出金额 is 90.42, but the rows come to 91.42"},
      {"alipay_trade", "共95.00", "共100.00", "line 10: 交易合计 is 100.00, but the rows come to 95.00"},
      {"alipay_account", "：4笔", "：3笔", "line 12: 支出合计's 笔 is 3, but the rows come to 4"},
      {"adyen_settlement", "EUR,69", "EUR,68", "comes to 1.00 EUR, not to zero"},
      {"stripe_itemized", "96.8", "96.9", "line 2: net is 96.90 USD, but gross less fee is 96.80 USD"},
      {"paypal_stl", ",8000,", ",8001,",
       "line 15: the sum of USD gross debits in SF is 150.00, but the rows come to 150.01"},
      {"paypal_stl", "\"FF\",9", "\"FF\",8", "line 20: the count in FF is 8, but the rows come to 9"},
      {"camt053", "128.00", "133.00", "line 5: the closing balance is 133.00, but the rows come to 128.00"},
      // A reversed credit taken for money in.
      {"mt940", "RC9,5", "C9,5", "line 15: the closing balance is 141.50, but the rows come to 160.50"},
      {"mt940", ":62F:C270102EUR141,50\n", "", "the statement is cut"},
      {"bai2", "142,6900", "142,6901", "line 8: the control total in record 49 is 33800, but the rows come to 33801"},
      {"bai2", "88,MORE TEXT\n", "", "the number of records in record 49 is 7, but the rows come to 6"},
  };
  for (const auto& [format, from, to, message] : changes)
    EXPECT_TRUE(Mismatched(ReadChanged(format, from, to), message));
}

TEST(Statements, FaultsAreRefusedWithLineAndCause) {
  const std::string long_reference = ",`" + std::string(kMaxReferenceBytes + 1, 'M') + ",";
  const std::vector<Change> changes = {
      {"wechat_trade", "`tea,`,`0.12", "`tea, green,`,`0.12", "line 3: the row has 28 columns, but the header has 27"},
      {"wechat_trade", ",订单金额,", ",金额,", "line 1: unknown layout: no column 订单金额"},
      {"wechat_trade", "`REVOKED", "`NOTPAY", "line 5: unknown 交易状态 \"NOTPAY\""},
      {"wechat_trade", "`PROCESSING", "`LATER", "line 4: unknown 退款状态 \"LATER\""},
      {"wechat_trade", "`0.00,`20.00,`\n", "`0.00,`0.00,`\n", "line 5: a REVOKED row without an amount"},
      {"wechat_trade", "`100.00", "`1O0.00", "line 2: 订单金额 \"1O0.00\" is not an amount"},
      {"wechat_trade", "`100.00", "`100.005", "line 2: 订单金额 \"100.005\" has more than 2 decimal places"},
      {"wechat_trade", "08-18 12:00", "02-30 12:00", "line 3: 交易时间 \"2026-02-30 12:00:00\" is not a real time"},
      {"wechat_trade", ",`M1,", long_reference, "is longer than 255 bytes"},
      {"wechat_trade", ",`M1,", ",`M\xff,", "line 2: cannot read \"M\\xff\" (not UTF-8: set encoding)"},
      {"wechat_trade", "`W1,`M1", "`,`", "line 2: the row has neither"},
      {"wechat_trade", "`120.00,`50.00\n", "`120.00,`50.00\n`more\n", "line 8: \"`more\" follows the summary"},
      {"wechat_fundflow", "`收入,`1.00", "`冻结,`1.00", "line 6: unknown 收支类型"},
      {"alipay_trade", "\"咖啡,大杯\"", "咖啡,大杯", "line 6: the row has 26 columns, but the header has 25"},
      {"alipay_trade", ",交易\t", ",转账\t", "line 6: unknown 业务类型 \"转账\""},
      {"alipay_trade", "#退款合计", "#", "the file is cut: it ends before 退款合计"},
      {"unionpay", " 04 ", " 05 ", "line 2: 交易类型 \"05\" with 交易代码 \"S30\" is not supported"},
      {"unionpay", "D000000002982", "C000000002982", "line 2: 结算金额 runs against 交易类型 04"},
      {"adyen_settlement", "CEST", "IST", "line 2: TimeZone \"IST\" does not name one zone; set timezone"},
      {"stripe_itemized", "ch_2,ch_2", "ch_2,4.2E+27", "line 3: a spreadsheet turned the id \"4.2E+27\""},
      {"paypal_stl", "\"CR\",150000", "\"CR\",150050", "line 6: Gross Transaction Amount \"1500.50\" has more than 0"},
      {"paypal_stl", "\"FH\",01", "\"FH\",02", "line 2: this is part \"02\" of a report"},
      {"camt053", "<Document", "<!DOCTYPE d [<!ENTITY e \"x\">]><Document", "line 2: a DOCTYPE is not allowed"},
      {"camt053", "</Stmt></BkToCstmrStmt></Document>", "", "the file is cut"},
      {"camt053", "PDNG", "SOON", "unknown Sts \"SOON\""},
      {"bai2", "BANK,1,260818", "BANK,3,260818", "line 5: group status \"3\" deletes or corrects"},
      {"bai2", "16,142", "16,720", "line 5: type code 720 is neither a credit nor a debit"},
      {"bai2", "99,33800,1,11/\n", "", "the file is cut"},
  };
  for (const auto& [format, from, to, message] : changes) EXPECT_TRUE(Refused(ReadChanged(format, from, to), message));
}

TEST(Statements, AnotherMerchantsFileIsRefused) {
  const std::vector<std::pair<std::string_view, std::string>> owners = {
      {"wechat_trade", "1900001"},     {"alipay_trade", "2088000000000001"},
      {"unionpay", "777000000000001"}, {"adyen_settlement", "Shop"},
      {"paypal_stl", "ACCOUNT1"},      {"camt053", "DE00100000000000000001"},
      {"mt940", "10000000/1"},         {"bai2", "1001"}};
  for (const auto& [format, owner] : owners) {
    EXPECT_EQ(ReadStatement(format, Fixture(format), {.merchant_id = owner}).fault, "");
    EXPECT_TRUE(Refused(ReadStatement(format, Fixture(format), {.merchant_id = "9"}), "but merchant_id is \"9\""));
  }
}

const std::string kWechatHead = "交易时间,商户号,子商户号,微信订单号,商户订单号,交易状态,货币种类,";

TEST(WechatTrade, BindsAnOldPaymentsBillByItsHeader) {
  const auto outcome =
      ReadStatement("wechat_trade", "\ufeff" + kWechatHead +
                                        "手续费,新列,总金额\n"
                                        "`2015-03-01 16：33：45,`1,`0,`W1,`M1,`SUCCESS,`CNY,`0.42600,`x,`71\n"
                                        "总交易单数,总交易额,总退款金额,手续费总金额\n`1.0,`71.0,`0.0,`0.426");
  EXPECT_EQ(outcome.Text(),
            "2015-03-01T08:33:45+00:00 PAYMENT 71.00 CNY fee=0.43 net=70.57 ours=M1 theirs=W1\n"
            "1 records, totals ok, 71.00 CNY\n");
  EXPECT_EQ(outcome.result.covers, KindsOf({Kind::kPayment}));
}

TEST(WechatTrade, ARefundBillIsTimedByTheRefund) {
  const auto outcome = ReadStatement(
      "wechat_trade",
      kWechatHead +
          "总金额,退款申请时间,微信退款单号,商户退款单号,退款金额,企业红包退款金额,退款状态,手续费\n"
          "`2026-08-01 09:00:00,`1,`0,`W1,`M1,`REFUND,`CNY,`9.00,`2026-08-18 09:00:00,`WR1,`R1,`4.00,`1.00,`FAIL,`0\n"
          "总交易单数,总交易额,总退款金额,总企业红包退款金额,手续费总金额\n`1,`0.00,`4.00,`1.00,`0\n");
  EXPECT_EQ(outcome.Text(),
            "2026-08-18T01:00:00+00:00 REFUND 4.00 CNY fee=0.00 net=-4.00 ours=R1 theirs=WR1 order=M1 FAILED\n"
            "1 records, totals ok, -4.00 CNY\n");
  EXPECT_EQ(outcome.result.covers, KindsOf({Kind::kRefund}));
}

TEST(WechatTrade, KeepsTwoIdenticalPayments) {
  const std::string row = "`2026-08-18 09:00:00,`1,`0,`W1,`M1,`SUCCESS,`CNY,`0,`1\n";
  const auto bill = kWechatHead + "手续费,总金额\n" + row + row;
  const auto outcome = ReadStatement("wechat_trade", bill + "总交易单数,总交易额,手续费总金额\n`2,`2,`0\n");
  ASSERT_EQ(outcome.records.size(), 2U) << outcome.fault;
  EXPECT_EQ(outcome.records[1].line, 3U);
  EXPECT_TRUE(Refused(ReadStatement("wechat_trade", bill), "line 3: the file is cut"));
  EXPECT_TRUE(Refused(ReadStatement("wechat_trade", bill + row.substr(0, 30)), "may be cut"));
}

TEST(WechatTrade, APaymentJustAfterMidnightStaysOnItsDay) {
  const auto outcome = ReadStatement("wechat_trade", Fixture("wechat_trade"));
  EXPECT_EQ(DateOf(outcome.records.at(0).occurred_at, Zone("Asia/Shanghai")), ReconDate(2026, 8, 18));
  EXPECT_EQ(outcome.result.covers, kAllKinds);
}

TEST(WechatTrade, AnotherEncodingMustBeDeclared) {
  const auto bill = Gbk(Fixture("wechat_trade"));
  EXPECT_TRUE(Refused(ReadStatement("wechat_trade", bill), "set encoding"));
  EXPECT_EQ(ReadStatement("", bill, {.encoding = "GBK"}).Text(), Fixture("wechat_trade", "records"));
}

Member AlipaySummary(const std::string& fee) {
  return {
      "summary.csv",
      Gbk("#支付宝业务汇总查询\r\n门店编号,交易订单总笔数,退款订单总笔数,订单金额（元）,商家实收（元）,服务费（元）\r\n"
          "合计  ,1 ,2 ,80.00 ,75.00 ," +
          fee + "\r\n")};
}

TEST(Alipay, ChecksTheSummaryWhereverItStands) {
  const Member details{"details.csv", Fixture("alipay_trade")};
  EXPECT_EQ(ReadMembers("", {AlipaySummary("-0.51"), details}).Text(), Fixture("alipay_trade", "records"));
  EXPECT_TRUE(Mismatched(ReadMembers("", {details, AlipaySummary("-0.57")}),
                         "line 3: the summary's 服务费（元） is -0.57, but the rows come to -0.51"));
  EXPECT_TRUE(Refused(ReadMembers("", {AlipaySummary("0")}), "only the summary"));
  EXPECT_EQ(FormatNamed("alipay_trade").entry_name_encoding, "GB18030");
}

TEST(Alipay, BytesThatAreNotGbkNameTheirLine) {
  EXPECT_TRUE(Refused(ReadStatement("alipay_trade", Replaced(Fixture("alipay_trade"), "-10.00,-10.00", "\xff")),
                      "line 7: the bytes are not GB18030 text; set encoding"));
}

TEST(Unionpay, TakesTheYearFromTheSettlementDate) {
  const auto file = Replaced(Fixture("unionpay"), "0817233000", "1231233000");
  const auto line = file.substr(0, file.find('\n') + 1);
  const auto outcome = ReadMembers("unionpay", {{"INN27010188ZM_777000000000001", line}});
  EXPECT_EQ(FormatInstant(outcome.records.at(0).occurred_at), "2026-12-31T15:30:00+00:00");
  EXPECT_TRUE(Refused(ReadMembers("unionpay", {{"renamed.txt", line}}), "writes no year"));
  EXPECT_TRUE(Refused(ReadMembers("unionpay", {{"INN27010188ZM_7", line}}, {.date = ReconDate(2027, 1, 2)}),
                      "was settled on 2027-01-01"));
}

TEST(Adyen, TheChannelsZoneExplainsAnAmbiguousName) {
  const auto outcome = ReadChanged("adyen_settlement", "CEST", "IST", {.zone = Zone("Asia/Kolkata")});
  EXPECT_EQ(FormatInstant(outcome.records.at(0).occurred_at), "2026-08-16T04:30:00+00:00");
}

TEST(Adyen, CapturesCanGoByTheirOwnReference) {
  ReadOptions options;
  options.mapping.row.columns[Field::kChannelRef] = "Modification Reference";
  EXPECT_EQ(ReadStatement("adyen_settlement", Fixture("adyen_settlement"), options).records.at(0).channel_ref, "C1");
}

TEST(Stripe, TheMerchantChoosesItsReferencesAndZone) {
  ReadOptions options{.zone = Zone("America/New_York")};
  options.mapping.row.columns[Field::kChannelRef] = "payment_intent_id";
  const auto record = ReadChanged("stripe_itemized", "created_utc", "created", options).records.at(0);
  EXPECT_EQ(record.channel_ref, "pi_1");
  EXPECT_EQ(FormatInstant(record.occurred_at), "2026-08-18T13:00:00+00:00");
}

TEST(Camt053, RefusesDeepNesting) {
  std::string deep;
  for (int depth = 0; depth < 100; ++depth) deep += "<a>";
  EXPECT_TRUE(Refused(ReadStatement("camt053", deep), "nested deeper than the limit of 64"));
}

TEST(Mt940, AStatementNumberThatComesAgainNamesOtherEntries) {
  const auto first = ReadStatement("mt940", Fixture("mt940"));
  const auto next_year = ReadChanged("mt940", ":61:26", ":61:27");
  EXPECT_NE(first.records.at(2).channel_ref, next_year.records.at(2).channel_ref);
}

TEST(Bai2, ATestGroupIsNotMoney) {
  EXPECT_EQ(ReadChanged("bai2", "BANK,1,260818", "BANK,4,260818").records.at(0).status, Status::kClosed);
}

}  // namespace
}  // namespace reckon::statements
