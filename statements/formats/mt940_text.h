#pragma once

#include <string>
#include <string_view>

#include "statements/formats/bank_entry.h"

// What banks put into the free fields of an MT940 entry. `details` is its :86: text, with the lines joined.
namespace reckon::statements {

// What stands in :61: between the amount and the bank's reference.
struct TypeAndReference {
  // Empty if the bank left it out.
  std::string_view type;
  std::string_view reference;
};
TypeAndReference SplitTypeAndReference(std::string_view field);

// Some banks pad the reference and run on with a name.
std::string_view WithoutName(std::string_view reference);
// Whether the bank filled the reference's place with the other party's account.
bool IsAccountNumber(std::string_view reference, std::string_view details);

// SEPA's end-to-end id, from "/EREF/…/" or from "EREF+…" in German subfields, which wrap at "?21".
std::string EndToEndId(std::string_view details);
// German banks part their text with "?20", "?21" and so on. Each such mark becomes `filler`.
std::string WithoutSubfieldMarks(std::string_view text, std::string_view filler);
// Whether the text opens with the German code of a return, as in "109?00".
bool OpensWithReturnCode(std::string_view details);
// From the German code, and from the name in "?32", "/NAME/" or "/CNTP/account/bank/name/".
ReturnOrigin OriginIn(std::string_view details);
// The other party's whole name: from "?32" and "?33", from "/ORDP/" or "/BENM/", or as OriginIn finds it.
std::string PartyIn(std::string_view details);
// The booking text and the purpose of German subfields, without bank codes and accounts. Empty for any other text.
std::optional<std::string> GermanPurposeIn(std::string_view details);
// SWIFT's "/OCMT/EUR40,//CHGS/EUR3,/", or the German "OAMT+40,00 COAM+3,00".
StatedFigures FiguresIn(std::string_view text, Currency currency);

}  // namespace reckon::statements
