#include "statements/formats/mt940_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <optional>

#include "statements/amounts.h"
#include "statements/formats/bank_codes.h"

namespace reckon::statements {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kTypeSize = 4;
constexpr size_t kReferenceSize = 16;

bool IsCapitalOrDigit(char c) { return absl::ascii_isupper(c) || IsDigit(c); }

// S and the number of a SWIFT message, or N or F and either a number or one of SWIFT's codes.
bool IsKnownType(std::string_view type) {
  static constexpr std::string_view kCodes =
      "BNK BOE BRF CAR CAS CHG CHK CLR CMI CMN CMP CMS CMT CMZ COL COM CPN DCR DDT DIS DIV ECK EQA EXT FEX INT LBX LDP "
      "MAR MAT MGT MSC NWI ODC OPT PCH POP PRN REC RED RIG RTI SAL SEC SLE STO STP SUB SWP TAX TCK TCM TRA TRF TRN UWC "
      "VDA WAR";
  if (type.size() != kTypeSize || !std::ranges::all_of(type, IsCapitalOrDigit)) return false;
  if (IsDigits(type.substr(1))) return Contains("NFS", type.substr(0, 1));
  return Contains("NF", type.substr(0, 1)) && Contains(kCodes, type.substr(1));
}

bool IsIban(std::string_view text) {
  constexpr size_t kShortest = 15;
  constexpr int kModulus = 97;
  // A creditor's reference has the same check digits.
  if (text.size() < kShortest || text.starts_with("RF") || !std::ranges::all_of(text, IsCapitalOrDigit) ||
      !IsLetter(text[0]) || !IsLetter(text[1]) || !IsDigits(text.substr(2, 2))) {
    return false;
  }
  int rest = 0;
  for (const char c : fmt::format("{}{}", text.substr(4), text.substr(0, 4))) {
    rest = (IsDigit(c) ? rest * 10 + (c - '0') : rest * 100 + (c - 'A' + 10)) % kModulus;
  }
  return rest == 1;
}

bool RunsOnWithName(std::string_view reference) {
  return reference.size() > kReferenceSize && reference[kReferenceSize - 1] == ' ';
}

std::optional<int64_t> AmountAfter(std::string_view mark, std::string_view text, Currency currency) {
  const size_t at = text.find(mark);
  if (at == kNone) return std::nullopt;
  text = Trim(text.substr(at + mark.size()));
  std::string number(text.substr(0, text.find_first_not_of("0123456789,.")));
  std::ranges::replace(number, ',', '.');
  return ParseDecimal(number, currency.exponent());
}

// The German subfields that are `wanted`, in their order. One that is full runs on into the next.
template <class Wanted>
std::string JoinSubfields(std::string_view details, Wanted wanted) {
  constexpr size_t kFullSubfield = 27;
  std::string text;
  bool runs_on = true;
  for (size_t at = details.find('?'); at != kNone;) {
    const size_t next = details.find('?', at + 1);
    std::string_view field = details.substr(at + 1, next - at - 1);
    at = next;
    if (field.size() <= 2 || !IsDigits(field.substr(0, 2)) || !wanted(NumberOf(field.substr(0, 2)))) continue;
    field.remove_prefix(2);
    // Two numbers stay apart, since rules can join a wrapped number but cannot part two.
    if (!runs_on || (!text.empty() && IsDigit(text.back()) && IsDigit(field.front()))) text += ' ';
    text += field;
    runs_on = std::ranges::count_if(field, [](char c) { return (c & 0xC0) != 0x80; }) >= ptrdiff_t{kFullSubfield};
  }
  return std::string(Trim(text));
}

}  // namespace

TypeAndReference SplitTypeAndReference(std::string_view field) {
  const auto type = field.substr(0, kTypeSize);
  const auto rest = field.substr(type.size());
  if (IsKnownType(type)) return {type, rest};
  // This may open with a code of the bank's own, or be a reference. Taking it as either could invent one.
  const bool like_a_code = std::ranges::all_of(type, [](char c) { return IsCapitalOrDigit(c) || c == ' '; });
  if (like_a_code && (type.starts_with('N') || Trim(rest) == "NONREF")) return {};
  return {.reference = field};
}

std::string_view WithoutName(std::string_view reference) {
  return Trim(RunsOnWithName(reference) ? reference.substr(0, kReferenceSize) : reference);
}

