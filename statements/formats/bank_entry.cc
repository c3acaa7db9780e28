#include "statements/formats/bank_entry.h"

#include <array>
#include <utility>

#include "statements/bank_listener.h"

namespace reckon::statements {

bool IsNoReference(std::string_view reference) {
  static constexpr auto kWords =
      std::to_array<std::string_view>({"NONREF", "N", "NOREF", "NOTPROVIDED", "NOT PROVIDED", "N/A"});
  return reference.find_first_not_of('0') == std::string_view::npos ||
         std::ranges::any_of(kWords, [&](std::string_view word) { return SameIgnoringCase(word, reference); });
}

void BankEntry::Note(std::string_view words) {
  constexpr size_t kLongest = 30'000;
  if (!words.empty() && text.size() < kLongest) text.append(text.empty() ? "" : " ").append(words.substr(0, kLongest));
}

void BankAccount::Open(std::string_view account, std::string_view statement) {
  reading_.CheckMerchant({account});
  if (account != account_ || statement != statement_) entries_ = 0;
  account_ = account;
  statement_ = statement;
  line_ = reading_.position().line;
}

void BankAccount::Emit(const BankEntry& entry) {
  RecordView record;
  record.line = entry.line;
  record.status = entry.status;
  record.currency = entry.currency;
  record.net_minor = entry.signed_minor;
  record.occurred_at = entry.booked_at;
  const Kind kind = (entry.signed_minor >= 0) != entry.is_reversal ? Kind::kPayment : Kind::kPayout;
  SetMovement(record, entry.is_bank_charge ? Kind::kFee : kind, entry.signed_minor);
  record.settlement_only = entry.is_bank_charge;
  if (!IsNoReference(entry.customer_ref)) record.merchant_ref = entry.customer_ref;
  if (!IsNoReference(entry.bank_ref)) record.channel_ref = entry.bank_ref;
  ++entries_;
  // Its place stands in for a reference, so that equal entries stay apart. Statement numbers come again each year.
  std::string place;
  if (record.merchant_ref.empty() && record.channel_ref.empty()) {
    const auto day = DateOf(entry.booked_at, reading_.zone());
    place = fmt::format("{}/{}-{:02}-{:02}/{}/{}", account_, day.year(), day.month(), day.day(), statement_, entries_);
    record.channel_ref = place;
  }
  reading_.Emit(record);

  BankListener* listener = reading_.options().bank;
  if (listener == nullptr || entry.status != Status::kSuccess) return;
  const ReconDate day = *booking_days_.insert(DateOf(entry.booked_at, reading_.zone())).first;
  listener->OnEntry(account_, {.day = day,
                               .currency = entry.currency,
                               .signed_minor = entry.signed_minor,
                               .charges_minor = entry.charges_minor,
                               .is_reversal = entry.is_reversal,
                               .is_bank_charge = entry.is_bank_charge,
                               .customer_ref = std::string(record.merchant_ref),
                               .bank_ref = std::string(place.empty() ? record.channel_ref : ""),
                               .text = entry.text,
                               .line = record.line});
}

void BankAccount::Close(Currency currency, std::optional<BankBalance> opening, std::optional<BankBalance> closing,
                        std::optional<ReconDate> day) {
  BankListener* listener = reading_.options().bank;
  if (listener == nullptr) return;
  std::set<ReconDate> days = std::exchange(booking_days_, {});
  if (closing && closing->day) day = closing->day;
  if (!day && days.empty()) Refuse("the statement has no date");
  const ReconDate last = day ? *day : *days.rbegin();
  days.insert({last, opening && opening->day ? *opening->day : last});
  const auto minor = [](const auto& balance) { return balance ? std::optional(balance->minor) : std::nullopt; };
  listener->OnStatement(account_, {statement_.substr(0, kMaxReferenceBytes), currency, *days.begin(), last,
                                   minor(opening), minor(closing), 0, line_});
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
