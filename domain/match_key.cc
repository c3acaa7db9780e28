#include "domain/match_key.h"

#include <fmt/core.h>
#include <zlib.h>

namespace reckon {

std::string MatchKey::Text() const {
  return fmt::format("{}{}/{}:{}/{}:{}/{}", Name(kind), keyless ? "?" : "", account.size(), account, order.size(),
                     order, reference);
}

MatchKey KeyOf(const RecordView& record, const KeyRules& rules) {
  const bool on_merchant_ref = rules.match_on == MatchOn::kMerchantRef;
  const auto reference = on_merchant_ref ? record.merchant_ref : record.channel_ref;
  const bool scoped = rules.refunds_scoped_to_order && record.kind == Kind::kRefund;
  return {.kind = record.kind,
          .keyless = reference.empty(),
          .reference = reference.empty() ? OtherReference(record, rules) : reference,
          .account = rules.by_account ? record.account : std::string_view(),
          .order = scoped ? record.order_ref : std::string_view()};
}

std::string_view OtherReference(const RecordView& record, const KeyRules& rules) {
  return rules.match_on == MatchOn::kMerchantRef ? record.channel_ref : record.merchant_ref;
}

RefHash HashReference(std::string_view reference) {
  return static_cast<RefHash>(crc32_z(0, reinterpret_cast<const Bytef*>(reference.data()), reference.size()));
}

}  // namespace reckon
