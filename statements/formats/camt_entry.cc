#include "statements/formats/camt_entry.h"

#include <absl/strings/str_split.h>

#include <cstdlib>

#include "domain/rules/second_party.h"
#include "statements/amounts.h"
#include "statements/formats/bank_codes.h"

namespace reckon::statements {
namespace {

bool IsTrue(std::string_view text) { return text == "true" || text == "1"; }

Status StatusOf(std::string_view text) {
  if (text == "BOOK") return Status::kSuccess;
  if (text == "PDNG" || text == "FUTR") return Status::kProcessing;
  if (text == "INFO") return Status::kInit;
  Refuse("unknown Sts {}", Quoted(text));
}

// German banks write "NRTI+109+9002+901". A number alone means what its issuer says.
// Returns the most telling part that is the code of a return, or nothing.
std::string OwnReturnCode(const std::string& code, std::string_view issuer) {
  const auto [first, second] = std::pair<std::string, std::string>(absl::StrSplit(code, '+'));
  const bool bai = issuer.starts_with("BAI");
  const bool german = issuer.empty() || issuer == "DK" || issuer == "ZKA";
  if (!bai && IsGermanReturnCode(second)) return second;
  const bool by_number = bai ? IsBaiReturnCode(first) : german && IsGermanReturnCode(first);
  return by_number || IsSwiftReturnCode(first) || IsIsoReturnCode(first) ? first : "";
}

// What people wrote, the references, the payer's name and the reason of a return.
bool IsText(std::string_view path) {
  return path.starts_with("/Refs/") || path == "/RmtInf/Ustrd" || path == "/RmtInf/Strd/CdtrRefInf/Ref" ||
         path == "/AddtlTxInf" || path == "/AddtlNtryInf" || path.starts_with("/RtrInf/Rsn/") ||
         path == "/RtrInf/AddtlInf" || (path.starts_with("/RltdPties/Dbtr/") && path.ends_with("/Nm"));
}

// The merchant chose the creditor's reference of a payment to it; the payer chose its end-to-end id.
const std::string& ReferenceOf(const CamtFacts& transaction, bool paid_to_merchant) {
  const bool by_creditor =
      !transaction.creditor_ref.empty() && (paid_to_merchant || IsNoReference(transaction.end_to_end_id));
  return by_creditor ? transaction.creditor_ref : transaction.end_to_end_id;
}

// A semicolon keeps rules from reading the end of one field and the start of the next as one reference.
void AddField(std::string& purpose, std::string_view field) {
  if (field.empty()) return;
  if (!purpose.empty()) purpose += ';';
  AddToText(purpose, field);
}

// The party is the one on whose behalf the money moved. Whoever moved it is then named in the purpose.
void Describe(const CamtFacts& transaction, bool paid_to_merchant, BankEntry& entry) {
  const std::string& direct = paid_to_merchant ? transaction.debtor : transaction.creditor;
  const std::string& ultimate = paid_to_merchant ? transaction.ultimate_debtor : transaction.ultimate_creditor;
  entry.customer_ref = ReferenceOf(transaction, paid_to_merchant);
  entry.party = ultimate.empty() ? direct : ultimate;
  std::string& purpose = entry.purpose.emplace(transaction.purpose);
  for (const std::string* reference : {&transaction.creditor_ref, &transaction.end_to_end_id}) {
    if (*reference != entry.customer_ref && !IsNoReference(*reference)) AddField(purpose, *reference);
  }
  if (entry.party != direct && !direct.empty())
    AddField(purpose, fmt::format("{}{}", rules::kSecondPartyLabel, direct));
}

std::optional<int64_t> AmountOf(const CamtFacts& transaction) {
  for (const auto& amount : {transaction.own_minor, transaction.transacted_minor, transaction.converted_minor}) {
    if (amount) return amount;
  }
  return transaction.instructed_minor;
}

}  // namespace

void CamtMoney::Take(const CamtElement& element) {
  const auto [path, text, currency_code] = element;
  if (path == "/Amt") {
    currency = ReadCurrency("Ccy", currency_code);
    minor = ReadUnsigned("Amt", text, currency->exponent());
  } else if (path == "/CdtDbtInd") {
    if (text != "CRDT" && text != "DBIT") Refuse("CdtDbtInd {} is not CRDT or DBIT", Quoted(text));
    sign = text == "CRDT" ? 1 : -1;
  }
}

int64_t CamtMoney::Signed() const {
  if (!currency || sign == 0) Refuse("Amt or CdtDbtInd is missing");
  return sign * minor;
}

void CamtFacts::Take(const CamtElement& element, std::optional<int64_t> amount_minor) {
  std::string_view path = element.path;
  const std::string_view value = element.text;
  if (statements::Take(path, "/Chrgs")) return TakeOfCharges(path, value, amount_minor);
  if (statements::Take(path, "/BkTxCd")) return TakeOfCode(path, value);
  if (IsText(path)) AddToText(text, value);
  TakeOfPurpose(path, value);
  if (path == "/AcctSvcrRef" || path == "/Refs/AcctSvcrRef") bank_ref = value;
  if (path == "/Refs/EndToEndId") end_to_end_id = value;
  if (path == "/RmtInf/Strd/CdtrRefInf/Ref") creditor_ref = value;
  if (path.starts_with("/RltdPties/Cdtr/") && path.ends_with("/Nm")) creditor = value;
  if (path.starts_with("/RltdPties/Dbtr/") && path.ends_with("/Nm")) debtor = value;
  if ((path.starts_with("/RltdPties/Cdtr/") || path.starts_with("/RltdPties/Dbtr/")) && path.ends_with("/Nm"))
    AddToText(origin.parties, fmt::format("{}\n", value));
  if (path == "/CdtDbtInd" && (value == "CRDT" || value == "DBIT")) sign = value == "CRDT" ? 1 : -1;
  if (path == "/Amt") own_minor = amount_minor;
  if (path == "/AmtDtls/TxAmt/Amt") transacted_minor = amount_minor;
  if (path == "/AmtDtls/CntrValAmt/Amt") converted_minor = amount_minor;
  if (path == "/AmtDtls/InstdAmt/Amt") instructed_minor = amount_minor;
  if (path == "/Tax/TtlTaxAmt") tax_minor_ = amount_minor.value_or(0);
  if (path.starts_with("/RtrInf/") && !value.empty()) is_return = true;
  if ((path == "/AddtlNtryInf" || path == "/AddtlTxInf") && HasReturnField(value)) is_return = true;
}

void CamtFacts::TakeOfPurpose(std::string_view path, std::string_view value) {
  // A reference may be wrapped from one line to the next.
  if (path == "/RmtInf/Ustrd") AddToText(purpose, value);
  // Only the last creditor's reference can be the record's own.
  if (path == "/RmtInf/Strd/CdtrRefInf/Ref") AddField(purpose, creditor_ref);
  if (path == "/RmtInf/Strd/RfrdDocInf/Nb" || path == "/RmtInf/Strd/RfrdDocInf/RfrdDocNb" ||
      path == "/RmtInf/Strd/AddtlRmtInf" || path == "/AddtlTxInf" || path == "/AddtlNtryInf" ||
      path == "/RtrInf/AddtlInf") {
    AddField(purpose, value);
  }
  if (path.starts_with("/RltdPties/UltmtCdtr/") && path.ends_with("/Nm")) ultimate_creditor = value;
  if (path.starts_with("/RltdPties/UltmtDbtr/") && path.ends_with("/Nm")) ultimate_debtor = value;
}

// Version 2 repeats Chrgs, and later ones repeat Rcrd inside it. Each charge opens with its amount.
void CamtFacts::TakeOfCharges(std::string_view path, std::string_view value, std::optional<int64_t> amount_minor) {
  if (path == "/TtlChrgsAndTaxAmt") charges_total_minor_ = std::max(charges_total_minor_, amount_minor.value_or(0));
  statements::Take(path, "/Rcrd");
  if (path == "/Amt") charges_.push_back({amount_minor.value_or(0)});
  if (charges_.empty()) return;
  if (path == "/CdtDbtInd") charges_.back().is_rebate = value == "CRDT";
  if (path == "/ChrgInclInd") charges_.back().included = IsTrue(value);
}

void CamtFacts::TakeOfCode(std::string_view path, std::string_view value) {
  if (path == "/Domn/Fmly/SubFmlyCd") {
    is_bank_charge = value == "CHRG" || value == "FEES" || value == "COMM";
    is_return |= IsIsoReturnCode(value);
    origin.was_collected |= UndoesCollection(value);
  }
  if (path == "/Prtry/Cd") own_code_ = value;
  if (path == "/Prtry/Issr") own_code_issuer_ = value;
  if (path != "/Prtry") return;
  const std::string return_code = OwnReturnCode(own_code_, own_code_issuer_);
  is_return |= !return_code.empty();
  origin.was_collected |= UndoesCollection(return_code);
}

StatedFigures CamtFacts::Figures() const {
  StatedFigures figures{.tax_minor = tax_minor_};
  bool total_holds = true;
  for (const Charge& charge : charges_) {
    const bool billed_apart = !charge.included.value_or(true);
    total_holds &= !billed_apart && !charge.is_rebate;
    if (billed_apart) continue;
    figures.charges_minor = CheckedAdd(figures.charges_minor, charge.is_rebate ? -charge.minor : charge.minor);
    figures.said_to_be_included |= charge.included.has_value();
  }
  // The total also has the tax on the charges.
  if (total_holds) figures.charges_minor = std::max(figures.charges_minor, charges_total_minor_);
  for (const auto& amount : {instructed_minor, converted_minor, transacted_minor}) {
    if (amount) figures.originals_minor.push_back(*amount);
  }
  return figures;
}

CamtEntry::CamtEntry(Reading& reading) : reading_(reading), booking_{.line = reading.position().line} {}

void CamtEntry::Open(std::string_view path) {
  // Version 1 has no NtryDtls around its details.
  statements::Take(path, "/NtryDtls");
  if (path == "/TxDtls") transactions_.emplace_back().line = reading_.position().line;
}

void CamtEntry::Take(CamtElement element) {
  std::string_view& path = element.path;
  const std::string_view text = element.text;
  std::optional<int64_t> amount_minor;
  if (path.ends_with("Amt") && money_.currency && element.currency_code == money_.currency->code()) {
    amount_minor = ParseDecimal(text, money_.currency->exponent());
    if (amount_minor) amount_minor = std::abs(*amount_minor);
  }
  if (path.starts_with("/NtryDtls/TxDtls/") || path.starts_with("/NtryDtls/Btch/")) statements::Take(path, "/NtryDtls");
  const bool of_transaction = path.starts_with("/TxDtls/");
  if (of_transaction) statements::Take(path, "/TxDtls");
  (of_transaction ? transactions_.back() : facts_).Take(element, amount_minor);
  if (IsText(path)) booking_.Note(text);
  if (of_transaction) return;

  money_.Take(element);
  if (path == "/Btch/PmtInfId") batch_id_ = text;
  if (path == "/NtryRef") entry_ref_ = text;
  if (path == "/RvslInd") booking_.is_reversal = IsTrue(text);
  if (path.starts_with("/Sts") && !text.empty()) booking_.status = StatusOf(text);
  if (path.starts_with("/BookgDt/")) booked_at_ = ReadTime("BookgDt", text);
  if (path.starts_with("/ValDt/")) valued_at_ = ReadTime("ValDt", text);
}

Instant CamtEntry::ReadTime(std::string_view name, std::string_view text) {
  // A date alone may carry an offset, but is a day of the bank's all the same.
  return reading_.times().Read(name, Contains(text, ":") && text.find('T') == 10 ? text : text.substr(0, 10));
}

BankEntry CamtEntry::Finish(std::optional<ReconDate> statement_day) {
  booking_.signed_minor = money_.Signed();
  booking_.currency = *money_.currency;
  if (!booked_at_ && !valued_at_) {
    if (!statement_day) Refuse("the entry has neither BookgDt nor ValDt, and its statement has no date");
    booked_at_ = ReadTime("the statement's date", FormatDate(*statement_day));
  }
  booking_.booked_at = booked_at_ ? *booked_at_ : *valued_at_;
  booking_.is_bank_charge = facts_.is_bank_charge;
  if (!ReadsAsFirstVersion(reading_)) {
    booking_.is_reversal |=
        facts_.is_return || (!transactions_.empty() && std::ranges::all_of(transactions_, &CamtFacts::is_return));
    booking_.stated = FiguresOfBooking();
    booking_.parts = Parts();
  }
  if (booking_.is_reversal && transactions_.size() == 1) booking_.Note(transactions_.front().creditor);
  if (transactions_.size() == 1) booking_.origin = transactions_.front().origin;
  booking_.origin.was_collected |= facts_.origin.was_collected;
  NameBooking();
  return std::move(booking_);
}

void CamtEntry::NameBooking() {
  booking_.bank_ref = facts_.bank_ref;
  if (transactions_.size() == 1) {
    const bool goes_back = booking_.is_reversal && !ReadsAsFirstVersion(reading_);
    Describe(transactions_.front(), (booking_.signed_minor > 0) != goes_back, booking_);
    AddField(*booking_.purpose, facts_.purpose);
    if (IsNoReference(booking_.bank_ref)) booking_.bank_ref = transactions_.front().bank_ref;
  }
  if (IsNoReference(booking_.customer_ref)) booking_.customer_ref = batch_id_;
  // NtryRef is often just the entry's number in its statement, which would come again tomorrow.
  constexpr size_t kLongestCounter = 6;
  if (IsNoReference(booking_.bank_ref) && entry_ref_.size() > kLongestCounter) booking_.bank_ref = entry_ref_;
}

// A bank may state the same charges for the booking and for its transactions.
StatedFigures CamtEntry::FiguresOfBooking() const {
  StatedFigures figures = facts_.Figures();
  int64_t charges_minor = 0;
  for (const CamtFacts& transaction : transactions_) {
    const StatedFigures own = transaction.Figures();
    charges_minor = CheckedAdd(charges_minor, own.charges_minor);
    figures.tax_minor = CheckedAdd(figures.tax_minor, own.tax_minor);
    figures.said_to_be_included |= own.said_to_be_included;
    if (transactions_.size() == 1) std::ranges::copy(own.originals_minor, std::back_inserter(figures.originals_minor));
  }
  if (std::abs(charges_minor) > std::abs(figures.charges_minor)) figures.charges_minor = charges_minor;
  return figures;
}

BankEntry CamtEntry::PartFrom(const CamtFacts& transaction, int64_t signed_minor) const {
  BankEntry part{.line = transaction.line,
                 .currency = booking_.currency,
                 .signed_minor = signed_minor,
                 .is_reversal = booking_.is_reversal || transaction.is_return,
                 .is_bank_charge = booking_.is_bank_charge || transaction.is_bank_charge,
                 .status = booking_.status,
                 .booked_at = booking_.booked_at,
                 .bank_ref = transaction.bank_ref,
                 .stated = transaction.Figures(),
                 .text = transaction.text,
                 .origin = transaction.origin};
  part.origin.was_collected |= facts_.origin.was_collected;
  Describe(transaction, (signed_minor > 0) != part.is_reversal, part);
  if (part.is_reversal) part.Note(transaction.creditor);
  return part;
}

// Banks give a transaction's amount with or without its charges, and a returned one's direction either way.
std::vector<BankEntry> CamtEntry::Parts() const {
  if (transactions_.size() < 2) return {};
  for (const bool own_signs : {true, false}) {
    for (const bool before_charges : {false, true}) {
      if (auto parts = PartsIfTheySum(own_signs, before_charges); !parts.empty()) return parts;
    }
  }
  return {};
}

std::vector<BankEntry> CamtEntry::PartsIfTheySum(bool own_signs, bool before_charges) const {
  std::vector<BankEntry> parts;
  int64_t rest_minor = booking_.signed_minor;
  int64_t charged_minor = 0;
  for (const CamtFacts& transaction : transactions_) {
    const auto amount = AmountOf(transaction);
    if (!amount) return {};
    const int sign = own_signs && transaction.sign != 0 ? transaction.sign : money_.sign;
    BankEntry& part = parts.emplace_back(PartFrom(transaction, sign * *amount));
    if (before_charges) {
      part.signed_minor = CheckedAdd(part.signed_minor, -part.stated.charges_minor);
      part.stated.said_to_be_included = true;
    }
    charged_minor = CheckedAdd(charged_minor, part.stated.charges_minor);
    rest_minor = CheckedAdd(rest_minor, -part.signed_minor);
  }
  if (rest_minor == 0) return parts;

  // A charge for the booking as a whole belongs to none of its payments, so it is a part of its own.
  const int64_t own_charges_minor = facts_.Figures().charges_minor;
  const bool is_own_charge =
      before_charges ? rest_minor == -own_charges_minor || rest_minor == CheckedAdd(charged_minor, -own_charges_minor)
                     : rest_minor == -own_charges_minor && charged_minor == 0;
  if (!is_own_charge || own_charges_minor == 0) return {};
  BankEntry& charge = parts.emplace_back(PartFrom({}, rest_minor));
  charge.line = booking_.line;
  charge.is_bank_charge = true;
  return parts;
}

}  // namespace reckon::statements
