#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "adapters/transfer/matching_files.h"
#include "tests/transfer/support.h"

namespace reckon {
namespace {

constexpr ReconDate kDay{2026, 8, 18};

NamePattern PatternOf(const std::string& name) {
  return NamePattern::Of({.url = "file:///bills/" + name}, kDay).value();
}

// The names that count, with spaces between them.
std::string Chosen(const std::string& name, const std::vector<std::string>& folder) {
  const NamePattern pattern = PatternOf(name);
  std::vector<MatchedName> matches;
  for (const std::string& file : folder) {
    if (const auto matched = pattern.Match(file)) matches.push_back(*matched);
  }
  return absl::StrJoin(LatestRevisions(matches), " ", [](std::string* out, const auto& file) { *out += file.name; });
}

TEST(NamePattern, AStarStandsForAnyTextOrNone) {
  EXPECT_EQ(Chosen("b{date:%m%d}*.csv", {"b0818_1.csv", "b0818.csv", "b0819.csv", "ab0818.csv", "b0818.CSV"}),
            "b0818.csv b0818_1.csv");
  EXPECT_EQ(Chosen("ab*ba", {"aba", "abba"}), "abba");
  EXPECT_EQ(Chosen("*-*-x", {"a-x", "a-b-x", "a-b-c-x"}), "a-b-c-x a-b-x");
  EXPECT_EQ(Chosen("%2A [a]?*", {"* [a]?1", "x [a]?1", "* ab1"}), "* [a]?1");
}

TEST(NamePattern, ChecksumsUnfinishedFilesAndPathsAreNoStatements) {
  EXPECT_EQ(Chosen("*", {"a.csv", "a.csv.md5", "a.csv.SHA256", "a.csv.sig", "b.part", "b.tmp", "b.filepart", ".b.csv",
                         "~$a.xlsx", ".", "..", "", "../a.csv", "sub/a.csv"}),
            "a.csv");
  EXPECT_EQ(Chosen(".*.tmp", {".a.tmp"}), ".a.tmp");
}

TEST(NamePattern, TheHighestNumberReplacesOnlyFilesWhoseNamesAreOtherwiseTheSame) {
  EXPECT_EQ(Chosen("b{revision}.csv", {"b_v9.csv", "b_v10.csv", "b.csv", "b_v002.csv"}), "b_v10.csv");
  EXPECT_EQ(Chosen("b_{revision}", {"b_2026-08-19T23-00", "b_2026-08-20T01-00"}), "b_2026-08-20T01-00");
  EXPECT_EQ(Chosen("b_{revision}", {"b_final", "b_corrected"}), "b_corrected b_final");
  EXPECT_EQ(Chosen("b_{revision}", {"b_final", "b_v1", "b_v2"}), "b_final b_v2");
  EXPECT_EQ(Chosen("{part}_{revision}", {"a_1", "a_2", "b_1"}), "a_2 b_1");
  EXPECT_EQ(Chosen("*_{revision}", {"a_1", "b_2"}), "a_1 b_2");
}

TEST(NamePattern, ANameThatFitsInTwoWaysIsRefused) {
  const std::vector<std::string> folder = {"shop_1_0900", "shop_2_0800"};
  EXPECT_TRUE(Is(Outcome([&] { Chosen("{part}_{revision}", folder); }), "refused", "shop_1_0900 fits"));
  EXPECT_EQ(Chosen("{part}_{part}_{revision}", folder), "shop_1_0900 shop_2_0800");
}

TEST(NamePattern, WildcardsBelongInTheFileNameOfASourceThatCanList) {
  const auto outcome = [](const char* url) { return Outcome([&] { SourceSettings{.url = url}.Validate(); }); };
  EXPECT_TRUE(Is(outcome("file:///bills/*/a.csv"), "usage", "only in the source's file name"));
  EXPECT_TRUE(Is(outcome("ftp://bank.invalid/{part}/a.csv"), "usage", "only in the source's file name"));
  EXPECT_TRUE(Is(outcome("ftp://{part}.invalid/a.csv"), "usage", "only in the source's file name"));
  EXPECT_TRUE(Is(outcome("https://bank.invalid/a*.csv"), "usage", "over HTTP"));
  EXPECT_TRUE(Is(outcome("https://bank.invalid/a?n={revision}"), "usage", "over HTTP"));
  EXPECT_TRUE(Is(outcome("file:///bills/*{part}"), "usage", "no text between"));
  EXPECT_EQ(outcome("https://me:s3cret*@bank.invalid/a%2A.csv?fields=*"), "ok");
}

using Matches = SourceTest;

TEST_F(Matches, AreFoundOnDisk) { ExpectFindsMatches(); }

TEST_F(Matches, AnAscFileIsASignatureOnlyBesideWhatItSigns) {
  settings_.url += "*";
  Publish("encrypted", ".asc");
  EXPECT_TRUE(ProbeOutcome().ends_with(".csv.asc"));
  Publish("plain");
  EXPECT_EQ(ProbeOutcome(), "ready: file://" + (bills_ / kName).string());
}

TEST_F(Matches, TooManyOrOneWithALineBreakAreRefused) {
  settings_.url += "*";
  Publish("x", "\r\nDELE a");
  EXPECT_TRUE(Is(ProbeOutcome(), "refused", R"(.csv\r\nDELE a)"));
  settings_.url += "_*";
  for (int number = 0; number <= 200; ++number) Publish("x", fmt::format("_{}", number));
  EXPECT_TRUE(Is(ProbeOutcome(), "refused", "more than 200 files"));
}

}  // namespace
}  // namespace reckon