bool IsAccountNumber(std::string_view reference, std::string_view details) {
  const bool named = RunsOnWithName(Trim(reference));
  reference = WithoutName(reference);
  if (IsIban(reference.substr(0, reference.find(' ')))) return true;
  // Dutch giro accounts open with a P.
  if (named && IsDigits(reference.substr(reference.starts_with('P') ? 1 : 0))) return true;
  return !reference.empty() && reference == Between(details, "?31", "?");
}

std::string EndToEndId(std::string_view details) {
  if (const size_t at = details.find("/EREF/"); at != kNone) {
    const auto rest = details.substr(at + 6);
    size_t end = rest.find('/');
    // The id may hold slashes of its own; a code is capitals between two.
    for (; end != kNone; end = rest.find('/', end + 1)) {
      const auto code = rest.substr(end + 1, rest.find('/', end + 1) - end - 1);
      if (code.size() <= 4 && std::ranges::all_of(code, [](char c) { return c >= 'A' && c <= 'Z'; })) break;
    }
    return std::string(Trim(rest.substr(0, end)));
  }
  const size_t at = details.find("EREF+");
  if (at == kNone) return {};
  constexpr size_t kFullSubfield = 22;
  auto rest = details.substr(at + 5);
  std::string id(rest.substr(0, rest.find('?')));
  rest.remove_prefix(id.size());
  if (id.size() == kFullSubfield && Take(rest, "?2") && !rest.empty()) {
    const auto more = rest.substr(1, rest.find('?') - 1);
    if (more.find('+') != 4) id.append(more);
  }
  for (const std::string_view next : {"KREF+", "MREF+", "CRED+", "SVWZ+"})
    id.resize(std::min(id.size(), id.find(next)));
  return std::string(Trim(id));
}

std::string WithoutSubfieldMarks(std::string_view text, std::string_view filler) {
  std::string plain;
  plain.reserve(text.size());
  for (size_t at = text.find('?'); at != kNone; at = text.find('?')) {
    const bool mark = text.size() >= at + 3 && IsDigits(text.substr(at + 1, 2));
    plain.append(text.substr(0, at)).append(mark ? filler : "?");
    text.remove_prefix(at + (mark ? 3 : 1));
  }
  plain.append(text);
  return plain;
}

bool OpensWithReturnCode(std::string_view details) {
  details = Trim(details);
  if (!IsGermanReturnCode(details.substr(0, 3))) return false;
  // Free text may open with a number too.
  const auto mark = Trim(details.substr(3)).substr(0, 3);
  return mark.empty() || (Contains("?>@", mark.substr(0, 1)) && IsDigits(mark.substr(1)));
}

ReturnOrigin OriginIn(std::string_view details) {
  const std::string closed = std::string(details) + "?/";
  std::string_view party = Between(closed, "?32", "?");
  if (party.empty()) party = Between(closed, "/NAME/", "/");
  if (const size_t at = closed.find("/CNTP/"); party.empty() && at != kNone) {
    const std::vector<std::string> fields = absl::StrSplit(closed.substr(at), '/');
    constexpr size_t kNameField = 4;
    if (fields.size() > kNameField) return {.parties = fields[kNameField]};
  }
  return {OpensWithReturnCode(details) && UndoesCollection(Trim(details).substr(0, 3)), std::string(party)};
}

std::string PartyIn(std::string_view details) {
  if (Contains(details, "?32")) return JoinSubfields(details, [](int number) { return number == 32 || number == 33; });
  const std::string closed = fmt::format("{}/", details);
  for (const std::string_view code : {"/ORDP/", "/BENM/"}) {
    if (const auto name = Trim(Between(closed, code, "/")); !name.empty() && name != "NAME") return std::string(name);
  }
  return std::string(Trim(OriginIn(details).parties));
}

std::optional<std::string> GermanPurposeIn(std::string_view details) {
  if (!Contains(details, "?20") && !Contains(details, "?00")) return std::nullopt;
  return JoinSubfields(details, [](int number) { return number == 0 || number / 10 == 2 || number / 10 == 6; });
}

StatedFigures FiguresIn(std::string_view text, Currency currency) {
  const std::string joined = WithoutSubfieldMarks(text, "");
  const auto find = [&](std::string_view swift, std::string_view german) {
    const auto amount = AmountAfter(std::string(swift).append(currency.code()), joined, currency);
    return amount ? amount : AmountAfter(german, joined, currency);
  };
  StatedFigures figures{.charges_minor = find("/CHGS/", "COAM+").value_or(0)};
  if (const auto original = find("/OCMT/", "OAMT+")) figures.originals_minor.push_back(*original);
  return figures;
}

}  // namespace reckon::statements
