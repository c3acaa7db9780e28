#include "statements/formats/bank_entry.h"

#include <array>
#include <cstdlib>
#include <map>
#include <utility>

#include "statements/bank_listener.h"
#include "statements/record_checks.h"

namespace reckon::statements {
namespace {

std::string_view IfReference(std::string_view text) { return IsNoReference(text) ? std::string_view() : text; }

// Sets the fee and the tax that are inside the booked amount. The amounts that the bank states decide. Where they say
// nothing, charges count as inside, as the standards have it.
void SetDeductions(RecordView& record, const BankEntry& entry) {
  const StatedFigures& stated = entry.stated;
  const auto leaves_an_amount = [&](int64_t deducted) {
    const int64_t gross = CheckedAdd(entry.signed_minor, deducted);
    return gross != 0 && (gross > 0) == (entry.signed_minor >= 0);
  };
  const auto borne_out = [&](int64_t deducted) {
    return leaves_an_amount(deducted) &&
           std::ranges::count(stated.originals_minor, std::abs(CheckedAdd(entry.signed_minor, deducted))) > 0;
  };
  const int64_t charges = stated.charges_minor;
  if (stated.tax_minor != 0 && borne_out(CheckedAdd(charges, stated.tax_minor))) record.tax_minor = stated.tax_minor;
  if (charges == 0) return;
  if (charges < 0 && borne_out(-charges)) {
    // Some banks mark a charge as a credit, because it is one to them.
    record.fee_minor = -charges;
  } else if (record.tax_minor || borne_out(charges) ||
             (leaves_an_amount(charges) && (stated.said_to_be_included || !borne_out(0)))) {
    record.fee_minor = charges;
  }
}

// A part keeps the bank's reference only if it is its own. Otherwise it has the booking's, with its number.
std::vector<BankEntry> NamedParts(const BankEntry& booking) {
  if (booking.parts.empty()) return {};
  std::map<std::string_view, int> uses = {{booking.bank_ref, 1}};
  for (const BankEntry& part : booking.parts) ++uses[part.bank_ref];
  std::vector<BankEntry> parts = booking.parts;
  for (size_t i = 0; i < parts.size(); ++i) {
    std::string& reference = parts[i].bank_ref;
    if (!IsNoReference(reference) && uses.at(reference) == 1) continue;
    const auto shared = IfReference(IsNoReference(booking.bank_ref) ? reference : booking.bank_ref);
    reference = shared.empty() ? "" : fmt::format("{}/{}", shared, i + 1);
  }
  return parts;
}

}  // namespace

bool IsNoReference(std::string_view reference) {
  static constexpr auto kWords =
      std::to_array<std::string_view>({"NONREF", "N", "NOREF", "NOTPROVIDED", "NOT PROVIDED", "N/A"});
  if (reference.find_first_not_of('0') == std::string_view::npos) return true;
  return (reference[0] == 'N' || reference[0] == 'n') &&
         std::ranges::any_of(kWords, [&](std::string_view word) { return SameIgnoringCase(word, reference); });
}

void AddToText(std::string& text, std::string_view words) {
  constexpr size_t kLongest = 30'000;
  if (!words.empty() && text.size() < kLongest) text.append(text.empty() ? "" : " ").append(words.substr(0, kLongest));
}

BankAccount::BankAccount(Reading& reading, const Format& format) : BankAccount(reading) {
  if (!format.is_interim) return;
  kind_ = BankStatementKind::kInterim;
  interim_format_ = format.name;
  reading.Cover({});
}

void BankAccount::Open(std::string_view account, std::string_view statement) {
  reading_.CheckMerchant({account});
  if (account != account_ || statement != statement_) entries_ = 0;
  account_ = account;
  statement_ = statement;
  line_ = reading_.position().line;
}

void BankAccount::Emit(const BankEntry& entry) {
  BankListener* listener = reading_.options().bank;
  // Only a channel's final statement gives a record for an entry that is not booked.
  if (entry.status != Status::kSuccess && (listener != nullptr || kind_ != BankStatementKind::kFinal)) {
    return reading_.CountFiltered();
  }
  ++entries_;
  // Its place stands in for a reference, so that equal entries stay apart. Statement numbers come again each year.
  std::string place;
  if (!entry.parts.empty() || (IsNoReference(entry.customer_ref) && IsNoReference(entry.bank_ref))) {
    const ReconDate day = DateOf(entry.booked_at, reading_.zone());
    place = fmt::format("{}/{}-{:02}-{:02}/{}/{}", account_, day.year(), day.month(), day.day(), statement_, entries_);
  }
  const std::vector<BankEntry> parts = NamedParts(entry);
  if (parts.empty()) EmitRecord(entry, place);
  for (size_t i = 0; i < parts.size(); ++i) EmitRecord(parts[i], fmt::format("{}/{}", place, i + 1));

  if (listener == nullptr) return;
  booking_days_.insert(DateOf(entry.booked_at, reading_.zone()));
  BankBooking booking{LineOf(entry)};
  for (const BankEntry& part : parts) booking.parts.push_back(LineOf(part));
  listener->OnBooking(account_, std::move(booking));
}

void BankAccount::EmitRecord(const BankEntry& entry, std::string_view stand_in) {
  RecordView record;
  record.line = entry.line;
  record.status = entry.status;
  record.currency = entry.currency;
  record.net_minor = entry.signed_minor;
  record.occurred_at = entry.booked_at;
  if (!entry.is_bank_charge) SetDeductions(record, entry);
  const int64_t deducted = CheckedAdd(record.fee_minor.value_or(0), record.tax_minor.value_or(0));
  const Kind kind = (entry.signed_minor >= 0) != entry.is_reversal ? Kind::kPayment : Kind::kPayout;
  SetMovement(record, entry.is_bank_charge ? Kind::kFee : kind, CheckedAdd(entry.signed_minor, deducted));
  record.settlement_only = entry.is_bank_charge;
  record.merchant_ref = IfReference(entry.customer_ref);
  record.channel_ref = IfReference(entry.bank_ref);
  if (record.merchant_ref.empty() && record.channel_ref.empty()) record.channel_ref = stand_in;
  std::string party_room;
  std::string text_room;
  record.party = KeptText(entry.party, kMaxReferenceBytes, party_room);
  record.text = KeptText(entry.purpose ? *entry.purpose : entry.text, kMaxTextBytes, text_room);
  reading_.Emit(record, entry.currency, entry.signed_minor);
}

BankLine BankAccount::LineOf(const BankEntry& entry) const {
  // A booking with parts gives no record, so nothing else has checked its references.
  for (const std::string_view reference : {IfReference(entry.customer_ref), IfReference(entry.bank_ref)}) {
    if (!reference.empty()) CheckId(reference);
  }
  return {.day = DateOf(entry.booked_at, reading_.zone()),
          .currency = entry.currency,
          .signed_minor = entry.signed_minor,
          .charges_minor = CheckedAdd(std::abs(entry.stated.charges_minor), entry.stated.tax_minor),
          .is_reversal = entry.is_reversal,
          .is_bank_charge = entry.is_bank_charge,
          .customer_ref = std::string(IfReference(entry.customer_ref)),
          .bank_ref = std::string(IfReference(entry.bank_ref)),
          .text = entry.text,
          .line = entry.line != 0 ? entry.line : reading_.position().line,
          .origin = entry.is_reversal ? entry.origin : ReturnOrigin()};
}

void BankAccount::Close(Currency currency, std::optional<BankBalance> opening, std::optional<BankBalance> closing,
                        std::optional<ReconDate> day) {
  BankListener* listener = reading_.options().bank;
  if (listener == nullptr) return;
  std::set<ReconDate> days = std::exchange(booking_days_, {});
  if (closing && closing->day) day = closing->day;
  if (!day && days.empty()) Refuse("the statement has no date");
  if (kind_ == BankStatementKind::kInterim) {
    // Its balances are of some hour, and join no statement's.
    if (day) days.insert(*day);
    return listener->OnStatement(account_, StatementOf(currency, days));
  }
  const ReconDate last = day ? *day : *days.rbegin();
  days.insert({last, opening && opening->day ? *opening->day : last});
  const auto minor = [](const auto& balance) { return balance ? std::optional(balance->minor) : std::nullopt; };
  listener->OnStatement(account_, {statement_.substr(0, kMaxReferenceBytes), currency, *days.begin(), last,
                                   minor(opening), minor(closing), 0, line_, opening ? opening->day : std::nullopt});
}

void BankAccount::CloseDownload(Currency currency, std::optional<ReconDate> from,
                                std::optional<ReconDate> complete_to) {
  BankListener* listener = reading_.options().bank;
  if (listener == nullptr) return;
  std::set<ReconDate> days = std::exchange(booking_days_, {});
  // It may have been taken during the day of its last entry.
  if (!complete_to && !days.empty()) complete_to = *days.rbegin() - 1;
  if (from) days.insert(*from);
  if (days.empty()) return listener->OnEmptyDownload(account_);
  if (complete_to < *days.begin()) complete_to.reset();
  if (complete_to) days.insert(*complete_to);
  BankStatement statement = StatementOf(currency, days);
  statement.complete_to = complete_to;
  listener->OnStatement(account_, statement);
}

BankStatement BankAccount::StatementOf(Currency currency, const std::set<ReconDate>& days) const {
  return {.number = statement_.substr(0, kMaxReferenceBytes),
          .currency = currency,
          .first_day = *days.begin(),
          .last_day = *days.rbegin(),
          .line = line_,
          .kind = kind_,
          .format = interim_format_};
}

WrittenTime ReadBankDate(std::string_view name, std::string_view text) {
  constexpr int kFirstOfLastCentury = 80;
  constexpr int kLongestMonth = 31;
  if (text.size() != 6 || !IsDigits(text)) Refuse("{} {} is not YYMMDD", name, Quoted(text));
  const int year = NumberOf(text.substr(0, 2));
  WrittenTime date{year + (year < kFirstOfLastCentury ? 2000 : 1900), NumberOf(text.substr(2, 2)),
                   NumberOf(text.substr(4))};
  const auto last = std::chrono::year(date.year) / date.month / std::chrono::last;
  if (last.ok() && date.day <= kLongestMonth) date.day = std::min(date.day, static_cast<int>(unsigned{last.day()}));
  return date;
}

}  // namespace reckon::statements
