#include "jobs/demo/sample_payouts.h"

#include <fmt/core.h>

#include "domain/money.h"
#include "jobs/demo/sample_days.h"

namespace reckon::jobs {
namespace {

constexpr int kPayments = 40;
constexpr int64_t kRefundCents = 2500;
constexpr int64_t kBankFeeCents = 150;
constexpr int64_t kOpeningCents = 1'000'000;

constexpr std::string_view kReportHeader =
    "Psp Reference,Merchant Reference,Creation Date,TimeZone,Type,Modification Reference,Gross Currency,"
    "Gross Debit (GC),Gross Credit (GC),Net Currency,Net Debit (NC),Net Credit (NC),Commission (NC),Batch Number\n";

constexpr const char* kBankStatement = R"(<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt><Stmt>
<Id>{0}</Id><Acct><Id><IBAN>{1}</IBAN></Id></Acct>
<Bal><Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">{2}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>{0}</Dt></Dt></Bal>
<Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">{3}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>{0}</Dt></Dt></Bal>
<Ntry><Amt Ccy="EUR">{4}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts><BookgDt><Dt>{0}</Dt></BookgDt>
<AcctSvcrRef>B0000001</AcctSvcrRef><Chrgs><Rcrd><Amt Ccy="EUR">{5}</Amt></Rcrd></Chrgs>
<NtryDtls><TxDtls><RmtInf><Ustrd>TX5550001XT batch 1</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry>
</Stmt></BkToCstmrStmt></Document>
)";

std::string Euros(int64_t cents) { return FormatDecimal(cents, 2); }

}  // namespace

void WriteSamplePayout(const std::filesystem::path& folder, ReconDate day) {
  const std::string date = FormatDate(day);
  std::string report(kReportHeader);
  std::string records = "payment_id,kind,merchant_ref,channel_ref,status,amount_minor,currency,time\n";
  int64_t net = -kRefundCents;
  for (int i = 1; i <= kPayments; ++i) {
    const int64_t cents = 3000 + i * 7919 % 9000;
    // 2.9% and 10 cents, as the demo's configuration has it.
    const int64_t fee = (cents * 29 + 500) / 1000 + 10;
    net += cents - fee;
    report += fmt::format("PSP{0:04},SHOP-{0:04},{1} 10:{0:02}:00,UTC,Settled,CAP{0:04},EUR,,{2},EUR,,{3},{4},1\n", i,
                          date, Euros(cents), Euros(cents - fee), Euros(fee));
    records += fmt::format("{0},PAYMENT,SHOP-{0:04},PSP{0:04},SUCCESS,{1},EUR,{2} 10:{0:02}:00\n", i, cents, date);
  }
  report += fmt::format("PSP0001,SHOP-0001,{0} 14:00:00,UTC,Refunded,REF0001,EUR,{1},,EUR,{1},,,1\n", date,
                        Euros(kRefundCents));
  records += fmt::format("R1,REFUND,,REF0001,SUCCESS,{},EUR,{} 14:00:00\n", kRefundCents, date);
  report += fmt::format(",,{} 23:00:00,UTC,MerchantPayout,TX5550001XT batch 1,,,,EUR,{},,,1\n", date, Euros(net));

  std::filesystem::create_directories(folder / "adyen");
  std::filesystem::create_directories(folder / "bank");
  WriteTextFile(folder / "adyen" / (date + ".csv"), report);
  WriteTextFile(folder / "adyen-records.csv", records);
  const int64_t arrived = net - kBankFeeCents;
  WriteTextFile(folder / "bank" / (FormatDate(day + 1) + ".xml"),
                fmt::format(kBankStatement, FormatDate(day + 1), kSampleBankAccount, Euros(kOpeningCents),
                            Euros(kOpeningCents + arrived), Euros(arrived), Euros(kBankFeeCents)));
}

}  // namespace reckon::jobs
