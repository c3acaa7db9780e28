#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <random>
#include <set>

#include "domain/journal.h"
#include "domain/repair_strategies.h"
#include "domain/rules/passes.h"
#include "domain/rules/rule.h"

namespace reckon {
namespace {

constexpr ReconDate kDayOne(2026, 3, 1);

MatchRules RulesOf(std::vector<Rule> list, bool of_bank = true) {
  return {.passes = std::make_shared<RuleSet>(RuleSet{std::move(list)}), .payers_choose_references = of_bank};
}

Record ParseRecord(const std::string& line) {
  std::vector<std::string> cells = absl::StrSplit(line, '|');
  cells.resize(6);
  for (std::string& cell : cells) {
    absl::StripAsciiWhitespace(&cell);
    if (cell == "-") cell.clear();
  }
  std::map<std::string, std::string> more = {{"currency", "EUR"}, {"day", "1"}, {"kind", "PAYMENT"}};
  for (const auto word : absl::StrSplit(cells[5], ' ', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> setting = absl::StrSplit(word, '=');
    more[setting.first] = setting.second;
  }
  Record record;
  record.side = cells[0] == "ours" ? Side::kInternal : Side::kChannel;
  record.kind = FromName<Kind>(more["kind"]);
  record.merchant_ref = cells[1];
  record.channel_ref = more["channel_ref"];
  record.amount_minor = ParseDecimal(cells[2], 2).value();
  record.fee_minor = ParseDecimal(more["fee"], 2);
  record.currency = Currency::Of(more["currency"]);
  record.account = more["account"];
  record.party = cells[3];
  record.text = cells[4];
  record.date = kDayOne + (std::stoi(more["day"]) - 1);
  record.occurred_at = SpanOf(record.date, absl::UTCTimeZone()).begin;
  return record;
}

// Records are known by their number, from 1, which is their line.
struct Ledger {
  void Add(const std::string& line) {
    records.push_back(ParseRecord(line));
    records.back().line = records.size();
  }
  void Fill(RecordPool& pool) const {
    for (const Record& record : records) pool.Add(View(record));
  }

  std::vector<Record> records;
};

std::string NumbersOf(const RecordPool& pool, const auto& members) {
  std::set<uint32_t> numbers;
  for (const RecordPool::Index member : members) numbers.insert(pool[member].line);
  return absl::StrJoin(numbers, " ");
}

std::string Describe(const RuleVerdict& verdict) {
  if (!verdict.finding) return std::string(Name(verdict.outcome));
  const Finding& finding = *verdict.finding;
  return fmt::format("{}, at risk {}, surplus {}", Name(finding.type), FormatDecimal(finding.AmountAtRiskMinor(), 2),
                     FormatDecimal(SurplusOf(finding)[finding.lead().currency], 2));
}

std::set<std::string> ResultsOf(const Ledger& ledger, const MatchRules& rules) {
  RecordPool pool;
  ledger.Fill(pool);
  std::set<std::string> results;
  for (const RuleMatch& match : FindRuleMatches(pool, rules)) {
    results.insert(fmt::format("{} | {} | {}", NumbersOf(pool, match.members), match.rule,
                               Describe(JudgeRuleMatch(pool, match, rules))));
  }
  return results;
}

std::set<std::string> ResultsOf(const std::vector<std::string>& lines, const MatchRules& rules) {
  Ledger ledger;
  for (const std::string& line : lines) ledger.Add(line);
  return ResultsOf(ledger, rules);
}

struct Case {
  std::string title;
  Ledger ledger;
  bool of_bank = true;
  std::set<std::string> results;
  std::string suggested;
  std::string because;
};

std::vector<Case> ReadCases() {
  std::vector<Case> cases;
  std::ifstream file("tests/domain/rule_cases.txt");
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line[0] == '#') continue;
    if (line[0] != ' ') {
      cases.push_back({line});
    } else if (line.starts_with("  => ")) {
      cases.back().results.insert(line.substr(5));
    } else if (line.starts_with("  suggests ")) {
      cases.back().suggested = line.substr(11);
    } else if (line.starts_with("  because ")) {
      cases.back().because = "not matched, since " + line.substr(10);
    } else {
      cases.back().ledger.Add(line);
      cases.back().of_bank &= !line.starts_with("  bill");
    }
  }
  return cases;
}

TEST(RulePasses, EveryCaseHoldsInAnyOrder) {
  auto cases = ReadCases();
  ASSERT_GE(cases.size(), 40);
  std::mt19937 random(1);
  for (Case& test : cases) {
    SCOPED_TRACE(test.title);
    const MatchRules rules =
        RulesOf(test.of_bank ? DefaultRulesOfBank() : DefaultRulesOfPaymentChannel(35), test.of_bank);
    if (!test.suggested.empty()) {
      RecordPool pool;
      test.ledger.Fill(pool);
      const auto suggestions = SuggestFor(pool, 0, rules);
      EXPECT_EQ(suggestions.empty() ? "" : NumbersOf(pool, suggestions.front().others), test.suggested);
      const std::string reasons = suggestions.empty() ? "" : suggestions.front().reasons;
      EXPECT_TRUE(reasons.ends_with(test.because)) << reasons;
    }
    for (int round = 0; round < 3; ++round) {
      EXPECT_EQ(ResultsOf(test.ledger, rules), test.results);
      std::ranges::shuffle(test.ledger.records, random);
    }
  }
}

using Results = std::set<std::string>;

TEST(RulePasses, AToleranceLinksRecordsButLeavesTheirDifference) {
  const auto rules =
      RulesOf({{.name = "near", .party = PartyTest::kSame, .tolerance = 5'000, .tolerance_percent = 10'000}});
  EXPECT_EQ(ResultsOf({"bank|-|9.50|Acme", "ours|A1|10.00|Acme", "bank|-|990.00|Zenith", "ours|A2|1000.00|Zenith",
                       "bank|-|9.49|Orbit", "ours|A3|10.00|Orbit"},
                      rules),
            (Results{"1 2 | near | AMOUNT_MISMATCH, at risk 0.50, surplus -0.50",
                     "3 4 | near | AMOUNT_MISMATCH, at risk 10.00, surplus -10.00"}));
}

TEST(RulePasses, APartyMayPayAllThatItOwesOrPayInParts) {
  const auto rules = RulesOf({{.name = "all", .party = PartyTest::kSame, .one_to_many = true, .many_to_one = true}});
  EXPECT_EQ(ResultsOf({"bank|-|30.00|Acme", "ours|A1|10.00|Acme", "ours|A2|20.00|Acme", "bank|-|4.00|Zenith",
                       "bank|-|6.00|Zenith", "ours|A3|10.00|Zenith"},
                      rules),
            (Results{"1 2 3 | all | MATCHED", "4 5 6 | all | MATCHED"}));
}

TEST(RulePasses, OnAPaymentChannelOnlyASpellingOfTheReferenceMakesACleanMatch) {
  const auto rules = RulesOf(
      {{.name = "spelling", .reference = ReferenceTest::kNormalised}, {.name = "payer", .party = PartyTest::kSame}},
      false);
  EXPECT_EQ(ResultsOf({"bill|m-0017|5.00|-", "ours|M17|5.00|-", "bill|WEB20|7.00|Acme", "ours|M31|7.00|Acme",
                       "bill|for M44|9.00|-", "ours|M44|9.00|-"},
                      rules),
            (Results{"1 2 | spelling | MATCHED", "3 4 | payer | AMBIGUOUS_MATCH, at risk 7.00, surplus 0.00"}));
}

TEST(RulePasses, AccountsStayApartWhereTheyArePartOfTheKey) {
  MatchRules rules = RulesOf(DefaultRulesOfBank());
  rules.keys.by_account = true;
  EXPECT_EQ(ResultsOf({"bank|-|5.00|Acme|INV-41001|account=A", "ours|INV-41001|5.00|Acme|-|account=B"}, rules),
            Results{});
}

TEST(RulePasses, ARuleSetsAsideOnlyWhatFitsAllItsFilters) {
  const Rule rent = {.name = "rent",
                     .action = RuleAction::kSetAside,
                     .only = {.max_amount = 20'000'000, .party = TextPattern("^hausverwaltung")}};
  EXPECT_EQ(ResultsOf({"bank|-|1200.00|HAUSVERWALTUNG NORD", "bank|-|2000.01|Hausverwaltung Nord",
                       "bank|-|1200.00|Acme", "ours|A1|1200.00|Hausverwaltung Nord"},
                      RulesOf({rent})),
            Results{"1 | rent | NO_MATCH_NEEDED"});
}

TEST(RulePasses, TheEvidenceQuotesAFewWordsAsThePayerWroteThem) {
  Ledger ledger;
  ledger.Add("bank|-|5.00|Acme|Vielen Dank für Ihre Mühe, Nr. 10023 (Büro Süd) und bis bald");
  ledger.Add("ours|10023|5.00|Acme");
  RecordPool pool;
  ledger.Fill(pool);
  const MatchRules rules = RulesOf(DefaultRulesOfBank());
  EXPECT_EQ(FindRuleMatches(pool, rules).at(0).evidence,
            "the statement names 10023 in \"Mühe, Nr. 10023 (Büro Süd)\"; the party is Acme; both are of 5.00 EUR; "
            "on the same day");
}

Finding FindingOfInstalments(const std::string& rule_name, const std::string& first_amount, const std::string& text) {
  Ledger ledger;
  for (const std::string& line : {"bank|-|" + first_amount + "|Acme|INV-41001", "bank|-|20.00|Acme|" + text + "|day=3",
                                  std::string("ours|INV-41001|100.00|Acme")})
    ledger.Add(line);
  RecordPool pool;
  ledger.Fill(pool);
  const auto rules = RulesOf(
      {{.name = rule_name, .reference = ReferenceTest::kInText, .amount = AmountTest::kAny, .many_to_one = true}});
  return JudgeRuleMatch(pool, FindRuleMatches(pool, rules).at(0), rules).finding.value();
}

TEST(RulePasses, ADifferenceHoldsAllItsRecordsAndAllowsNoRepair) {
  const Finding finding = FindingOfInstalments("parts", "10.00", "INV-41001");
  EXPECT_EQ(finding.rule, "parts");
  EXPECT_EQ(finding.channel->amount_minor, 3000);
  EXPECT_EQ(finding.others.size(), 3);
  EXPECT_EQ(finding.explanation,
            "the statement names INV-41001 in \"INV-41001\"; the party is Acme; the statement has 30.00 EUR in 2 "
            "records, and we have "
            "100.00 EUR; 2 days apart");
  EXPECT_EQ(finding.fingerprint, FindingOfInstalments("renamed", "10.00", "invoice 41001").fingerprint);
  EXPECT_NE(finding.fingerprint, FindingOfInstalments("parts", "10.01", "INV-41001").fingerprint);

  Finding lost_order{.channel = ParseRecord("bill|M1|5.00|-")};
  EXPECT_EQ(AutomaticActionFor(lost_order), RepairAction::kRecordPayment);
  lost_order.rule = "other reference";
  EXPECT_EQ(AutomaticActionFor(lost_order), std::nullopt);
  EXPECT_TRUE(Suits(RepairAction::kRefund, lost_order));
  lost_order.internal = ParseRecord("ours|M2|5.00|-");
  lost_order.internal->status = Status::kFailed;
  EXPECT_FALSE(Suits(RepairAction::kRefund, lost_order));
}

// Few numbers, parties and prices, so that rivals abound.
Ledger RandomLedger(std::mt19937& random, int first_day, int days) {
  constexpr auto kParties =
      Names("Acme GmbH", "ACME", "Zenith AG", "Anna Lindqvist", "Lindqvist, A.", "-", "Orbit Ltd");
  const auto below = [&](size_t limit) { return random() % limit; };
  const auto number = [&] { return 41000 + below(40); };
  Ledger ledger;
  for (int i = 0; i < 80; ++i) {
    const std::array<std::string, 5> texts = {fmt::format("INV-{}", number()),
                                              fmt::format("{}, {}", number(), number()),
                                              fmt::format("invoice {}/{:02}", number(), below(40)), "thanks", "-"};
    const bool ours = below(2) == 0;
    ledger.Add(fmt::format("{}|{}|{}.00|{}|{}|day={} channel_ref={}", ours ? "ours" : "bank",
                           ours ? fmt::format("INV-{}", number()) : "-", 10 * (1 + below(4)),
                           kParties[below(kParties.size())], ours ? "-" : texts[below(texts.size())],
                           first_day + below(days), ours && below(8) > 0 ? "" : fmt::format("B{}", below(200))));
  }
  return ledger;
}

// Everything that a caller can see, in the order in which it comes.
std::vector<std::string> TraceOf(const Ledger& ledger, const MatchRules& rules) {
  RecordPool pool;
  ledger.Fill(pool);
  std::vector<std::string> trace;
  std::vector<bool> matched(pool.size());
  for (const RuleMatch& match : FindRuleMatches(pool, rules)) {
    std::vector<ReconDate> days;
    for (const RecordPool::Index member : match.members) {
      EXPECT_FALSE(matched[member]) << "a record is in two matches";
      matched[member] = true;
      days.push_back(pool[member].date);
      trace.push_back(std::to_string(pool[member].line));
    }
    EXPECT_LE(std::ranges::max(days) - std::ranges::min(days), ReachOf(rules).days);
    const auto finding = JudgeRuleMatch(pool, match, rules).finding;
    trace.push_back(fmt::format("{} {} {}", match.rule, match.evidence, finding ? finding->fingerprint : 0));
  }
  ForEachSuggestion(pool, matched, rules, 5, [&](RecordPool::Index record, const Suggestion& suggestion) {
    for (const RecordPool::Index other : suggestion.others) EXPECT_FALSE(matched[other]);
    trace.push_back(
        fmt::format("{}? {} {}", pool[record].line, NumbersOf(pool, suggestion.others), suggestion.reasons));
  });
  return trace;
}

TEST(RulePasses, TheOrderOfThePoolPlaysNoPartAndNoRecordIsMatchedTwice) {
  std::vector<Rule> loose_rules = {{.name = "party",
                                    .party = PartyTest::kSame,
                                    .tolerance = 100'000,
                                    .days = 3,
                                    .one_to_many = true,
                                    .many_to_one = true},
                                   {.name = "other",
                                    .reference = ReferenceTest::kOther,
                                    .amount = AmountTest::kAny,
                                    .one_to_many = true,
                                    .many_to_one = true},
                                   {.name = "text",
                                    .reference = ReferenceTest::kInText,
                                    .party = PartyTest::kAny,
                                    .tolerance = 100'000,
                                    .days = 20,
                                    .one_to_many = true,
                                    .many_to_one = true}};
  size_t matches = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::ranges::shuffle(loose_rules, random);
    const MatchRules rules = RulesOf(seed % 2 == 0 ? DefaultRulesOfBank() : loose_rules);
    Ledger ledger = RandomLedger(random, 1, 150);
    const auto first = TraceOf(ledger, rules);
    std::ranges::shuffle(ledger.records, random);
    EXPECT_EQ(TraceOf(ledger, rules), first);
    matches += ResultsOf(ledger, rules).size();
  }
  EXPECT_GT(matches, 500);
}

TEST(RulePasses, RecordsBeyondTheWindowChangeNothing) {
  const MatchRules rules = RulesOf(DefaultRulesOfBank());
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Ledger both = RandomLedger(random, 1, 30);
    Ledger later = RandomLedger(random, 31 + ReachOf(rules).days, 30);
    for (Record& record : later.records) record.line += both.records.size();
    Results apart = ResultsOf(both, rules);
    apart.merge(ResultsOf(later, rules));
    both.records.insert(both.records.end(), later.records.begin(), later.records.end());
    EXPECT_EQ(ResultsOf(both, rules), apart);
  }
}

}  // namespace
}  // namespace reckon
