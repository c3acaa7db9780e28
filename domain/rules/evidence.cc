#include "domain/rules/evidence.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

namespace reckon::rules {
namespace {

std::string ListOfReferences(const PlaceList& ours, const LooseRecords& loose) {
  constexpr size_t kMostListed = 4;
  std::vector<std::string> references;
  for (const Place place : ours) references.emplace_back(KeyOf(loose[place], loose.rules().keys).reference);
  std::ranges::sort(references);
  references.resize(std::min(references.size(), kMostListed));
  const std::string list = absl::StrJoin(references, ", ");
  return ours.size() > kMostListed ? absl::StrCat(list, " and ", ours.size() - kMostListed, " more") : list;
}

std::string OfReference(const Link& link, const Rule& rule, const LooseRecords& loose, Written& written,
                        const RecordView& ours) {
  const KeyRules& keys = loose.rules().keys;
  switch (rule.reference) {
    case ReferenceTest::kNone: return "no reference links them";
    case ReferenceTest::kOther:
      return absl::StrCat("both have the ", keys.match_on == MatchOn::kMerchantRef ? "channel_ref " : "merchant_ref ",
                          std::string(OtherReference(ours, keys)));
    case ReferenceTest::kNormalised: return "the reference is a spelling of " + ListOfReferences(link.ours, loose);
    case ReferenceTest::kInText: return "the statement names " + ListOfReferences(link.ours, loose);
    case ReferenceTest::kMistyped: break;
  }
  for (const std::string_view reference : ReferencesOf(ours, keys)) {
    if (const auto slip = Reference(reference).MistypedIn(written.remittance()))
      return absl::StrCat("\"", std::string(*slip), "\" is one slip away from ", std::string(reference));
  }
  return "the reference is mistyped";
}

std::string OfParty(Written& written, const RecordView& ours) {
  const std::string theirs(written.record().party);
  switch (written.LikenessTo(ours.party)) {
    case Likeness::kSame: return absl::StrCat("; the party is ", std::string(ours.party));
    case Likeness::kAlike: return absl::StrCat("; ", theirs, " may be, or pay for, ", std::string(ours.party));
    case Likeness::kDifferent: return absl::StrCat("; the party is ", theirs, ", not ", std::string(ours.party));
    case Likeness::kUnknown: break;
  }
  return {};
}

std::string OfAmounts(const Link& link, const LooseRecords& loose) {
  const auto sum = [&](const PlaceList& places) {
    const std::string money = FormatMoney(loose.SumOf(places), loose.CurrencyOf(places.front()));
    return places.size() == 1 ? money : absl::StrCat(money, " in ", places.size(), " records");
  };
  if (link.theirs.size() + link.ours.size() == 2 && loose.SumOf(link.theirs) == loose.SumOf(link.ours))
    return "; both are of " + sum(link.ours);
  return absl::StrCat("; the statement has ", sum(link.theirs), ", and we have ", sum(link.ours));
}

}  // namespace

std::string EvidenceFor(const Link& link, const Rule& rule, const LooseRecords& loose) {
  Written written(loose[link.theirs.front()], loose.rules().keys);
  const RecordView ours = loose[link.ours.front()];
  const int days = DaysSpannedBy(link, loose);
  const std::string when =
      days == 0 ? "; on the same day" : absl::StrCat("; ", days, days == 1 ? " day" : " days", " apart");
  return absl::StrCat(OfReference(link, rule, loose, written, ours), OfParty(written, ours), OfAmounts(link, loose),
                      when);
}

std::string EvidenceForSettingAside(const RuleFilter& only) {
  std::vector<std::string> reasons;
  if (only.party) reasons.push_back("the party fits " + only.party->text());
  if (only.text) reasons.push_back("the text fits " + only.text->text());
  if (only.reference) reasons.push_back("a reference fits " + only.reference->text());
  return reasons.empty() ? "its kind needs no match" : absl::StrJoin(reasons, "; ");
}

}  // namespace reckon::rules
