#include "domain/causes/clue.h"

#include <absl/strings/ascii.h>
#include <xxhash.h>

#include "domain/fees.h"
#include "domain/one_sided.h"
#include "domain/open_money.h"

namespace reckon::causes {
namespace {

uint64_t Hash(std::string_view text, uint64_t seed = 0) { return XXH3_64bits_withSeed(text.data(), text.size(), seed); }

// Without leading zeros.
std::string_view LongestNumberIn(std::string_view text) {
  std::string_view longest = text.substr(0, 0);
  for (size_t at = text.find_first_of("123456789"); at != std::string_view::npos;) {
    const size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
    if (end - at > longest.size()) longest = text.substr(at, end - at);
    at = text.find_first_of("123456789", end);
  }
  return longest;
}

LoneClue LoneClueOf(const Finding& finding) {
  const Record& record = finding.lead();
  const std::string_view reference = ReferenceOf(finding);
  const uint64_t money = Hash(record.currency.code(), Hash(Name(record.kind), record.amount_minor));
  const std::string_view number = LongestNumberIn(reference);
  const auto before = static_cast<size_t>(number.data() - reference.data());
  return {.side = record.side,
          .time = record.occurred_at,
          .any_case = Hash(absl::AsciiStrToLower(std::string(reference)), money),
          .number = number.empty() ? 0 : Hash(number, money),
          .around_number = Hash(reference.substr(before + number.size()), Hash(reference.substr(0, before)))};
}

decltype(Clue::detail) DetailOf(const Finding& finding) {
  const Record& lead = finding.lead();
  if (finding.run_type != RunType::kMatching) return TraitKeys{};
  if (IsOnStatementOnly(finding.type) || finding.type == DiffType::kInternalOnly) return LoneClueOf(finding);
  if (finding.type == DiffType::kFeeMismatch && lead.fee_minor && finding.surplus_minor && lead.amount_minor > 0 &&
      FeeCurrencyOf(lead) == lead.currency) {
    const std::string_view method = MethodOf(finding);
    return FeeClue{{lead.amount_minor, *lead.fee_minor, CheckedAdd(*lead.fee_minor, *finding.surplus_minor)},
                   method.empty() ? 0 : Hash(method)};
  }
  TraitKeys keys{};
  size_t next = 0;
  for (const Pattern& trait : TraitsOf(finding)) keys.at(next++) = trait.Key();
  if (finding.type == DiffType::kStatusMismatch && next == 1 && lead.settled() && !finding.internal->settled())
    return UnpaidClue{lead.occurred_at, keys.front()};
  return keys;
}

}  // namespace

Clue ClueOf(int64_t diff_id, const Finding& finding) {
  const auto party = PartyOf(finding);
  Clue clue{.diff_id = diff_id,
            .date = finding.date,
            .type = finding.type,
            .currency = finding.lead().currency,
            .party = party ? party->Key() : 0,
            .detail = DetailOf(finding)};
  for (const auto& [currency, minor] : OpenMoney::Of(finding).at_risk_minor) {
    if (currency == clue.currency) {
      clue.at_risk_minor = minor;
    } else {
      clue.second_currency = currency;
      clue.second_at_risk_minor = minor;
    }
  }
  return clue;
}

std::string_view MethodOf(const Finding& finding) { return finding.Either(&Record::method); }

std::string_view ReferenceOf(const Finding& lone) {
  const Record& record = lone.lead();
  return record.merchant_ref.empty() ? record.channel_ref : record.merchant_ref;
}

}  // namespace reckon::causes
