// The merchant's records, and channels read by a mapping.

#include <archive.h>
#include <archive_entry.h>

#include <random>

#include "statements/row_mapper.h"
#include "statements/text.h"
#include "tests/statements/reading.h"

namespace reckon::statements {
namespace {

const std::string kHeader = "payment_id,kind,merchant_ref,channel_ref,status,amount,fee,currency,time\n";
const std::string kFlows = kHeader +
                           "1,PAYMENT,007a,C1,SUCCESS,1234.50,7.41,CNY,2026-08-18T10:00:00+08:00\n"
                           "2,REFUND,退款2,,PROCESSING,12.30,,CNY,2026-08-18 11:00:00\n";
const std::string kRecords =
    "2026-08-18T02:00:00+00:00 PAYMENT 1234.50 CNY fee=7.41 id=1 ours=007a theirs=C1\n"
    "2026-08-18T03:00:00+00:00 REFUND 12.30 CNY id=2 ours=退款2 PROCESSING\n"
    "2 records, totals absent, 1222.20 CNY\n";

ReadOptions InShanghai() { return {.zone = Zone("Asia/Shanghai")}; }
std::string Changed(std::string_view from, std::string_view to) { return Replaced(kFlows, from, to); }

TEST(MerchantRecords, FilesAsPeopleSaveThemGiveTheCleanResult) {
  for (const auto& file : {
           kFlows,
           "\ufeff" + Changed("\n", "\r\n"),
           Changed(",", "\t"),
           Changed(",", " , "),
           Changed("\n", ",\n"),
           Changed("\n", "\n\n,,,\n"),
           Replaced(Changed(",", ";"), ".", ","),
           "sep=,\n\"Payments, August\n\n" + kFlows,
           Changed("payment_id,kind,merchant_ref", "Payment ID, KIND ,\"Merchant-Ref\""),
           Changed("PAYMENT,007a,C1,SUCCESS,1234.50,7.41,CNY",
                   "Payment,=\"007a\",\"C1\",success,\"1,234.50\",¥7.41,cny"),
           Changed("2,,PROCESSING,12.30,,", "2,NULL,PROCESSING,12.30,\\N,"),
           Replaced(Replaced(Changed("amount", "amount_minor"), "1234.50", "123450"), "12.30", "1230"),
       }) {
    EXPECT_EQ(ReadFlows(file, InShanghai()).Text(), kRecords) << file;
  }
  EXPECT_EQ(ReadFlows(kFlows).records.at(0).side, Side::kInternal);
}

TEST(MerchantRecords, AnIdMayHoldAPoint) {
  for (const auto& [cell, id] : {std::pair("=\"1001.0\"", "1001.0"), {"1001.1", "1001.1"}, {"A1001.0", "A1001.0"}}) {
    EXPECT_EQ(ReadFlows(Changed("C1", cell), InShanghai()).Text(), Replaced(kRecords, "C1", id));
  }
}

TEST(MerchantRecords, FaultsNameLineCauseAndSetting) {
  const std::vector<std::array<std::string_view, 3>> changes = {
      {"C1", "4.2E+27", "line 2: a spreadsheet turned the id \"4.2E+27\""},
      {"C1", "\"4,200,002\"", "line 2: a spreadsheet turned the id \"4,200,002\""},
      {"C1", "4200002.0", "line 2: the id \"4200002.0\" may have been turned into a number"},
      {"2,REFUND", "2.0,REFUND", "line 3: the id \"2.0\" may have been turned into a number"},
      {"C1", "#N/A", "line 2: \"#N/A\" is a spreadsheet's error"},
      {"12.30", "-12.30", "line 3: the amount -12.30 CNY is negative"},
      {"1234.50", "\"1,234\"", "line 2: amount \"1,234\" is ambiguous"},
      {"1234.50", "1,234.50", "line 2: the row has 10 columns, but the header has 9"},
      {"2026-08-18 11", "03/04/2026 11", "line 3: time \"03/04/2026 11:00:00\" is ambiguous"},
      {"PROCESSING", "PAID", "line 3: status \"PAID\" is not one of INIT"},
      {"7.41,CNY", "7.41,RMB", "line 2: currency \"RMB\" is not an ISO 4217 currency"},
      {"退款2", "", "line 3: the row has neither"},
      {"1,PAYMENT", ",PAYMENT", "line 2: payment_id is empty"},
      {"007a", "\"007a", "line 2: a quote opens here and is never closed"},
      {"007a", "\"007\"a", "line 2: text follows a closing quote"},
      {",status,", ",state,", "line 1: no column status in the header"},
      {",fee,", ",Amount,", "line 1: two columns are named \"amount\""},
      {"11:00:00\n", "11:00:00\nTotal,,,,,,,,\n", "line 4: this is a row of totals"},
  };
  for (const auto& [from, to, message] : changes) EXPECT_TRUE(Refused(ReadFlows(Changed(from, to)), message));
  EXPECT_TRUE(Refused(ReadFlows(""), "line 1: the file is empty"));
}

TEST(MerchantRecords, AnEncodingIsDeclaredNotGuessed) {
  for (const auto* encoding : {"UTF-16", "GBK"}) {
    const auto file = Recoded(kFlows, "UTF-8", encoding);
    auto options = InShanghai();
    EXPECT_TRUE(Refused(ReadFlows(file, options), "set encoding"));
    options.encoding = encoding;
    EXPECT_EQ(ReadFlows(file, options).Text(), kRecords);
  }
  EXPECT_THROW(ReadFlows(kFlows, {.encoding = "no such"}), UsageError);
}

TEST(MerchantRecords, QuotedTextSurvivesEveryBufferBoundary) {
  std::mt19937 random(3);
  const std::array<std::string_view, 7> pieces = {"a", "Z", ",", "\"", "\n", "单", "😀"};
  std::vector<std::pair<std::string, uint32_t>> expected;
  std::string file = kHeader;
  for (uint32_t line = 2; file.size() < 600'000; ++line) {
    std::string reference = "<";
    for (auto count = random() % 40; count > 0; --count) reference += pieces[random() % pieces.size()];
    expected.emplace_back(reference + ">", line);
    line += std::ranges::count(reference, '\n');
    file += "1,PAYMENT," + Replaced("\"" + reference + ">\"", "\"", "\"\"").substr(1);
    file.pop_back();
    file += ",,SUCCESS,1,,EUR,2026-08-18\r\n";
  }
  for (const auto* encoding : {"UTF-8", "UTF-16", "GB18030"}) {
    const auto outcome = ReadFlows(Recoded(file, "UTF-8", encoding), {.encoding = encoding}, 7);
    ASSERT_EQ(outcome.records.size(), expected.size()) << outcome.fault;
    for (size_t i = 0; i < expected.size(); ++i) {
      ASSERT_EQ(std::pair(outcome.records[i].merchant_ref, outcome.records[i].line), expected[i]) << encoding;
    }
  }
}

ReadOptions OwnWords() {
  ReadOptions options;
  options.mapping.row = {.columns = {{Field::kMerchantRef, "Order"},
                                     {Field::kStatus, "State"},
                                     {Field::kAmount, "Cents"},
                                     {Field::kFee, "Cost"},
                                     {Field::kDate, "Day"},
                                     {Field::kTime, "Clock"}},
                         .constants = {{Field::kCurrency, "EUR"}},
                         .statuses = {{"ok", Status::kSuccess}},
                         .units = Units::kMinor,
                         .time_format = "dmy",
                         .signed_amounts = true,
                         .negative_fees = true};
  options.mapping.footer = {.starts_with = "END", .count_cell = 2, .amount_cell = 3, .fee_cell = 4};
  return options;
}

const std::string kOwnRecords =
    "2026-04-03T09:00:00+00:00 PAYMENT 10.00 EUR fee=0.30 ours=单1\n"
    "2026-04-03T10:00:00+00:00 REFUND 4.00 EUR ours=R1\n"
    "2 records, totals ok, 6.00 EUR\n";

TEST(Mapped, ReadsAChannelsOwnColumnsWordsAndFooter) {
  const std::string rows =
      "Order|State|Cents|Cost|Day|Clock\n单1|OK|1000|-30|03/04/26|9:00\nR1|ok|-400||03/04/26|10:00\n";
  const auto read = [&](const std::string& end) { return ReadStatement("mapped", rows + end, OwnWords()); };
  EXPECT_EQ(read("END|2|600|-30\n").Text(), kOwnRecords);
  EXPECT_TRUE(Mismatched(read("END|2|1400|-30\n"), "line 4: the footer's amount is 1400, but the rows come to 600"));
  EXPECT_TRUE(Refused(read(""), "the file is cut"));
  EXPECT_TRUE(Refused(read("END|2|600|-30\nR2|ok|-1||03/04/26|11:00\n"), "line 5: a row follows the footer"));
}

TEST(Mapped, FixedWidthsCountTheFilesOwnBytes) {
  auto options = OwnWords();
  options.encoding = "GBK";
  options.mapping.skip_lines = 1;
  options.mapping.fixed_columns = {{"Order", 0, 4},  {"State", 4, 2},  {"Day", 6, 8},
                                   {"Clock", 14, 6}, {"Cents", 20, 5}, {"Cost", 25, 3}};
  options.mapping.footer->fixed_columns = {{"mark", 0, 3}, {"count", 3, 2}, {"amount", 5, 5}, {"fee", 10, 3}};
  const auto file =
      Recoded("标题\n单1 ok2026040309000001000-30\nR1  ok20260403100000-0400\nEND0200600-30\n", "UTF-8", "GBK");
  EXPECT_EQ(ReadStatement("mapped", file, options).Text(), kOwnRecords);
  EXPECT_TRUE(
      Refused(ReadStatement("mapped", Replaced(file, "-0400", "-04"), options), "line 3: the line has 23 bytes"));
}

TEST(RowMapper, MapsRowsThatNameTheirOwnFields) {
  const RowMapping mapping{.columns = {{Field::kPaymentId, "id"}, {Field::kTime, "at"}},
                           .constants = {{Field::kCurrency, "JPY"}},
                           .kinds = {{"sale", Kind::kPayment}},
                           .time_format = "epoch_millis"};
  std::map<std::string, std::string_view> row = {
      {"id", "9"},           {"kind", "sale"},         {"merchant_ref", "M9"},
      {"status", "SUCCESS"}, {"amount_minor", "1500"}, {"at", "1787033100250"},
      {"version", "3"},      {"tenant", "east"}};
  const auto header = RowMapper::ColumnsOf(mapping);
  RowMapper mapper(mapping, Side::kInternal, absl::UTCTimeZone(), header);
  const auto map = [&] {
    std::vector<std::string_view> cells(header.size());
    std::ranges::transform(header, cells.begin(), [&](const std::string& name) { return row[name]; });
    return Own(mapper.Map(cells));
  };
  const auto record = map();
  EXPECT_EQ(FormatMoney(record.amount_minor, record.currency), "1500 JPY");
  EXPECT_EQ(ToUnixMillis(record.occurred_at), 1787033100250);
  EXPECT_EQ(record.version, 3);
  EXPECT_EQ(record.tenant, "east");
  row["amount"] = "15";
  EXPECT_THROW(map(), InputRefused);
}

std::string Zipped(const std::vector<Member>& members) {
  std::string bytes(size_t{1} << 16, '\0');
  size_t size = 0;
  archive* zip = archive_write_new();
  archive_write_set_format_zip(zip);
  archive_write_set_bytes_in_last_block(zip, 1);
  archive_write_open_memory(zip, bytes.data(), bytes.size(), &size);
  for (const auto& member : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, member.name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(zip, entry);
    archive_write_data(zip, member.bytes.data(), member.bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(zip);
  return bytes.substr(0, size);
}

std::string TextCells(std::initializer_list<std::string_view> texts) {
  std::string cells;
  for (const auto text : texts) cells += fmt::format("<c t='inlineStr'><is><t>{}</t></is></c>", text);
  return cells;
}

const std::string kSheet =
    "<row r='1'>" + TextCells({"August"}) + "</row><row r='3'>" +
    TextCells({"payment_id", "kind", "merchant_ref", "channel_ref", "status", "amount", "fee", "currency", "time"}) +
    "</row><row r='4'><c><v>1</v></c>" + TextCells({"PAYMENT", "007a", "C1", "SUCCESS"}) +
    "<c><v>1234.5</v></c><c><f>F4*0.006</f><v>7.4100000000000001</v></c><c "
    "t='s'><v>0</v></c><c><v>46252.416666666664</v></c>"
    "</row><row r='5'><c><v>2</v></c>" +
    TextCells({"REFUND"}) +
    "<c t='s'><v>1</v></c>"
    "<c r='E5' t='str'><v>PROCESSING</v></c><c><v>12.3</v></c><c r='H5' "
    "t='s'><v>0</v></c><c><v>46252.458333333336</v></c></row>";

std::string Workbook(const std::string& first, const std::string& second, const std::string& settings = "") {
  const auto sheet = [](const std::string& rows) {
    return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>";
  };
  return Zipped({
      {"xl/worksheets/a.xml", sheet(first)},
      {"xl/worksheets/b.xml", sheet(second)},
      {"xl/workbook.xml", "<workbook xmlns:r='r'>" + settings +
                              "<sheets><sheet name='One' r:id='1'/><sheet name='Two' r:id='2'/></sheets></workbook>"},
      {"xl/_rels/workbook.xml.rels",
       "<Relationships><Relationship Id='1' Target='worksheets/a.xml'/><Relationship Id='2' "
       "Target='/xl/worksheets/b.xml'/></Relationships>"},
      {"xl/sharedStrings.xml",
       "<sst><si><t>CNY</t></si><si><r><t>退款</t></r><r><t>2</t></r><rPh><t>tui</t></rPh></si></sst>"},
  });
}

TEST(Workbooks, GiveTheCleanResultFromWhicheverSheetHoldsIt) {
  const auto book = Workbook("<row>" + TextCells({"Notes"}) + "</row>", kSheet);
  EXPECT_TRUE(IsWorkbook(book));
  EXPECT_FALSE(IsWorkbook(Zipped({{"bill.csv", kFlows}})));
  const auto outcome = ReadFlows(book, InShanghai());
  EXPECT_EQ(outcome.Text(), kRecords);
  EXPECT_EQ(outcome.records.at(1).line, 5U);
  EXPECT_EQ(
      ReadFlows(Workbook(Replaced(kSheet, "46252.", "44790."), "", "<workbookPr date1904='1'/>"), InShanghai()).Text(),
      kRecords);
}

TEST(Workbooks, TwoSheetsOfRecordsNeedTheSetting) {
  auto options = InShanghai();
  EXPECT_TRUE(Refused(ReadFlows(Workbook(kSheet, kSheet), options), "both hold records; set sheet"));
  options.mapping.sheet = "Two";
  EXPECT_EQ(ReadFlows(Workbook(kSheet, kSheet), options).Text(), kRecords);
}

TEST(Workbooks, RefuseWhatHasLostItsValue) {
  const auto read = [](std::string_view from, std::string_view to) {
    return ReadFlows(Workbook(Replaced(kSheet, from, to), ""));
  };
  EXPECT_TRUE(
      Refused(read(TextCells({"C1"}), "<c><v>4200002026082000</v></c>"), "line 4: a spreadsheet turned the id"));
  EXPECT_TRUE(Refused(read("<v>7.4100000000000001</v>", ""), "line 4: fee \"#N/A\" is not an amount"));
  EXPECT_TRUE(Refused(ReadFlows(Workbook(kSheet, "").substr(0, 400)), "the workbook is cut or damaged"));
}

}  // namespace
}  // namespace reckon::statements
