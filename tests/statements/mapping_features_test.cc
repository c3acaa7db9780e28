// What a mapping can do beyond giving each field a column.

#include "domain/time_versions.h"
#include "statements/formats/mapped.h"
#include "statements/text.h"
#include "tests/statements/reading.h"

namespace reckon::statements {
namespace {

using Columns = std::map<Field, FieldSource>;
using Texts = std::vector<std::string>;

FieldSource Source(Texts columns, std::string pattern = "", bool summed = false) {
  FieldSource source;
  source.columns = std::move(columns);
  source.pattern = std::move(pattern);
  source.summed = summed;
  return source;
}

// A field that the file lacks, and `columns` does not name, is the same in every row.
ReadOptions Mapping(std::string_view header, Columns columns = {}, RowFilter filter = {}) {
  ReadOptions options;
  RowMapping& row = options.mapping.row;
  row = {.columns = std::move(columns), .filter = std::move(filter)};
  const std::map<Field, std::string> usual = {
      {Field::kPaymentId, "1"}, {Field::kKind, "PAYMENT"}, {Field::kMerchantRef, "M"},  {Field::kStatus, "SUCCESS"},
      {Field::kAmount, "1"},    {Field::kCurrency, "EUR"}, {Field::kTime, "2026-08-18"}};
  for (const auto& [field, text] : usual) {
    if (!row.columns.contains(field) && !Contains(header, Name(field))) row.constants[field] = text;
  }
  return options;
}

Outcome Read(const std::string& file, Columns columns = {}, RowFilter filter = {}) {
  return ReadFlows(file, Mapping(file.substr(0, file.find('\n')), std::move(columns), std::move(filter)));
}

// Or the fault.
Texts Each(const Outcome& outcome, std::string (*describe)(const Record&)) {
  if (!outcome.fault.empty()) return {outcome.fault};
  Texts texts;
  for (const Record& record : outcome.records) texts.push_back(describe(record));
  return texts;
}
std::string TimeOf(const Record& record) { return FormatInstant(record.occurred_at).substr(0, 16); }
std::string ReferenceOf(const Record& record) { return record.merchant_ref; }
std::string MoneyOf(const Record& record) { return fmt::format("{} {}", Name(record.kind), record.amount_minor); }

TEST(Filters, CountTheRowsThatTheyLeaveOutAndDoNotReadThem) {
  const auto outcome = Read("merchant_ref,via,shop,amount\nA,WeChat,1,1\nB,card,1,n/a\nC,wx,1.0,1\nD,wx,2,1\nE,,1,1\n",
                            {}, {{"via", {"wechat", "wx"}}, {"shop", {"1"}}});
  EXPECT_EQ(Each(outcome, ReferenceOf), (Texts{"A", "C"}));
  EXPECT_EQ(outcome.result.filtered, 3);
}

TEST(Filters, TakeAValueAsPeopleAndSpreadsheetsSpellIt) {
  const auto outcome = Read("via\nｗＸ\nwx.\n7.00\n７\n=\"7\"\n70\n-7\n7.5\nwxs\n", {}, {{"via", {"wx", "7"}}});
  EXPECT_EQ(std::pair(outcome.result.records, outcome.result.filtered), std::pair(int64_t{5}, int64_t{4}));
}

TEST(Filters, RefuseAFileInWhichNothingPasses) {
  const RowFilter typo = {{"via", {"wechta"}}};
  const auto message = R"(leaves out all 2 rows: via has "card", "wechat", not "wechta")";
  EXPECT_TRUE(Refused(Read("via\nwechat\ncard\n", {}, typo), message));
  EXPECT_TRUE(Refused(ReadStatement("mapped", "via\nwechat\ncard\n", Mapping("", {}, typo)), message));
  EXPECT_EQ(ReadMembers("mapped", {{"a", "via\ncard\n"}, {"b", "via\nwechta\n"}}, Mapping("", {}, typo)).fault, "");
  EXPECT_EQ(Read("via\n", {}, typo).fault, "");
  EXPECT_TRUE(Refused(Read("way\nwechat\n", {}, typo), "no column via"));
}

TEST(Fields, TheFirstColumnThatIsNotEmptyCounts) {
  const Columns columns = {{Field::kTime, Source({"paid", "made"})}};
  EXPECT_EQ(Each(Read("paid,made\n2026-08-19,2026-08-18\n", columns), TimeOf), Texts{"2026-08-19T00:00"});
  for (const std::string none : {"", "NULL", "\\N", "0", "0000-00-00 00:00:00", "1970-01-01 08:00:00"}) {
    EXPECT_EQ(Each(Read("paid,made\n" + none + ",2026-08-18\n", columns), TimeOf), Texts{"2026-08-18T00:00"});
  }
  EXPECT_TRUE(Refused(Read("paid,made\nsoon,2026-08-18\n", columns), "\"soon\" is not a time"));
  EXPECT_TRUE(Refused(Read("paid,made\nNULL,\n", columns), "line 2: paid or made is empty"));
  EXPECT_TRUE(Refused(Read("paid\n2026-08-18\n", columns), "no column made"));
}

TEST(Fields, ASumIsEmptyOnlyIfAllItsPartsAre) {
  const Columns columns = {{Field::kFee, Source({"a", "b"}, "", true)}};
  const auto records = Read("a,b,c\n0.30,0.05,\n,-0.10,\nNULL,,x\n", columns).records;
  ASSERT_EQ(records.size(), 3U);
  EXPECT_EQ(records[0].fee_minor, 35);
  EXPECT_EQ(records[1].fee_minor, -10);
  EXPECT_EQ(records[2].fee_minor, std::nullopt);
  EXPECT_TRUE(Refused(Read("a,b\n0.30,x\n", columns), "line 2: b \"x\" is not an amount"));
}

TEST(Fields, APatternCutsOutItsGroupAndRefusesWhatDoesNotFit) {
  const auto read = [](const std::string& rows, const char* pattern) {
    return Read("a,b\n" + rows, {{Field::kMerchantRef, Source({"a", "b"}, pattern)}});
  };
  EXPECT_EQ(Each(read("A7-2,\nA8,\n,\"=\"\"007-1\"\"\"\n-1,单9\n", R"(^(.*?)(?:-\d+)?$)"), ReferenceOf),
            (Texts{"A7", "A8", "007", "单9"}));
  EXPECT_EQ(Each(read("paid INV-12 today,\n", R"(INV-\d+)"), ReferenceOf), Texts{"INV-12"});
  EXPECT_TRUE(Refused(read("rent,INV-1\n", R"(INV-\d+)"), "line 2: a \"rent\" does not fit the pattern"));
  EXPECT_TRUE(Refused(read("4.2E+27,\n", R"(\d+)"), "a spreadsheet turned the id"));
  EXPECT_THROW(CheckFieldSource(Field::kMerchantRef, Source({"a"}, "(")), UsageError);
  EXPECT_THROW(CheckFieldSource(Field::kMerchantRef, Source({"a"}, "(a)(b)")), UsageError);
  EXPECT_THROW(CheckFieldSource(Field::kMerchantRef, Source({"a", "b"}, "", true)), UsageError);
}

Outcome ReadDebitsAndCredits(const std::string& rows) {
  auto options = Mapping("kind,amount,time", {{Field::kDebit, "out"}, {Field::kCredit, "in"}});
  return ReadFlows("time,out,in\n" + Replaced(rows, "D,", "2026-08-18,"), options);
}

TEST(Fields, DebitAndCreditGiveTheDirection) {
  for (const auto* rows : {"D,,30\nD,12,\n", "D,0.00,30\nD,-12,0.00\n", "D,-,30\nD,(12.00),--\n"}) {
    EXPECT_EQ(Each(ReadDebitsAndCredits(rows), MoneyOf), (Texts{"PAYMENT 3000", "REFUND 1200"})) << rows;
  }
  EXPECT_TRUE(Refused(ReadDebitsAndCredits("D,1,2\n"), "line 2: out and in both have an amount"));
  EXPECT_TRUE(Refused(ReadDebitsAndCredits("D,,\n"), "line 2: out and in are both empty"));
  EXPECT_TRUE(Refused(ReadDebitsAndCredits("D,5,\nD,-5,\n"), "line 3: out has both positive and negative amounts"));
  EXPECT_EQ(ReadDebitsAndCredits("D,,30\nD,12,\nSumme,12,30\n").result.control_totals, ControlTotals::kOk);
}

TEST(Fields, AKindMayDependOnTheSign) {
  for (const bool signed_amounts : {false, true}) {
    auto options = Mapping("kind,amount");
    options.mapping.row.signed_amounts = signed_amounts;
    options.mapping.row.kinds_by_sign = {{"Transfer", {Kind::kPayment, Kind::kPayout}}, {"7", {}}};
    EXPECT_EQ(Each(ReadFlows("kind,amount\ntransfer,5\nTransfer,-4\n7.0,-3\n", options), MoneyOf),
              (Texts{"PAYMENT 500", "PAYOUT 400", "REFUND 300"}));
    EXPECT_TRUE(ReadFlows("kind,amount\nPAYMENT,-5\n", options).refused);
  }
}

TEST(Fields, SomeAreNotLookedForUnderTheirOwnNames) {
  EXPECT_EQ(Read("amount,debit,credit,timezone,party,text,Text,time\n5,yes,no,local,,,,2026-08-18\n").Text(),
            Read("amount\n5\n").Text());
}

TEST(Fields, AVisitorSeesThePartyAndTheText) {
  const auto options = Mapping("", {{Field::kParty, "Name"}, {Field::kText, Source({"Purpose", "Note"})}});
  const RecordSink ignore = [](const RecordView&) {};
  Reading reading(FormatNamed("mapped"), options, ignore);
  MemorySource bytes("Name,Purpose,Note\nAdyen,,Batch 7\n");
  Texts seen;
  const auto note = [&](RecordView&, const RowMapper& row) {
    seen = {std::string(row.Text(Field::kParty)), std::string(row.Text(Field::kText))};
  };
  ReadMapped(bytes, Side::kChannel, reading, {.visit = note});
  EXPECT_EQ(seen, (Texts{"Adyen", "Batch 7"}));
}

TEST(Zones, ARowsOwnComesBeforeTheMappingsAndThatBeforeTheChannels) {
  auto options = Mapping("time", {{Field::kTimezone, "in"}});
  options.zone = Zone("America/Chicago");
  options.mapping.row.timezone = Zone("Asia/Shanghai");
  const auto read = [&](const std::string& zone) { return ReadFlows("time,in\n2026-08-18 12:00," + zone, options); };
  const std::map<std::string, std::string> hours = {
      {"", "04"},    {"CST", "04"},   {"Europe/Berlin", "10"}, {"CEST", "10"},      {"CET", "11"}, {"+08:00", "04"},
      {"UTC", "12"}, {"GMT+8", "04"}, {"-0500", "17"},         {"UTC-05:00", "17"}, {"Z", "12"},   {"GMT+0", "12"}};
  for (const auto& [zone, hour] : hours)
    EXPECT_EQ(Each(read(zone), TimeOf), Texts{"2026-08-18T" + hour + ":00"}) << zone;
  for (const auto* zone : {"IST", "8", "localtime", "Europe/../Europe/Berlin", "Mars/Olympus"}) {
    EXPECT_TRUE(Refused(read(zone), "does not name one zone")) << zone;
  }
  EXPECT_EQ(Each(ReadFlows("time,in\n2026-10-25 02:30:00,CEST\n2026-10-25 02:30:00,CET\n", options), TimeOf),
            (Texts{"2026-10-25T00:30", "2026-10-25T01:30"}));
}

TEST(Versions, MayBeTimes) {
  const auto records =
      Read("version\n7\n2026-08-18 06:05:00\n2026-08-18T14:05:00+08:00\n0000-00-00 00:00:00\n").records;
  ASSERT_EQ(records.size(), 4U);
  EXPECT_EQ(records[0].version, 7);
  EXPECT_EQ(records[1].version, VersionAt(FromUnixMillis(1787033100000)));
  EXPECT_EQ(records[2].version, records[1].version);
  EXPECT_EQ(records[3].version, std::nullopt);
  for (const std::string bad : {"-1", "1.5", "v2"})
    EXPECT_TRUE(Refused(Read("version\n" + bad), "is not a whole number"));
}

const std::string kSales =
    "via,kind,amount,fee,currency,time\n"
    "wx,PAYMENT,100.00,0.60,EUR,2026-08-18\n"
    "card,PAYMENT,50.00,1.00,EUR,2026-08-18\n"
    "wx,REFUND,30.00,,EUR,2026-08-18\n"
    "card,REFUND,5.00,,EUR,2026-08-18\n";
const RowFilter kOnlyWx = {{"via", {"wx"}}};

TEST(Totals, ThatAgreeAreControlTotals) {
  for (const RowFilter& filter : {RowFilter{}, kOnlyWx}) {
    for (const auto* totals : {"Total,,185.00,1.60,,", "合计：,,115,,,", ",Summe,\"185,00 €\",,EUR,", "TOTAL (4),,185",
                               "总计,,185.00000000000003,,,"}) {
      const auto outcome = Read(kSales + totals, {}, filter);
      EXPECT_EQ(outcome.result.control_totals, ControlTotals::kOk) << outcome.Text();
      EXPECT_EQ(outcome.result.records + outcome.result.filtered, 4);
    }
    EXPECT_TRUE(Mismatched(Read(kSales + "Total,,195.00,1.60,,\n", {}, filter),
                           "line 6: the total of amount is 195.00, but the rows come to 185.00"));
    EXPECT_TRUE(Mismatched(Read(kSales + "Total,,185.00,1.70,,\n", {}, filter), "the total of fee is 1.70"));
  }
  EXPECT_EQ(Read(kSales + "Total,,130.00,,,\n", {}, kOnlyWx).result.control_totals, ControlTotals::kOk);
  EXPECT_EQ(Read(Replaced(kSales, "time\n", "time\nTotal,,185,,,\n")).result.control_totals, ControlTotals::kOk);
}

TEST(Totals, MayBeOfOneCurrencyOrOfAll) {
  const std::string rows = kSales + "card,PAYMENT,700,,JPY,2026-08-18\n";
  for (const RowFilter& filter : {RowFilter{}, kOnlyWx}) {
    EXPECT_EQ(Read(rows + "Total,,185,,EUR,\nTotal,,700,,JPY,\nTotal,,885,,,\n", {}, filter).fault, "");
    EXPECT_TRUE(Mismatched(Read(rows + "Total,,185,,JPY,\n", {}, filter), "but the rows come to 700"));
  }
}

TEST(Totals, AreNeitherGuessedNorConfusedWithRecords) {
  const auto named_total = Read(kSales + "Total,PAYMENT,9.00,,EUR,2026-08-18\n", {}, kOnlyWx);
  EXPECT_EQ(named_total.result.filtered, 3);
  EXPECT_EQ(named_total.result.control_totals, ControlTotals::kAbsent);
  EXPECT_TRUE(Refused(Read(kSales + "Total,SALE,185.00,,EUR,2026-08-18\n"), "line 6: kind \"SALE\""));
  EXPECT_TRUE(Refused(Read(Replaced(kSales, "50.00", "fifty") + "Total,,185.00,,,\n", {}, kOnlyWx),
                      "the total of amount cannot be checked, since amount \"fifty\" is not an amount"));
}

TEST(Totals, AFooterCountsTheFilteredRowsToo) {
  auto options = Mapping(kSales, {}, kOnlyWx);
  options.mapping.footer = {.starts_with = "END", .count_cell = 2, .amount_cell = 3, .fee_cell = 4};
  EXPECT_EQ(ReadFlows(kSales + "END,4,185.00,1.60\n", options).result.control_totals, ControlTotals::kOk);
  EXPECT_TRUE(Mismatched(ReadFlows(kSales + "END,2,130.00,0.60\n", options), "count is 2, but the rows come to 4"));
}

TEST(DateOrders, ALaterDateSettlesTheEarlierOnes) {
  std::string file = "merchant_ref,time\nfirst,2026-01-02\n";
  for (int i = 0; i < 5000; ++i) file += fmt::format("M{},03/08/2026 10:00\n", i);
  for (const auto& [last, time] : {std::pair("18/08/2026", "2026-08-03T10:00"), {"8/18/2026", "2026-03-08T10:00"}}) {
    const auto outcome = Read(file + "last," + last + "\nafter,03/08/2026 10:00\n");
    ASSERT_EQ(outcome.records.size(), 5003U) << outcome.fault;
    for (uint32_t i = 1; i <= 5000; ++i) {
      const Record& record = outcome.records[i];
      ASSERT_EQ(std::tuple(record.merchant_ref, record.line, TimeOf(record)),
                std::tuple(fmt::format("M{}", i - 1), i + 2, std::string(time)));
    }
    EXPECT_EQ(TimeOf(outcome.records[5001]), "2026-08-18T00:00");
    EXPECT_EQ(TimeOf(outcome.records[5002]), time);
  }
}

TEST(DateOrders, FilteredRowsAndUnusedColumnsOfAListSettleItToo) {
  EXPECT_EQ(Each(Read("via,time\nwx,03/08/2026\ncard,18/08/2026\n", {}, kOnlyWx), TimeOf), Texts{"2026-08-03T00:00"});
  EXPECT_EQ(Each(Read("a,b\n08/01/2026,07/31/2026\n", {{Field::kTime, Source({"a", "b"})}}), TimeOf),
            Texts{"2026-08-01T00:00"});
}

TEST(DateOrders, ThatAreOpenOrContradictedAreRefused) {
  EXPECT_TRUE(Refused(Read("time\n08/08/2026\n03/08/2026\n18.08.2026\n"), "line 3: time \"03/08/2026\" is ambiguous"));
  EXPECT_TRUE(Refused(Read("time\n18/08/2026\n03/08/26\n"), "line 3: time \"03/08/26\" is ambiguous"));
  for (const auto* file :
       {"time\n03/08/2026\n18/08/2026\n08/19/2026\n", "time\n18/08/2026\n08/19/2026\n03/08/2026\n"}) {
    EXPECT_TRUE(Refused(Read(file), "line 4: the file's dates are ambiguous: \"18/08/2026\" has the day first"));
  }
  EXPECT_EQ(Each(Read("time\n18/08/2026\n08/19/2026\n"), TimeOf), (Texts{"2026-08-18T00:00", "2026-08-19T00:00"}));
  EXPECT_TRUE(Refused(Read("time,amount\n03/08/2026,1\n04/08/2026,x\n18/08/2026,1\n"), "line 3: amount \"x\""));
}

TEST(Placeholders, AreEmptyCells) {
  for (const std::string none : {"-", "--", "—", "N/A", "NaT", "NaN", "nan", "None", "<NA>", "NULL"}) {
    const auto outcome =
        Read(fmt::format("channel_ref,paid,made,a,b,tax,version\n{0},{0},2026-08-18 10:00,0.30,{0},{0},{0}\n", none),
             {{Field::kTime, Source({"paid", "made"})}, {Field::kFee, Source({"a", "b"}, "", true)}});
    ASSERT_EQ(Each(outcome, TimeOf), Texts{"2026-08-18T10:00"}) << none;
    const Record& record = outcome.records[0];
    EXPECT_EQ(record.channel_ref, "");
    EXPECT_EQ(record.fee_minor, 30);
    EXPECT_FALSE(record.tax_minor || record.version);
    EXPECT_TRUE(Refused(Read("amount\n" + none + "\n"), "amount is empty"));
    EXPECT_TRUE(Refused(Read("payment_id\n" + none + "\n"), "payment_id is empty"));
    EXPECT_TRUE(Refused(Read("merchant_ref\n" + none + "\n"), "neither the merchant's reference"));
    EXPECT_TRUE(Refused(Read("time\n" + none + "\n"), "is not a time"));
  }
  EXPECT_EQ(Each(Read("merchant_ref\n=\"-\"\nNA\n-1\nNone1\n"), ReferenceOf), (Texts{"-", "NA", "-1", "None1"}));
}

TEST(Placeholders, GiveWayToAConstantButMayBeWordsOfTheFile) {
  ReadOptions options = Mapping("", {{Field::kMerchantRef, Source({"no"})}, {Field::kKind, Source({"sign"}, "^(.)")}});
  options.mapping.row.constants[Field::kMerchantRef] = "M";
  options.mapping.row.kinds = {{"+", Kind::kPayment}, {"-", Kind::kRefund}};
  const auto outcome = ReadFlows("no,sign\nA,+\n-,-\n", options);
  EXPECT_EQ(Each(outcome, ReferenceOf), (Texts{"A", "M"}));
  EXPECT_EQ(Each(outcome, MoneyOf), (Texts{"PAYMENT 100", "REFUND 100"}));
}

TEST(Times, WithAnAbbreviationShowWhetherTheDayIsFirst) {
  EXPECT_EQ(Each(Read("time\n03/08/2026 10:00 CEST\n18/08/2026 10:00 CEST\n"), TimeOf),
            (Texts{"2026-08-03T08:00", "2026-08-18T08:00"}));
}

TEST(Words, AnEmptyOneIsForAFilterToLeaveOut) {
  for (const std::string column : {"status", "kind"}) {
    const auto outcome = Read("merchant_ref," + column + "\nA,\n");
    EXPECT_TRUE(Refused(outcome, column + " is empty; if such rows are no records"));
  }
}

}  // namespace
}  // namespace reckon::statements
