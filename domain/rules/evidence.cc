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

std::string InWords(const Remittance& written, size_t first, size_t last) {
  return absl::StrCat(" in \"", std::string(written.Excerpt(first, last)), "\"");
}

// Where the first row names the first of the linked records.
std::string WhereNamed(const Link& link, Search& search, const Remittance& written) {
  const Quote* earliest = nullptr;
  for (const Place ours : link.ours) {
    const Quote* quote = search.quotes().Find(link.theirs.front(), ours);
    if (quote != nullptr && (earliest == nullptr || quote->first < earliest->first)) earliest = quote;
  }
  if (earliest == nullptr || earliest->last >= written.words().size()) return {};
  return InWords(written, earliest->first, earliest->last);
}

std::string OfReference(const Link& link, const Rule& rule, Search& search, Written& written, const RecordView& ours) {
  const LooseRecords& loose = search.loose();
  const KeyRules& keys = loose.rules().keys;
  switch (rule.reference) {
    case ReferenceTest::kNone: return "no reference links them";
    case ReferenceTest::kOther:
      return absl::StrCat("both have the ", keys.match_on == MatchOn::kMerchantRef ? "channel_ref " : "merchant_ref ",
                          std::string(OtherReference(ours, keys)));
    case ReferenceTest::kNormalised: return "the reference is a spelling of " + ListOfReferences(link.ours, loose);
    case ReferenceTest::kInText:
      return absl::StrCat("the statement names ", ListOfReferences(link.ours, loose),
                          WhereNamed(link, search, written.remittance()));
    case ReferenceTest::kMistyped: break;
  }
  const auto mistyping = MistypingOf(ours, keys, written.remittance());
  if (!mistyping) return "the reference is mistyped";
  return absl::StrCat("the statement is one slip away from ", ListOfReferences(link.ours, loose),
                      InWords(written.remittance(), mistyping->first, mistyping->last));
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
  const auto sum = [&](const PlaceList& places, int64_t minor) {
    const std::string money = FormatMoney(minor, loose.CurrencyOf(places.front()));
    return places.size() == 1 ? money : absl::StrCat(money, " in ", places.size(), " records");
  };
  const int64_t theirs = loose.SumOf(link.theirs);
  const int64_t ours = SumOfOurs(link, loose);
  if (link.theirs.size() + link.ours.size() == 2 && theirs == ours) return "; both are of " + sum(link.ours, ours);
  return absl::StrCat("; the statement has ", sum(link.theirs, theirs), ", and we have ", sum(link.ours, ours));
}

std::string_view ReasonFor(Doubt doubt) {
  switch (doubt) {
    case Doubt::kRival: return "another record fits as well";
    case Doubt::kMayMeanAnother: return "the payer may mean another record";
    case Doubt::kNamedByAnother: return "another row names our record";
    case Doubt::kPaidBeforeIssued: return "the money came well before our record";
    case Doubt::kPartyUnsure: return "the names are only alike";
    case Doubt::kOtherParty: return "the party is another";
    case Doubt::kOtherReferencesDiffer: return "their other references differ";
    case Doubt::kTooManyDays: return "they are too many days apart";
    case Doubt::kCreditNote: return "only a person sets a credit note against an invoice";
    case Doubt::kNone: break;
  }
  return {};
}

}  // namespace

std::string EvidenceFor(const Link& link, const Rule& rule, Search& search) {
  const LooseRecords& loose = search.loose();
  Written written(loose[link.theirs.front()], loose.rules().keys);
  const RecordView ours = loose[link.ours.front()];
  const int days = DaysSpannedBy(link, loose);
  const std::string when =
      days == 0 ? "; on the same day" : absl::StrCat("; ", days, days == 1 ? " day" : " days", " apart");
  return absl::StrCat(OfReference(link, rule, search, written, ours), OfParty(written, ours), OfAmounts(link, loose),
                      when);
}

std::string WhyNotMatched(Doubt doubt) {
  const std::string_view reason = ReasonFor(doubt);
  return reason.empty() ? "" : "; not matched, since " + std::string(reason);
}

std::string EvidenceForSettingAside(const RuleFilter& only) {
  std::vector<std::string> reasons;
  if (only.party) reasons.push_back("the party fits " + only.party->text());
  if (only.text) reasons.push_back("the text fits " + only.text->text());
  if (only.reference) reasons.push_back("a reference fits " + only.reference->text());
  return reasons.empty() ? "its kind needs no match" : absl::StrJoin(reasons, "; ");
}

}  // namespace reckon::rules
