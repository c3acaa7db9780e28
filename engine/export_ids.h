#pragma once

#include <string>
#include <string_view>

#include "domain/record.h"

// The ids of a further export are its own: order 1 and refund 1 are two records. So its versions are filed under the
// id with the export's name in front, while the record itself keeps the id that the merchant gave it.
namespace reckon::engine {

class ExportIds {
 public:
  // With an empty name, it changes nothing.
  explicit ExportIds(std::string_view export_name);

  // Both last until the next call. They throw InputRefused if the id is too long.
  std::string_view FiledId(std::string_view payment_id);
  RecordView Filed(RecordView record) {
    record.payment_id = FiledId(record.payment_id);
    return record;
  }

 private:
  std::string filed_;
  size_t prefix_size_ = 0;
};

// The id that the merchant gave.
inline std::string_view PlainId(std::string_view filed_id) {
  return filed_id.starts_with('\0') ? filed_id.substr(filed_id.find('\0', 1) + 1) : filed_id;
}

}  // namespace reckon::engine
