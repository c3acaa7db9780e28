#include "engine/delivery.h"

#include <fmt/core.h>

#include "domain/errors.h"
#include "engine/export_ids.h"

namespace reckon::engine {

ReconDate DayOfRecord(const RecordView& record, const MatchRules& rules) {
  const ReconDate date = DateOf(record.occurred_at, rules.zone);
  if (date < kFirstRecordDay || date > kLastRecordDay) {
    throw InputRefused(fmt::format("payment_id {} is dated {}, outside the years {} to {}", PlainId(record.payment_id),
                                   FormatDate(date), kFirstRecordDay.year(), kLastRecordDay.year()));
  }
  return date;
}

}  // namespace reckon::engine
