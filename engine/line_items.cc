#include "engine/line_items.h"

#include <fmt/core.h>

#include "domain/time_versions.h"
#include "engine/export_ids.h"

namespace reckon::engine {

std::optional<std::string> LineItemFinder::Check(const RecordView& record) {
  // Numbers put rows in order, and two rows with one number are a conflict.
  if (!record.settled() || (record.version && !IsTimeVersion(record.version))) return std::nullopt;
  std::optional<std::string> doubt;
  if (record.occurred_at == last_.occurred_at && record.payment_id == last_.payment_id && record.kind == last_.kind &&
      record.version == last_.version && record.amount_minor != last_.amount_minor) {
    doubt = fmt::format(
        "line {}: payment_id {} is settled with {}, and with {} at the same time in line {}. Is there a row for "
        "each line item? Then map the order's total, or an id for each row",
        record.line, PlainId(record.payment_id), FormatMoney(record.amount_minor, record.currency),
        FormatMoney(last_.amount_minor, record.currency), last_.line);
  }
  last_.payment_id = record.payment_id;
  last_.kind = record.kind;
  last_.occurred_at = record.occurred_at;
  last_.version = record.version;
  last_.amount_minor = record.amount_minor;
  last_.line = record.line;
  return doubt;
}

}  // namespace reckon::engine
