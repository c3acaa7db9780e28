#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "statements/formats/bank_entry.h"

namespace reckon::statements {

// An element that has ended. Its path is from the element that is being read.
struct CamtElement {
  std::string_view path;
  std::string_view text;
  // Of the latest amount.
  std::string_view currency_code;
};

// An Amt and its CdtDbtInd.
struct CamtMoney {
  std::optional<Currency> currency;
  int64_t minor = 0;
  int sign = 0;

  void Take(const CamtElement& element);
  int64_t Signed() const;
};

// What a booking and each of its transactions can both state. Amounts in another currency are left out.
struct CamtFacts {
  void Take(const CamtElement& element, std::optional<int64_t> amount_minor);
  StatedFigures Figures() const;

  uint32_t line = 0;
  std::string bank_ref, end_to_end_id, creditor_ref;
  // As BankEntry::text. The creditor is noted only on a return, where it may be the other party.
  std::string text, creditor, debtor;
  // On whose behalf they pay or are paid.
  std::string ultimate_creditor, ultimate_debtor;
  std::string purpose;
  bool is_return = false;
  ReturnOrigin origin;
  bool is_bank_charge = false;
  // Zero if it is not stated.
  int sign = 0;
  std::optional<int64_t> own_minor, transacted_minor, converted_minor, instructed_minor;

 private:
  struct Charge {
    int64_t minor = 0;
    bool is_rebate = false;
    std::optional<bool> included;
  };

  void TakeOfCharges(std::string_view path, std::string_view value, std::optional<int64_t> amount_minor);
  void TakeOfPurpose(std::string_view path, std::string_view value);
  void TakeOfCode(std::string_view path, std::string_view value);

  std::vector<Charge> charges_;
  int64_t charges_total_minor_ = 0;
  int64_t tax_minor_ = 0;
  std::string own_code_, own_code_issuer_;
};

// One Ntry of a camt document.
class CamtEntry {
 public:
  explicit CamtEntry(Reading& reading);

  void Open(std::string_view path);
  void Take(CamtElement element);
  const CamtMoney& money() const { return money_; }
  // The booking, with its parts if they sum to it. Without a date of its own, it is of `statement_day`.
  BankEntry Finish(std::optional<ReconDate> statement_day);

 private:
  Instant ReadTime(std::string_view name, std::string_view text);
  void NameBooking();
  StatedFigures FiguresOfBooking() const;
  BankEntry PartFrom(const CamtFacts& transaction, int64_t signed_minor) const;
  std::vector<BankEntry> Parts() const;
  std::vector<BankEntry> PartsIfTheySum(bool own_signs, bool before_charges) const;

  Reading& reading_;
  BankEntry booking_;
  CamtMoney money_;
  CamtFacts facts_;
  std::vector<CamtFacts> transactions_;
  std::optional<Instant> booked_at_, valued_at_;
  std::string entry_ref_, batch_id_;
};

}  // namespace reckon::statements
