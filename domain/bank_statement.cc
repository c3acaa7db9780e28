#include "domain/bank_statement.h"

#include <xxhash.h>

#include <cstdlib>

namespace reckon {

Record BankLine::AsRecord(absl::TimeZone zone) const {
  const Kind kind = signed_minor >= 0 ? Kind::kPayment : Kind::kPaymentReversal;
  Record record{{.side = Side::kInternal, .kind = kind, .currency = currency, .amount_minor = std::abs(signed_minor)}};
  if (charges_minor != 0) record.fee_minor = charges_minor;
  const auto show = [&](const auto& listing) {
    record.date = listing.day;
    record.occurred_at = SpanOf(listing.day, zone).begin;
    record.file_id = listing.file_id;
    record.line = listing.line;
    record.merchant_ref = listing.customer_ref;
    record.channel_ref = listing.bank_ref;
  };
  first_listing ? show(*first_listing) : show(*this);
  return record;
}

BankDay BankDay::Of(int64_t signed_minor) {
  // Entries of no amount are notes, which one statement may have and another not.
  if (signed_minor == 0) return {};
  return {signed_minor, std::abs(signed_minor), XXH3_64bits(&signed_minor, sizeof signed_minor)};
}

BankDay& BankDay::operator+=(const BankDay& other) {
  net_minor = CheckedAdd(net_minor, other.net_minor);
  turnover_minor = CheckedAdd(turnover_minor, other.turnover_minor);
  digest += other.digest;
  return *this;
}

}  // namespace reckon
