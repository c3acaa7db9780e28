#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "domain/causes/finder.h"
#include "domain/causes/stretches.h"
#include "domain/lists.h"
#include "domain/rounding.h"

namespace reckon::causes {
namespace {

constexpr ReconDate kDay(2026, 3, 2);
const MatchRules kRules{.zone = absl::FixedTimeZone(8 * 3600), .start_date = kDay - 1};

using Settings = std::map<std::string, std::string>;

Settings SettingsIn(const std::string& column) {
  Settings settings = {{"amount", "x"},       {"ref", "M#"},       {"cref", "C#"},
                       {"status", "SUCCESS"}, {"currency", "CNY"}, {"times", "1"}};
  const std::vector<std::string> words = absl::StrSplit(column, ' ', absl::SkipEmpty());
  for (const std::string& word : words) {
    const std::pair<std::string, std::string> setting = absl::StrSplit(word, '=');
    settings[setting.first] = setting.second;
  }
  return settings;
}

int64_t Minor(const std::string& text) { return ParseDecimal(text, 2).value(); }

// The records that a case's lines describe, and what matching makes of them.
class MadeUpDay : public Evidence {
 public:
  void AddPayments(const std::string& line) {
    const std::vector<std::string> columns = absl::StrSplit(line, '|');
    Settings theirs = SettingsIn(columns.at(1));
    Settings ours = SettingsIn(columns.at(2));
    const int count = std::stoi(columns[0]);
    for (int i = 0; i < count; ++i) {
      const Payment payment{++last_number_, Between(100, 200'000), TimeOf(theirs["at"] + ours["at"], i, count)};
      const int64_t fee = theirs.contains("-") ? 0 : AddRecord(Side::kChannel, theirs, payment, 0);
      if (!ours.contains("-")) AddRecord(Side::kInternal, ours, payment, fee);
    }
  }

  void Judge() {
    Completeness complete;
    for (ReconDate day = kDay - 1; day <= kDay + 1; ++day) {
      complete.statements[day] = kAllKinds;
      complete.feed.Add(SpanOf(day, kRules.zone));
    }
    const auto views = Pluck(records_, View);
    for (const Group& group : JudgeGroups(views, kRules, complete)) {
      const Verdict& verdict = group.verdict;
      if (verdict.channel != nullptr && verdict.internal != nullptr)
        delays_.push_back(verdict.internal->occurred_at - verdict.channel->occurred_at);
      if (ShowsDifference(group)) open.emplace(open.size() + 1, FindingOf(group));
    }
  }

  void ForEachOpenDifference(const std::function<void(int64_t, const Finding&)>& visit) override {
    for (const auto& [id, finding] : open) visit(id, finding);
  }
  Finding FindingWithId(int64_t id) override { return open.at(id); }
  std::vector<Instant> TimesOf(Side side, ReconDate date) override {
    std::vector<Instant> times;
    for (const Record& record : records_) {
      if (record.side == side && record.date == date && record.settled()) times.push_back(record.occurred_at);
    }
    return times;
  }
  std::vector<Duration> DelaysOf(ReconDate) override { return delays_; }

  std::map<int64_t, Finding> open;

 private:
  struct Payment {
    int number;
    int64_t amount_minor;
    Instant time;
  };

  int64_t Between(int64_t least, int64_t most) { return least + static_cast<int64_t>(random_() % (most - least + 1)); }

  Instant TimeOf(const std::string& stretch, int i, int count) {
    const Instant midnight = SpanOf(kDay, kRules.zone).begin;
    if (stretch.empty()) return midnight + std::chrono::seconds(Between(0, 86'399));
    const auto clock = [&](size_t at) {
      return Duration(std::chrono::minutes(std::stoi(stretch.substr(at)) * 60 + std::stoi(stretch.substr(at + 3))));
    };
    return midnight + clock(0) + (clock(7) - clock(0)) * i / std::max(count - 1, 1);
  }

  int64_t AmountOf(const std::string& text, int64_t x, int64_t billed_fee) {
    if (text == "any") return Between(200'001, 300'000);
    if (text == "x") return x;
    if (text[0] != 'x') return Minor(text);
    const int64_t operand = text.ends_with("fee") ? billed_fee : Minor(text.substr(2));
    if (text[1] == '*') return Scale(x, operand, 100);
    return text[1] == '+' ? x + operand : x - operand;
  }

  std::optional<int64_t> FeeOf(const std::string& text, int64_t amount_minor) {
    if (text.empty()) return std::nullopt;
    if (text == "any") return Between(10'000, 90'000);
    if (text.find('%') == std::string::npos) return Minor(text);
    const std::pair<std::string, std::string> parts = absl::StrSplit(text, '%');
    const auto& [percent, rest] = parts;
    const std::pair<std::string, std::string> after_percent = absl::StrSplit(rest, '+');
    const auto& [way, fixed] = after_percent;
    const Rounding rounding = way.empty() ? Rounding::kHalfUp : FromName<Rounding>(way.substr(1));
    return PercentOf(amount_minor, ParseDecimal(percent, kSettingExponent).value(), rounding) +
           (fixed.empty() ? 0 : Minor(fixed));
  }

  // Returns its fee.
  int64_t AddRecord(Side side, Settings& settings, const Payment& payment, int64_t billed_fee) {
    const auto reference = [&](const std::string& name) {
      return absl::StrReplaceAll(settings[name] == "-" ? "" : settings[name], {{"#", std::to_string(payment.number)}});
    };
    Record record;
    record.side = side;
    record.merchant_ref = reference("ref");
    record.channel_ref = reference("cref");
    record.status = FromName<Status>(settings["status"]);
    record.currency = Currency::Of(settings["currency"]);
    record.amount_minor = AmountOf(settings["amount"], payment.amount_minor, billed_fee);
    record.fee_minor = FeeOf(settings["fee"], record.amount_minor);
    record.method = settings["method"];
    record.account = settings["account"];
    record.party = settings["party"];
    const std::string& later = settings["later"];
    record.occurred_at = payment.time + (later.starts_with('-') ? -ParseDuration(later.substr(1)).value()
                                                                : ParseDuration(later).value_or(Duration()));
    record.date = DateOf(record.occurred_at, kRules.zone);
    records_.insert(records_.end(), std::stoul(settings["times"]), record);
    return record.fee_minor.value_or(0);
  }

  std::mt19937_64 random_{7};
  int last_number_ = 1000;
  std::vector<Record> records_;
  std::vector<Duration> delays_;
};

struct Case {
  std::string title;
  std::vector<std::string> payments;
  std::vector<std::string> expected;

  MadeUpDay Judged() const {
    MadeUpDay day;
    for (const std::string& line : payments) day.AddPayments(line);
    day.Judge();
    return day;
  }
};

std::vector<Case> ReadCases() {
  std::vector<Case> cases;
  std::ifstream file("tests/domain/cause_cases.txt");
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line[0] == '#') continue;
    if (line[0] != ' ') {
      cases.push_back({line});
    } else if (line.starts_with("  => ")) {
      cases.back().expected.push_back(line.substr(5));
    } else {
      cases.back().payments.push_back(line);
    }
  }
  return cases;
}

TEST(Causes, EachCaseComesOutAsWrittenAndAccountsForEveryDifferenceOnce) {
  const auto cases = ReadCases();
  ASSERT_GT(cases.size(), 20);
  for (const Case& one : cases) {
    SCOPED_TRACE(one.title);
    MadeUpDay day = one.Judged();
    const auto found = FindCauses(day, kRules.zone);
    EXPECT_EQ(Pluck(found, [](const Cause& c) { return std::to_string(c.diff_ids.size()) + ": " + c.Sentence(); }),
              one.expected);
    for (const Cause& cause : found) {
      OpenMoney money;
      for (const int64_t id : cause.diff_ids) money += OpenMoney::Of(day.open.at(id));
      EXPECT_EQ(cause.at_risk_minor, money.at_risk_minor);
      for (const int64_t id : cause.diff_ids) day.open.erase(id);
    }
    EXPECT_TRUE(day.open.empty());
  }
}

TEST(Causes, AnIdStaysWhileDifferencesAreDecided) {
  for (const Case& one : ReadCases()) {
    SCOPED_TRACE(one.title);
    MadeUpDay day = one.Judged();
    const Cause largest = FindCauses(day, kRules.zone).front();
    if (largest.diff_ids.size() < 10) continue;
    day.open.erase(largest.diff_ids.front());
    day.open.erase(largest.diff_ids.back());
    EXPECT_EQ(std::ranges::count(FindCauses(day, kRules.zone), largest.key, &Cause::key), 1);
    EXPECT_EQ(ParseKey(FormatKey(largest.key)), largest.key);
  }
}

TEST(Causes, AGapKeepsItsIdWhileRecordsArrive) {
  const auto gap_of = [](std::vector<std::string> payments) {
    payments.insert(payments.end(), {"500 | at=00:00..14:01 | ok", "500 | at=14:38..20:00 | ok"});
    MadeUpDay day = Case{.payments = payments}.Judged();
    return FindCauses(day, kRules.zone).front();
  };
  const Cause before = gap_of({"1 | at=14:02..14:02 | -", "1 | at=14:20..14:20 | -", "40 | at=14:03..14:37 | -"});
  const Cause after = gap_of({"1 | at=14:02..14:02 | ok", "1 | at=14:20..14:20 | ok", "40 | at=14:03..14:37 | -"});
  EXPECT_EQ(after.Sentence(), "few paid records of yours (1) from 14:03 to 14:37 on 2026-03-02");
  EXPECT_EQ(after.key, before.key);
}

TEST(Causes, RecordsThatAreLostAtRandomMakeNoOutage) {
  std::mt19937_64 random(7);
  for (const unsigned percent_lost : {1, 5, 20, 40, 50, 60, 70, 90}) {
    for (const int records : {30, 300, 3000}) {
      for (int day = 0; day < 20; ++day) {
        std::vector<Instant> lost;
        std::vector<Instant> present;
        for (int i = 0; i < records; ++i)
          (random() % 100 < percent_lost ? lost : present).push_back(FromUnixMillis(86'400'000LL * i / records));
        for (const Gap& gap : FindOutages(lost, present))
          EXPECT_EQ(gap.present, 0) << percent_lost << "% of " << records;
      }
    }
  }
}

}  // namespace
}  // namespace reckon::causes
