// Interim reports and downloads: what they read, and what they vouch for.

#include "statements/bank_listener.h"
#include "statements/other_files.h"
#include "statements/text.h"
#include "tests/statements/reading.h"

namespace reckon::statements {
namespace {

// "DOWNLOAD 17..19 to 19" for each statement, in days of the month.
class Outline : public BankListener {
 public:
  void OnStatement(std::string_view /*account*/, const BankStatement& s) override {
    text += fmt::format("{}{} {}..{}", text.empty() ? "" : ", ", Name(s.kind), s.first_day.day(), s.last_day.day());
    if (s.CompleteTo()) text += fmt::format(" to {}", s.CompleteTo()->day());
  }

  std::string text;
};

std::string OutlineOf(std::string_view format, const std::vector<Member>& members) {
  Outline outline;
  const std::string fault = ReadMembers(format, members, {.bank = &outline}).fault;
  return fault.empty() ? outline.text : fault;
}

Outcome ReadChanged(std::string_view format, std::string_view from, std::string_view to) {
  return ReadStatement(format, Replaced(Fixture(format), from, to));
}

TEST(InterimReports, VouchForNoKindAndNoDay) {
  for (const std::string format : {"camt052", "camt054", "mt942"}) {
    EXPECT_TRUE(ReadStatement(format, Fixture(format)).result.covers.none()) << format;
  }
  EXPECT_EQ(OutlineOf("bai2", {{"a", Fixture("camt052")}, {"b", Fixture("camt054")}, {"c", Fixture("mt942")}}),
            "INTERIM 18..18, INTERIM 18..19, INTERIM 18..18");
}

TEST(InterimReports, ShareAnArchiveWithTheBanksStatements) {
  EXPECT_EQ(OutlineOf("mt940", {{"a", Fixture("mt942")}, {"b", Fixture("mt940")}}), "INTERIM 18..18, FINAL 28..2 to 2");
}

TEST(BankEntries, ThatAreNotBookedAreCountedAndGiveNoRecord) {
  EXPECT_EQ(ReadStatement("camt052", Fixture("camt052")).result.filtered, 1);
  EXPECT_EQ(ReadStatement("ofx", Fixture("ofx")).result.filtered, 1);
  for (const auto& outcome :
       {ReadChanged("mt942", "CR69", "EC69"), ReadChanged("camt054", "</RvslInd><Sts>BOOK", "</RvslInd><Sts>INFO")}) {
    EXPECT_EQ(outcome.fault, "");
    EXPECT_EQ(outcome.result.filtered, 1);
    EXPECT_EQ(outcome.records.size(), 2U);
  }
}

TEST(Camt, Version1HasOtherNames) {
  std::string first = Replaced(Fixture("camt052"), "BkToCstmrAcctRpt", "BkToCstmrAcctRptV01");
  first = Replaced(Replaced(first, "<NtryDtls>", ""), "</NtryDtls>", "");
  EXPECT_EQ(ReadStatement("", first).Text(), Fixture("camt052", "records"));
}

TEST(Camt, AnEntryNeedsADateSomewhere) {
  EXPECT_TRUE(Refused(ReadChanged("camt054", "CreDtTm", "Other"), "line 9: the entry has neither BookgDt nor ValDt"));
}

TEST(Mt942, TotalsHoldUnlessTheyCountEntriesThatItDoesNotList) {
  const std::string wrong = Replaced(Fixture("mt942"), "2EUR20,", "2EUR21,");
  EXPECT_TRUE(
      Mismatched(ReadStatement("mt942", wrong), "line 13: the sum of :90D: is 21.00, but the rows come to 20.00"));
  EXPECT_TRUE(Mismatched(ReadChanged("mt942", "1EUR69", "2EUR69"), "the count of :90C: is 2"));
  for (const auto& partial : {Replaced(wrong, "EURD0,", "EURD5,"), Replaced(wrong, ":7/1", ":7/2")}) {
    const auto outcome = ReadStatement("mt942", partial);
    EXPECT_EQ(outcome.fault, "");
    EXPECT_EQ(outcome.result.control_totals, ControlTotals::kAbsent);
  }
}

TEST(Ofx, IsReadInTheCharacterSetOfItsHeader) {
  const std::string fixture = Replaced(Fixture("ofx"), "A&amp;B&#233;", "€é");
  const std::string body = fixture.substr(fixture.find("<OFX>"));
  for (const auto& [header, encoding] : std::vector<std::pair<std::string, const char*>>{
           {"OFXHEADER:100\nENCODING:USASCII\nCHARSET:1252\n", "CP1252"},
           {"OFXHEADER:100\nENCODING:USASCII\nCHARSET:8859-15\n", "ISO-8859-15"},
           {"OFXHEADER:100\nENCODING:UTF-8\nCHARSET:NONE\n", "UTF-8"},
           {R"(<?xml version="1.0" encoding="windows-1252"?><?OFX OFXHEADER="200"?>)", "CP1252"},
           {"", "UTF-8"}}) {
    EXPECT_EQ(ReadStatement("", Recoded(header + body, "UTF-8", encoding)).records.at(0).merchant_ref, "€é") << header;
  }
  EXPECT_TRUE(Refused(ReadChanged("ofx", "1252", "RUNES"), "unknown character set \"RUNES\""));
}

TEST(Ofx, NeedNotNameItsAccount) {
  EXPECT_EQ(ReadChanged("ofx", "<ACCTID>1001", "").Text(), Fixture("ofx", "records"));
}

TEST(Ofx, RefusesWhatItCannotRead) {
  EXPECT_TRUE(Refused(ReadChanged("ofx", "</OFX>", ""), "the file is cut"));
  EXPECT_TRUE(Refused(ReadChanged("ofx", "-9,5", "-9,555"), "line 14: TRNAMT"));
  EXPECT_TRUE(Refused(ReadChanged("ofx", "<DTPOSTED>20260818<", "<"), "line 14: DTPOSTED"));
  EXPECT_TRUE(
      Refused(ReadChanged("ofx", "B3", "B3<CORRECTFITID>B1<CORRECTACTION>DELETE"), "deletes the earlier \"B1\""));
  EXPECT_TRUE(Refused(ReadStatement("ofx", "<OFX><STATUS><MESSAGE>Locked</STATUS></OFX>"), "the bank says \"Locked\""));
}

TEST(Ofx, ADebitIsPositiveOnlyAmongSignedAmounts) {
  const auto read = [](std::string_view other) {
    return ReadStatement("ofx", fmt::format("<OFX><STMTRS><CURDEF>EUR\n<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20260818"
                                            "<TRNAMT>5.00\n<STMTTRN><DTPOSTED>20260818<TRNAMT>{}</STMTRS></OFX>",
                                            other));
  };
  EXPECT_TRUE(Refused(read("7.00"), "line 2: the entry is a DEBIT with a positive TRNAMT"));
  EXPECT_EQ(read("-7.00").records.size(), 2U);
}

TEST(BankFiles, OfAnotherFormatAreNamedAsSuch) {
  for (const std::string own : {"camt053", "mt940", "bai2", "ofx"}) {
    for (const std::string other : {"camt053", "mt940", "bai2", "ofx"}) {
      if (own == other) continue;
      EXPECT_EQ(OutlineOf(own, {{"a", Fixture(other)}}),
                fmt::format("line 1: this file is in the format {}, but the bank's format is {}", other, own));
    }
  }
}

TEST(Ofx, VouchesOnlyForDaysThatWereOver) {
  const auto outline = [](std::string_view end) {
    return OutlineOf("ofx", {{"a", Replaced(Fixture("ofx"), "<DTEND>20260820", fmt::format("<DTEND>{}", end))}});
  };
  EXPECT_EQ(outline("20260819"), "DOWNLOAD 17..19 to 18, DOWNLOAD 19..19");
  EXPECT_EQ(outline("20260819235959"), "DOWNLOAD 17..19 to 19, DOWNLOAD 19..19");
  EXPECT_EQ(outline("20260831"), "DOWNLOAD 17..19 to 19, DOWNLOAD 19..19");
}

TEST(ArchiveMembers, AreLeftOutOnlyIfTheyCannotBeStatements) {
  EXPECT_TRUE(CannotBeStatement("slip", "%PDF-1.7"));
  EXPECT_TRUE(CannotBeStatement("a/Slip.JPG", "?"));
  EXPECT_TRUE(CannotBeStatement("README.txt", "Dear customer"));
  EXPECT_TRUE(CannotBeStatement("camt.xsd", R"(<xs:schema xmlns:xs="x"><xs:element name="BkToCstmrStmt"/>)"));
  EXPECT_FALSE(CannotBeStatement("statement.pdf", Fixture("mt940")));
  EXPECT_FALSE(CannotBeStatement("statement.txt", "Dear customer"));
  for (const char* name : {"SHA256SUMS", "a/MD5SUMS", "1.xml.ok"}) EXPECT_TRUE(CannotBeStatement(name, "")) << name;
  EXPECT_TRUE(CannotBeStatement("1.xml.asc", "-----BEGIN PGP SIGNATURE-----"));
  EXPECT_FALSE(CannotBeStatement("1.xml.asc", "-----BEGIN PGP MESSAGE-----"));
  EXPECT_FALSE(CannotBeStatement("readme.csv", "a,b"));
}

}  // namespace
}  // namespace reckon::statements
