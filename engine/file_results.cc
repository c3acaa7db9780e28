#include "engine/file_results.h"

#include <algorithm>
#include <tuple>

#include "domain/rules/rule.h"

namespace reckon::engine {
namespace {

// For each record of the statement. More would make the list long, and seldom help.
constexpr size_t kMostSuggestions = 3;
// More take more memory than their finding.
constexpr size_t kMostKeptMembers = 500;

std::vector<const RecordView*> PointersTo(const std::vector<RecordView>& records) {
  std::vector<const RecordView*> pointers;
  pointers.reserve(records.size());
  for (const RecordView& record : records) pointers.push_back(&record);
  return pointers;
}

// Its finding and its deciding records, which are all that is shown of a large group.
Group OutlineOf(const Group& group) {
  Group outline{.verdict = group.verdict, .finding = std::make_shared<const Finding>(FindingOf(group))};
  for (const RecordView* deciding : {group.verdict.channel, group.verdict.internal}) {
    if (deciding != nullptr) outline.members.push_back(deciding);
  }
  return outline;
}

}  // namespace

// Nothing more will come, but a payments-only bill still says nothing about refunds.
Outcome FileResults::FinalOutcomeOf(const Verdict& verdict) const {
  if (verdict.outcome != Outcome::kSuspended) return verdict.outcome;
  const RecordView& lead = verdict.lead();
  const bool is_due = lead.side == Side::kChannel || covered_[static_cast<size_t>(lead.kind)];
  return is_due ? Outcome::kDifference : Outcome::kSuspended;
}

void FileResults::ShowSettled(Members members, const Verdict& verdict) const {
  if (!show_) return;
  const Outcome outcome = FinalOutcomeOf(verdict);
  show_({.outcome = outcome,
         .type = outcome == Outcome::kDifference ? std::optional(verdict.type) : std::nullopt,
         .rule = members.size() > 1 ? kKeyRuleName : "",
         .members = members});
}

void FileResults::Add(const Group& group) {
  if (const RecordView* loose = group.LooseRecord()) {
    const Index index = loose_.Add(*loose);
    if (group.members.size() > 1) kept_of_loose_.emplace_back(index, Keep(group));
  } else if (group.left_over && FinalOutcomeOf(group.verdict) == Outcome::kDifference) {
    ShowSettled(group.members, group.verdict);
    std::vector<RecordView> records;
    const uint32_t number = group.members.size() > kMostKeptMembers ? Keep(OutlineOf(group)) : Keep(group);
    const Verdict kept = Restore(Source::kKeptGroup, number, records).verdict;
    List(Source::kKeptGroup, number, kept.type, kept.channel, kept.internal);
  } else {
    ShowSettled(group.members, group.verdict);
  }
}

uint32_t FileResults::Keep(const Group& group) {
  KeptGroup& kept = kept_.emplace_back(KeptGroup{.verdict = group.verdict, .finding = group.finding});
  kept.verdict.channel = kept.verdict.internal = nullptr;
  kept.first = members_.size();
  for (const RecordView* member : group.members) {
    if (member == group.verdict.channel) kept.channel = kept.count;
    if (member == group.verdict.internal) kept.internal = kept.count;
    members_.Add(*member);
    ++kept.count;
  }
  return static_cast<uint32_t>(kept_.size() - 1);
}

std::optional<uint32_t> FileResults::KeptGroupOf(Index loose) const {
  const auto found = std::ranges::lower_bound(kept_of_loose_, std::pair(loose, uint32_t{0}));
  return found != kept_of_loose_.end() && found->first == loose ? std::optional(found->second) : std::nullopt;
}

Group FileResults::Restore(Source source, uint32_t number, std::vector<RecordView>& records) const {
  Group group;
  records.clear();
  if (source == Source::kLooseRecord) {
    group.members = {&records.emplace_back(loose_[number])};
    group.verdict = Judge(group.members, rules_);
    return group;
  }
  const KeptGroup& kept = kept_[number];
  records.reserve(kept.count);
  for (Index i = 0; i < kept.count; ++i) records.push_back(members_[kept.first + i]);
  group.members = PointersTo(records);
  group.verdict = kept.verdict;
  group.finding = kept.finding;
  if (kept.channel) group.verdict.channel = group.members[*kept.channel];
  if (kept.internal) group.verdict.internal = group.members[*kept.internal];
  return group;
}

void FileResults::Conclude(Source source, uint32_t number) {
  std::vector<RecordView> records;
  const Group group = Restore(source, number, records);
  ShowSettled(group.members, group.verdict);
  if (FinalOutcomeOf(group.verdict) == Outcome::kDifference)
    List(source, number, group.verdict.type, group.verdict.channel, group.verdict.internal);
}

void FileResults::Conclude(RuleMatch match) {
  const RuleVerdict verdict = JudgeRuleMatch(loose_, match, rules_);
  const auto type = verdict.finding ? std::optional(verdict.finding->type) : std::nullopt;
  Show({verdict.outcome, type, match.rule, match.evidence}, match.members, true);
  if (!type) return;
  const RecordView theirs = loose_[match.members.front()];
  const RecordView ours = loose_[match.members.back()];
  List(Source::kRuleMatch, static_cast<uint32_t>(differing_matches_.size()), *type, &theirs, &ours);
  match.evidence.shrink_to_fit();
  differing_matches_.push_back(std::move(match));
}

void FileResults::List(Source source, uint32_t number, DiffType type, const RecordView* theirs,
                       const RecordView* ours) {
  const auto either = [&](std::string_view RecordView::* text) {
    if (theirs != nullptr && !(theirs->*text).empty()) return theirs->*text;
    return ours != nullptr ? ours->*text : std::string_view();
  };
  Listed listed = {{}, either(&RecordView::merchant_ref), either(&RecordView::channel_ref), number, source, type};
  const std::string_view first = listed.merchant_ref.empty() ? listed.channel_ref : listed.merchant_ref;
  // A leading zero puts those without a merchant_ref first.
  const size_t at = listed.merchant_ref.empty() ? 1 : 0;
  std::ranges::copy(first.substr(0, listed.start.size() - at), listed.start.begin() + at);
  listed_.push_back(listed);
}

void FileResults::Show(ShownGroup shown, std::span<const Index> loose, bool with_unpaid) const {
  if (!show_) return;
  std::vector<RecordView> records;
  for (const Index index : loose) {
    const auto kept = with_unpaid ? KeptGroupOf(index) : std::nullopt;
    if (!kept) records.push_back(loose_[index]);
    for (Index i = 0; kept && i < kept_[*kept].count; ++i) records.push_back(members_[kept_[*kept].first + i]);
  }
  const auto members = PointersTo(records);
  shown.members = members;
  show_(shown);
}

void FileResults::ApplyRules() {
  std::vector<bool> matched(loose_.size());
  ForEachRuleMatch(loose_, rules_, [&](RuleMatch match) {
    for (const Index member : match.members) matched[member] = true;
    Conclude(std::move(match));
  });
  if (show_) {
    ForEachSuggestion(loose_, matched, rules_, kMostSuggestions, [this](Index record, const Suggestion& suggestion) {
      std::vector<Index> members = {record};
      members.insert(members.end(), suggestion.others.begin(), suggestion.others.end());
      Show({.rule = suggestion.rule, .evidence = suggestion.reasons}, members, false);
    });
  }
  for (Index index = 0; index < loose_.size(); ++index) {
    if (matched[index]) continue;
    const auto kept = KeptGroupOf(index);
    Conclude(kept ? Source::kKeptGroup : Source::kLooseRecord, kept.value_or(index));
  }
  std::ranges::sort(listed_, {}, [](const Listed& l) {
    return std::tuple(RiskOf(l.type), l.type, l.start, l.merchant_ref, l.channel_ref, l.source, l.number);
  });
}

void FileResults::ForEachFinding(const std::function<void(Finding)>& visit) const {
  std::vector<RecordView> records;
  for (const Listed& listed : listed_) {
    Finding finding = listed.source == Source::kRuleMatch
                          ? JudgeRuleMatch(loose_, differing_matches_[listed.number], rules_).finding.value()
                          : FindingOf(Restore(listed.source, listed.number, records));
    finding.date = DateOf(finding.lead().occurred_at, rules_.zone);
    visit(std::move(finding));
  }
}

}  // namespace reckon::engine
