#include "statements/proposal/mapping_proposal.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "statements/proposal/draft.h"
#include "statements/text.h"

namespace reckon::statements {
namespace {

using enum ColumnRole;
using namespace proposal;

// For a column whose name does not give it away. A word with a digit is rather an id, such as WX1001.
bool HoldsSeveralWaysToPay(const Draft& draft, const ColumnProfile& column) {
  const auto is_a_way = [](const std::string& word) {
    return NamesAWayToPay(word) && std::ranges::none_of(word, absl::ascii_isdigit);
  };
  const auto is_ours = [&](const std::string& word) { return NamesChannel(word, draft.purpose().channel); };
  return draft.IsFull(&column) && !IsKnownColumnName(column.name()) && column.words().size() > 1 &&
         std::ranges::all_of(column.words(), is_a_way) && !std::ranges::all_of(column.words(), is_ours);
}

// It is proposed for one value too, since a later export may have others.
void ProposeFilter(Draft& draft) {
  Profile column = draft.Take(kChannel, HoldsWords);
  if (column == nullptr) column = draft.TakeOnly([&](const auto& c) { return HoldsSeveralWaysToPay(draft, c); });
  if (column == nullptr) return;
  draft.CountOnlyRowsWith(*column);
  Texts ours;
  Texts others;
  for (const std::string& word : column->words())
    (NamesChannel(word, draft.purpose().channel) ? ours : others).push_back(word);
  const std::string key = "filter." + TomlText(column->name());
  if (ours.empty() || !std::ranges::all_of(others, NamesAWayToPay)) {
    return draft.Ask(key, fmt::format("List those of {} that are this channel's", TomlList(WordsOf(*column))),
                     TomlList(ours.empty() ? others : ours));
  }
  draft.Set(key, TomlList(ours));
  if (!others.empty()) draft.Note("the filter leaves out " + Listed(others));
}

Fits HoldsIds(const Draft& draft) {
  return [&draft](const ColumnProfile& c) {
    const bool holds_money = HoldsAmounts(c) && !c.amounts().decimal_marks.empty();
    return draft.IsFull(&c) && c.is_unique() && !HoldsTimes(c) && !holds_money;
  };
}

void ProposeId(Draft& draft, Profile own_refund_id, const std::vector<Profile>& references) {
  const Fits is_full = [&](const ColumnProfile& column) { return draft.IsFull(&column); };
  if (draft.Map("payment_id", draft.Take(kId, is_full)) != nullptr) return;
  if (draft.IsFull(own_refund_id) && own_refund_id->is_unique()) return draft.MapFirstOf("payment_id", {own_refund_id});
  const auto unique = std::ranges::find_if(references, [&](Profile c) { return draft.IsFull(c) && c->is_unique(); });
  if (unique == references.end()) {
    return draft.Ask(
        "columns.payment_id",
        "Which column has an id for each payment, attempt or refund? Rows that share one are versions, and "
        "only one counts: if a row is a line item, export whole orders instead." +
            draft.Among(HoldsIds(draft)));
  }
  draft.Map("payment_id", *unique);
  draft.Note(fmt::format("no column is an id, so {} stands for one: two rows that share it are one record",
                         Quoted((*unique)->name())));
}

// The column of refunds' numbers whose name or values show that they are the provider's.
Profile TakeProvidersRefundId(Draft& draft) {
  const Fits names_provider = [](const ColumnProfile& c) { return IsFilled(c) && IsOfAProvider(c.name()); };
  const Fits names_channel = [&](const ColumnProfile& c) {
    return names_provider(c) && NamesChannel(c.name(), draft.purpose().channel);
  };
  for (const Fits& fits : {names_channel, names_provider, Fits(&ColumnProfile::has_stripe_refund_ids)}) {
    if (const Profile column = draft.Take(kRefundId, fits)) return column;
  }
  return draft.Take(kRefundNumber, &ColumnProfile::has_stripe_refund_ids);
}

// Returns whether the file is one of refunds.
bool ProposeReferences(Draft& draft) {
  const MappingPurpose& purpose = draft.purpose();
  Profile refund_id = TakeProvidersRefundId(draft);
  Profile refund = draft.Take(kRefundNumber, IsFilled);
  // A plain "Refund ID" may be either side's number. It is our own if another column has the provider's.
  Profile plain_id = draft.Take(kRefundId, [](const auto& c) { return IsFilled(c) && !IsOfAProvider(c.name()); });
  const bool of_refunds = draft.IsFull(refund) || draft.IsFull(refund_id) || draft.IsFull(plain_id) ||
                          SpeaksOfRefunds(purpose.further_export);
  if (of_refunds && refund_id == nullptr) refund_id = draft.TakeOnly(&ColumnProfile::has_stripe_refund_ids);
  if (refund == nullptr && purpose.match_on == MatchOn::kMerchantRef) {
    refund = plain_id;
  } else if (refund_id == nullptr) {
    refund_id = std::exchange(plain_id, nullptr);
  }
  const Profile order = draft.Take(kOrder);
  const Profile transaction = draft.Take(kTransaction);
  std::vector<Profile> own = {refund, of_refunds ? nullptr : order};
  std::vector<Profile> theirs = {refund_id, of_refunds ? nullptr : transaction};
  std::erase(own, nullptr);
  std::erase(theirs, nullptr);
  draft.MapFirstOf("merchant_ref", own);
  draft.MapFirstOf("channel_ref", theirs);
  if (of_refunds) draft.Map("order_ref", order);

  const char* of = of_refunds ? "refund" : "order";
  if (theirs.empty() && purpose.match_on == MatchOn::kChannelRef) {
    draft.Ask("columns.channel_ref",
              fmt::format("This channel matches on its own number for each {}. Which column has it?{}", of,
                          draft.Among(&ColumnProfile::is_unique)));
  } else if (own.empty() && (theirs.empty() || purpose.match_on == MatchOn::kMerchantRef)) {
    draft.Ask("columns.merchant_ref", fmt::format("Which column has your number for the {}, as the channel knows it?{}",
                                                  of, draft.Among(HoldsIds(draft))));
  }
  draft.Map("account", draft.Take(kAccount));
  own.insert(own.end(), theirs.begin(), theirs.end());
  if (draft.IsFor(MappedFile::kRecords)) ProposeId(draft, plain_id, own);
  return of_refunds;
}

// Returns the columns of the text, which our own records do not need.
std::vector<Profile> ProposePartyAndText(Draft& draft) {
  draft.Map("party", draft.Take(kParty));
  std::vector<Profile> texts;
  if (draft.IsFor(MappedFile::kRecords)) return texts;
  while (const Profile text = draft.Take(kText)) texts.push_back(text);
  draft.MapFirstOf("text", texts);
  return texts;
}

void ProposeBankTexts(Draft& draft) {
  const std::vector<Profile> texts = ProposePartyAndText(draft);
  const Profile reference = draft.Map("merchant_ref", draft.Take(kOrder));
  draft.Map("channel_ref", draft.Take(kTransaction));
  if (!texts.empty() || reference != nullptr) return;
  const Fits holds_text = [](const ColumnProfile& column) { return !HoldsAmounts(column) && !HoldsTimes(column); };
  draft.Ask("columns.text", "Which column has the text in which a payout's reference comes?" + draft.Among(holds_text));
}

void ProposeStatus(Draft& draft, bool some_lack_payment_time) {
  const Fits holds_states = [](const ColumnProfile& c) {
    return HoldsWords(c) && !HoldsTimes(c) && c.amounts().decimal_marks.empty();
  };
  const Profile status = draft.Map("status", draft.Take(kStatus, holds_states));
  if (status == nullptr && draft.IsFor(MappedFile::kBank)) return;
  if (status == nullptr && some_lack_payment_time) {
    return draft.Ask("columns.status", "Some rows have no time of payment. Which column says whether a row is paid?" +
                                           draft.Among(holds_states));
  }
  if (status == nullptr) {
    draft.Set("constants.status", R"("SUCCESS")");
    return draft.Note("no column has a status, so every row counts as paid");
  }
  const auto has = [&](std::string_view ending) {
    return std::ranges::any_of(status->words(), [&](const std::string& word) { return Plain(word).ends_with(ending); });
  };
  // In some shops an order is "processing" once it is paid, and "completed" once it is shipped.
  const bool is_shop = has("completed") || has("complete");
  const auto meant_by = [&](std::string_view word) {
    return is_shop && Plain(word).ends_with("processing") ? std::nullopt : StatusMeantBy(word);
  };
  draft.MapWords<Status>("statuses", *status, meant_by, Status::kInit);
  if (has("refunded") || has("退款"))
    draft.Note(
        "a refunded order counts as paid; its refund needs a row of its own, which may come in a further export");
}

}  // namespace

MappingProposal ProposeMapping(const TableProfile& table, const MappingPurpose& purpose) {
  Draft draft(table, purpose);
  if (!table.sheet.empty()) {
    draft.Set("sheet", TomlText(table.sheet));
    draft.Note("several sheets hold a table, and this one is only the likeliest");
  }
  if (draft.IsFor(MappedFile::kRecords)) ProposeFilter(draft);
  if (draft.IsFor(MappedFile::kBank)) ProposeBankTexts(draft);
  if (purpose.for_bank_rules) ProposePartyAndText(draft);
  const bool of_refunds = !draft.IsFor(MappedFile::kBank) && ProposeReferences(draft);
  ProposeMoney(draft, of_refunds);
  ProposeStatus(draft, ProposeTime(draft, of_refunds));
  return std::move(draft).Finish();
}

std::string TomlText(std::string_view text) {
  if (!IsUtf8(text)) Refuse("{} is not UTF-8; give the file's encoding, such as GBK or windows-1252", Quoted(text));
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += absl::ascii_iscntrl(c) ? fmt::format("\\u{:04X}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

}  // namespace reckon::statements
