#include "domain/match_key.h"

#include <fmt/core.h>
#include <libdeflate.h>

namespace reckon {

std::string MatchKey::Text() const {
  return fmt::format("{}{}/{}:{}/{}:{}/{}", Name(kind), keyless ? "?" : "", account.size(), account, order.size(),
                     order, reference);
}

RefHash HashReference(std::string_view reference) { return libdeflate_crc32(0, reference.data(), reference.size()); }

}  // namespace reckon
