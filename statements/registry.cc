#include <array>

#include "statements/format.h"
#include "statements/text.h"

namespace reckon::statements {

// Files are recognised in this order.
// clang-format off
#define RECKON_FORMATS(FORMAT) \
  FORMAT(kWechatTrade) \
  FORMAT(kWechatFundflow) \
  FORMAT(kAlipayTrade) \
  FORMAT(kAlipayAccount) \
  FORMAT(kUnionpay) \
  FORMAT(kAdyenSettlement) \
  FORMAT(kStripeItemized) \
  FORMAT(kPaypalStl) \
  FORMAT(kPaypalActivity) \
  FORMAT(kCamt053) \
  FORMAT(kCamt052) \
  FORMAT(kCamt054) \
  FORMAT(kOfx) \
  FORMAT(kMt940) \
  FORMAT(kMt942) \
  FORMAT(kBai2) \
  FORMAT(kMapped)
// clang-format on

#define RECKON_DECLARE(format) extern const Format format;
#define RECKON_LIST(format) &(format),

RECKON_FORMATS(RECKON_DECLARE)

std::span<const Format* const> AllFormats() {
  static constexpr std::array kFormats = {RECKON_FORMATS(RECKON_LIST)};
  return kFormats;
}

const Format& FormatNamed(std::string_view name) {
  std::string names;
  for (const Format* format : AllFormats()) {
    if (format->name == name) return *format;
    names.append(names.empty() ? "" : ", ").append(format->name);
  }
  throw UsageError(fmt::format("unknown format {}; the formats are {}", Quoted(name), names));
}

}  // namespace reckon::statements
