#include "engine/export_ids.h"

#include <fmt/core.h>

#include "domain/errors.h"

namespace reckon::engine {

ExportIds::ExportIds(std::string_view export_name) {
  if (!export_name.empty()) filed_ = '\0' + std::string(export_name) + '\0';
  prefix_size_ = filed_.size();
}

std::string_view ExportIds::FiledId(std::string_view payment_id) {
  if (prefix_size_ == 0) return payment_id;
  if (prefix_size_ + payment_id.size() > kMaxReferenceBytes)
    throw InputRefused(
        fmt::format("a payment_id of this export may have at most {} bytes", kMaxReferenceBytes - prefix_size_));
  filed_.resize(prefix_size_);
  return filed_.append(payment_id);
}

}  // namespace reckon::engine
