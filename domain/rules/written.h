#pragma once

#include <optional>

#include "domain/match_key.h"
#include "domain/rules/party_name.h"
#include "domain/rules/reference.h"
#include "domain/rules/rule.h"
#include "domain/rules/second_party.h"

namespace reckon::rules {

// The references of one of our records that a payer may know. Some may be empty.
std::array<std::string_view, 2> ReferencesOf(const RecordView& ours, const KeyRules& keys);

// Of the first of them that is mistyped.
std::optional<Mistyping> MistypingOf(const RecordView& ours, const KeyRules& keys, const Remittance& written);

bool Passes(Likeness likeness, PartyTest test);

// What a record of the statement says of its party and its purpose. Each is read when it is first needed.
class Written {
 public:
  Written(const RecordView& theirs, const KeyRules& keys) : record_(theirs), keys_(keys) {}

  const RecordView& record() const { return record_; }
  const Remittance& remittance();
  // Where the statement names no party, the name may be in the text.
  Likeness LikenessTo(std::string_view our_party);

 private:
  RecordView record_;
  const KeyRules& keys_;
  std::optional<Remittance> remittance_;
  std::optional<PartyName> party_;
  std::optional<PartyName> text_as_name_;
};

}  // namespace reckon::rules
