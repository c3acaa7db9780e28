#include "console/words.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <regex>

#include "console/pages.h"

namespace reckon::console {
namespace {

using nlohmann::json;

json Catalog() {
  json all = json::object();
  for (const std::string_view file : SentenceFiles()) all.update(json::parse(file));
  return all;
}

json WordsOf(const std::string& text) { return json::parse(ShowWords(text).text()); }

// As the page words it, but with a term left as it is.
std::string InChinese(const json& words) {
  static const json catalog = Catalog();
  if (words.is_string()) return words;
  if (words["code"].is_null() || words["code"] == "term" || words["code"] == "money") return words["text"];
  std::string text = catalog.at(words["code"].get<std::string>())[1];
  for (const auto& [name, value] : words["values"].items()) {
    if (const size_t at = text.find('{' + name + '}'); at != std::string::npos) text.replace(at, 3, InChinese(value));
  }
  return text;
}

TEST(Words, EverySentenceIsReadBackAsItself) {
  const json catalog = Catalog();
  ASSERT_GT(catalog.size(), 500);
  for (const auto& [code, texts] : catalog.items()) {
    std::string text = std::regex_replace(texts[0].get<std::string>(), std::regex(R"(\{sentence\})"), "a rebuild");
    text = std::regex_replace(text, std::regex(R"(\{money\})"), "1.00 EUR");
    text = std::regex_replace(text, std::regex(R"(\{(|word|term|cause)\})"), "X7");
    EXPECT_EQ(WordsOf(text)["code"], code) << text;
  }
}

TEST(Words, NoWordingHasAFlagOrAState) {
  const std::regex internal(R"((^|\s)--[a-z]|WAIT_MANUAL|AUTO_REPAIR|BILL_DOWN|_ONLY|_MISMATCH|version \{)");
  const json catalog = Catalog();
  for (const auto& [code, texts] : catalog.items()) {
    const std::string english = texts.size() > 2 ? texts[2] : texts[0];
    EXPECT_FALSE(std::regex_search(english + ' ' + texts[1].get<std::string>(), internal)) << code;
  }
}

TEST(Words, SentencesWithinSentencesAreWorded) {
  EXPECT_EQ(InChinese(WordsOf("a b.csv: line 3: Gross Debit (GC) \"1,5\" is not an amount")),
            "a b.csv：第 3 行：Gross Debit (GC) \"1,5\" 不是金额");
  EXPECT_EQ(InChinese(WordsOf("b.csv: line 9: the footer's fee cannot be checked, since the workbook is empty")),
            "b.csv：第 9 行：无法核对尾行的手续费，因为工作簿为空");
  EXPECT_EQ(InChinese(WordsOf("the records no longer differ after the re-issued statement 20260818W002")),
            "账单 20260818W002 重新出具之后，两方记录不再有差异");
  EXPECT_EQ(InChinese(WordsOf("the statement names INV-1 in \"for inv 1; thanks\"; the party is Ada, Bo & Co;"
                              " both are of 5.00 EUR; 2 days apart")),
            "账单在“for inv 1; thanks”中提到 INV-1；对方是 Ada, Bo & Co；两者金额均为 5.00 EUR；相隔 2 天");
}

TEST(Words, ListsAndTypedTextKeepTheirPunctuation) {
  EXPECT_EQ(InChinese(WordsOf("P0 differences are open: ids 1, 2, 4 and 8 more")),
            "仍有未结的 P0 差异：编号 1, 2, 4 及另外 8 项");
  EXPECT_EQ(InChinese(WordsOf("2 open differences of 1.00 CNY and 2.00 HKD and 3 JPY")),
            "2 条未结差异，共 1.00 CNY、2.00 HKD、3 JPY");
  EXPECT_THAT(InChinese(WordsOf("bob has paused the schedule of wechat meanwhile: A: incident")),
              testing::EndsWith("A: incident"));
}

TEST(Words, AStateIsMarkedAsATerm) {
  const json state = WordsOf("it became AMOUNT_MISMATCH after a rebuild")["values"]["1"];
  EXPECT_EQ(state["code"], "term");
  EXPECT_EQ(state["text"], "AMOUNT_MISMATCH");
}

TEST(Words, OtherTextStaysAsItIs) {
  for (const std::string text : {"", "Connection reset by peer", "paid in cash; ask Li", "{1} {}"})
    EXPECT_EQ(WordsOf(text), json({{"text", text}, {"code", nullptr}, {"values", json::object()}}));
  EXPECT_TRUE(json::parse(ShowTyped("a rebuild").text())["code"].is_null());
}

TEST(Words, TextThatFitsInVeryManyWaysLosesNothing) {
  std::string text;
  for (int i = 0; i < 1000; ++i) text += "a rebuild; Q: ";
  const std::string worded = InChinese(WordsOf(text + "a rebuild"));
  EXPECT_EQ(std::ranges::count(worded, 'Q'), 1000);
}

}  // namespace
}  // namespace reckon::console
