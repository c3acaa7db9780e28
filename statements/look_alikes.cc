#include "statements/look_alikes.h"

#include <absl/strings/ascii.h>

#include <string>

#include "statements/text.h"

namespace reckon::statements {
namespace {

struct LookAlike {
  // What the names of the channel's formats open with. Any other, such as `mapped`, may read the report.
  std::string_view channel;
  std::vector<std::string_view> columns;
  std::string_view name;
  std::string_view advice;
};

const std::vector<LookAlike>& LookAlikes() {
  constexpr std::string_view kFromStripe = "download the balance history, or an itemized balance or payout report";
  static const std::vector<LookAlike> kAll = {
      {"stripe_", {"Created", "Amount Refunded", "Seller Message"}, "Stripe's payments export", kFromStripe},
      {"stripe_", {"Created", "Amount Refunded", "Converted Amount"}, "Stripe's payments export", kFromStripe},
      {"stripe_", {"Arrival Date", "Source Type", "Balance Transaction"}, "Stripe's list of payouts", kFromStripe},
      {"adyen_",
       {"Psp Reference", "Record Type", "Main Amount"},
       "Adyen's payment accounting report",
       "download the settlement details report, or read this one as mapped, with the mapping in examples/mappings"},
  };
  return kAll;
}

std::string Lowered(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

}  // namespace

bool HasLineWith(std::string_view text, const std::vector<std::string_view>& words) {
  while (!text.empty()) {
    const std::string line = Lowered(text.substr(0, text.find_first_of("\r\n")));
    if (std::ranges::all_of(words, [&](std::string_view word) { return Contains(line, Lowered(word)); })) return true;
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return false;
}

void RefusePaypalTrr() {
  Refuse(
      "this is PayPal's transaction detail report (TRR), which is not read; fetch the settlement report (STL) for "
      "paypal_stl, or the activity download for paypal_activity");
}

void RefuseLookAlike(std::string_view head, const Format* format) {
  for (const LookAlike& report : LookAlikes()) {
    if (format != nullptr && !format->name.starts_with(report.channel)) continue;
    if (HasLineWith(head, report.columns))
      Refuse("line 1: this is {}, which is not read; {}", report.name, report.advice);
  }
  if (format == nullptr || !format->name.starts_with("paypal_") || format->recognises(head)) return;
  if (HasLineWith(head, {"CH", "Transaction Event Code", "Transactional Status"})) RefusePaypalTrr();
  for (const Format* other : AllFormats()) {
    if (other->name.starts_with("paypal_") && other->recognises(head)) {
      Refuse("line 1: this file is in the format {}, not {}", other->name, format->name);
    }
  }
}

}  // namespace reckon::statements
