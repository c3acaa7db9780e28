#include "jobs/payout_views.h"

namespace reckon::jobs {

Fields BankEntryFields(const BankLine& e) {
  return {{"entry", e.id},
          {"booked_on", e.day},
          {"amount_minor", Amount{e.signed_minor, e.currency}},
          {"charges_minor", Amount{e.charges_minor, e.currency}},
          {"currency", e.currency},
          {"+customer_ref", e.customer_ref},
          {"bank_ref", e.bank_ref},
          {"text", e.text}};
}

}  // namespace reckon::jobs
