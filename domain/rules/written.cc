#include "domain/rules/written.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace reckon::rules {
namespace {

std::string_view KeyReference(const RecordView& record, const KeyRules& keys) {
  return keys.match_on == MatchOn::kMerchantRef ? record.merchant_ref : record.channel_ref;
}

}  // namespace

std::array<std::string_view, 2> ReferencesOf(const RecordView& ours, const KeyRules& keys) {
  const std::string_view own = KeyOf(ours, keys).reference;
  const std::string_view further = own == ours.merchant_ref ? ours.order_ref : ours.merchant_ref;
  return {own, further != own ? further : std::string_view()};
}

std::optional<Mistyping> MistypingOf(const RecordView& ours, const KeyRules& keys, const Remittance& written) {
  for (const std::string_view reference : ReferencesOf(ours, keys)) {
    if (reference.empty()) continue;
    if (const auto mistyping = Reference(reference).MistypedIn(written)) return mistyping;
  }
  return std::nullopt;
}

bool Passes(Likeness likeness, PartyTest test) {
  if (test == PartyTest::kSame) return likeness >= Likeness::kAlike;
  return test == PartyTest::kAny || likeness != Likeness::kDifferent;
}

const Remittance& Written::remittance() {
  if (!remittance_) remittance_.emplace(KeyReference(record_, keys_), record_.text);
  return *remittance_;
}

Likeness Written::LikenessTo(std::string_view our_party) {
  if (our_party.empty()) return Likeness::kUnknown;
  if (!party_) party_.emplace(record_.party);
  if (!party_->empty() && std::ranges::equal(record_.party, our_party, {}, absl::ascii_tolower, absl::ascii_tolower))
    return Likeness::kSame;
  const PartyName ours(our_party);
  const Likeness likeness = party_->CompareWith(ours);
  if (likeness == Likeness::kSame) return likeness;
  const std::string_view second = SecondPartyIn(record_.text);
  if (!second.empty() && PartyName(second).CompareWith(ours) == Likeness::kSame) return Likeness::kSame;
  if (likeness == Likeness::kAlike) return likeness;
  if (!text_as_name_) text_as_name_.emplace(record_.text);
  if (!ours.IsIn(*text_as_name_)) return likeness;
  return party_->empty() ? Likeness::kSame : Likeness::kAlike;
}

}  // namespace reckon::rules
