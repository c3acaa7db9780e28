#include "operations/payouts.h"

#include "console/route.h"
#include "console/views.h"
#include "operations/journals.h"
#include "operations/payout_choices.h"
#include "operations/runs.h"

namespace reckon::console {
namespace {

using mysql::Sql;
using operations::Channels;

constexpr size_t kMostListed = 500;

operations::Runs RunsOf(const Call& call) { return {call.resources, call.temporal, call.caller.name}; }

Channels ChosenChannels(const Call& call) {
  return operations::VisibleChannels(call.resources, call.caller, call.query.Text("channel"));
}

Sql InRange(const Call& call, const Sql& column) {
  Sql range("TRUE");
  if (const auto from = call.query.Date("from")) range.Add(" AND ? >= ?", column, from);
  if (const auto to = call.query.Date("to")) range.Add(" AND ? <= ?", column, to);
  return range;
}

template <class Item, class Show>
Json NewestFirst(std::vector<Item> oldest_first, Show show) {
  std::ranges::reverse(oldest_first);
  oldest_first.resize(std::min(oldest_first.size(), kMostListed));
  return Json::List(oldest_first, show);
}

Json ShowPayout(const store::Channel& channel, const store::StoredPayout& p) {
  return Json::Object({{"id", p.id},
                       {"channel", channel.name},
                       {"date", p.date},
                       {"batch", p.batch},
                       {"reference", p.reference},
                       {"amount", Json::Money(p.amount_minor, p.currency)},
                       {"state", p.state},
                       {"paid_on", p.paid_on},
                       {"due_on", p.due_on},
                       {"booked_on", p.booked_on},
                       {"rule", p.rule},
                       {"confidence", p.confidence()},
                       {"deducted", Json::Money(p.deducted_minor, p.currency)},
                       {"diff_id", p.diff_id}});
}

Json ShowBatch(const store::Channel& channel, const SettlementGroup& g) {
  const auto money = [&](int64_t minor) { return Json::Money(minor, g.currency); };
  return Json::Object({{"channel", channel.name},
                       {"name", g.name},
                       {"date", g.date},
                       {"outcome", g.outcome},
                       {"rule", g.rule},
                       {"confidence", ConfidenceOf(g.rule)},
                       {"records", g.sums.count},
                       {"payments", money(g.sums.payments_minor)},
                       {"refunds", money(g.sums.refunds_minor)},
                       {"chargebacks", money(g.sums.chargebacks_minor)},
                       {"fees", money(g.sums.fees_minor)},
                       {"adjustments", money(g.sums.adjustments_minor)},
                       {"net", money(g.sums.net_minor)},
                       {"paid", money(g.paid_minor)}});
}

Json ShowEntry(const operations::PayoutEntry& found) {
  const BankLine& e = found.entry;
  return Json::Object({{"id", e.id},
                       {"suggested", found.suggested},
                       {"booked_on", e.day},
                       {"amount", Json::Money(e.signed_minor, e.currency)},
                       {"charges", Json::Money(e.charges_minor, e.currency)},
                       {"bank_ref", e.bank_ref},
                       {"text", e.text.empty() ? e.customer_ref : e.text},
                       {"file", found.file},
                       {"line", e.line}});
}

Json ShowJournal(const store::Channel& channel, const store::Journal& j) {
  const auto show_line = [](const JournalLine& line) {
    const auto side = [&](int64_t minor) { return minor > 0 ? Json::Money(minor, line.currency) : Json(); };
    return Json::Object(
        {{"account", line.account}, {"debit", side(line.amount_minor)}, {"credit", side(-line.amount_minor)}});
  };
  return Json::Object({{"id", j.id},
                       {"channel", channel.name},
                       {"diff_id", j.diff_id},
                       {"date", j.date},
                       {"state", j.state},
                       {"journal_no", j.number},
                       {"reverses", j.reverses},
                       {"memo", j.memo},
                       {"lines", Json::List(j.lines, show_line)},
                       {"proposed_by", j.proposed_by},
                       {"approval_id", j.approval_id},
                       {"approved_by", j.approved_by},
                       {"published_at", j.published_at}});
}

Response ListPayouts(const Call& call) {
  const Channels channels = ChosenChannels(call);
  Sql selection("p.channel_id IN (?) AND ?", mysql::Pluck(channels, &store::Channel::id),
                InRange(call, "p.recon_date"));
  if (const auto state = call.query.Choice<PayoutState>("state")) selection.Add(" AND p.state = ?", state);
  return Items(NewestFirst(
      store::FindPayouts(*call.resources.pool().Get(), selection),
      [&](const store::StoredPayout& p) { return ShowPayout(operations::ChannelWithId(channels, p.channel_id), p); }));
}

Response ShowTrail(const Call& call) {
  const auto found = operations::GetPayout(call.resources, call.caller, call.Id());
  const auto trail = operations::FollowPayout(call.resources, *found.channel, found.payout);
  std::vector<Json> together;
  for (const store::Channel* channel : operations::VisibleChannels(call.resources, call.caller)) {
    for (const store::StoredPayout& other : trail.together_with) {
      if (other.channel_id == channel->id) together.push_back(ShowPayout(*channel, other));
    }
  }
  return Ok(Json::Object({{"payout", ShowPayout(*found.channel, found.payout)},
                          {"batch", trail.batch ? ShowBatch(*found.channel, *trail.batch) : Json()},
                          {"arrived_with", Json::Array(together)},
                          {"entries", Json::List(trail.entries, ShowEntry)}}));
}

Response Match(const Call& call) {
  const auto request = operations::MatchPayout(call.resources, RunsOf(call), call.caller, call.Id(),
                                               call.body.RequiredInteger("entry_id"), call.body.RequiredText("reason"));
  return Ok(Json::Object({{"approval", request ? ShowApproval(call.caller, *request) : Json()}}));
}

Response Unmatch(const Call& call) {
  operations::UnmatchPayout(call.resources, RunsOf(call), call.caller, call.Id(), call.body.RequiredText("reason"));
  return Done();
}

Response ListBatches(const Call& call) {
  using Listed = std::pair<const store::Channel*, SettlementGroup>;
  std::vector<Listed> batches;
  for (const store::Channel* channel : ChosenChannels(call)) {
    for (auto& group : store::FindSettlements(*call.resources.pool().Get(), *channel, InRange(call, "recon_date"))) {
      batches.emplace_back(channel, std::move(group));
    }
  }
  std::ranges::stable_sort(batches, {}, [](const Listed& batch) { return batch.second.date; });
  return Items(
      NewestFirst(std::move(batches), [](const Listed& batch) { return ShowBatch(*batch.first, batch.second); }));
}

Response Settle(const Call& call) {
  RunsOf(call).Settle(call.Channel().name, operations::FetchFromBank::kYes);
  return Done();
}

Response ListJournals(const Call& call) {
  const Channels channels = ChosenChannels(call);
  Sql selection("j.channel_id IN (?) AND ?", mysql::Pluck(channels, &store::Channel::id),
                InRange(call, "j.recon_date"));
  if (const auto state = call.query.Choice<store::JournalState>("state")) selection.Add(" AND j.state = ?", state);
  return Items(NewestFirst(
      operations::ListJournals(call.resources, call.caller, selection),
      [&](const store::Journal& j) { return ShowJournal(operations::ChannelWithId(channels, j.channel_id), j); }));
}

Response ExportJournals(const Call& call) {
  auto stream = [csv = operations::PublishedJournalsCsv(call.resources, call.caller, call.query.RequiredText("channel"),
                                                        call.query.Integer("after").value_or(0))](
                    const HttpServer::Sink& write) { write(csv); };
  return Download("journals.csv", std::move(stream), "text/csv; charset=utf-8");
}

template <auto kRequest>
Response Ask(const Call& call) {
  return Ok(
      ShowApproval(call.caller, kRequest(call.resources, call.caller, call.Id(), call.body.RequiredText("reason"))));
}

}  // namespace

Routes PayoutRoutes() {
  return {{"GET", "/api/payouts", Role::kViewer, Scope::kChannel, ListPayouts},
          {"GET", "/api/payouts/{id}", Role::kViewer, Scope::kChannel, ShowTrail},
          {"POST", "/api/payouts/{id}/match", Role::kOperator, Scope::kChannel, Match},
          {"POST", "/api/payouts/{id}/unmatch", Role::kOperator, Scope::kChannel, Unmatch},
          {"GET", "/api/settlements", Role::kViewer, Scope::kChannel, ListBatches},
          {"POST", "/api/settlements/{channel}/refresh", Role::kOperator, Scope::kChannel, Settle},
          {"GET", "/api/journals", Role::kViewer, Scope::kChannel, ListJournals},
          {"GET", "/api/journals/export", Role::kViewer, Scope::kChannel, ExportJournals},
          {"POST", "/api/journals/{id}/submit", Role::kOperator, Scope::kChannel, Ask<operations::SubmitJournal>},
          {"POST", "/api/journals/{id}/reverse", Role::kOperator, Scope::kChannel, Ask<operations::ReverseJournal>}};
}

}  // namespace reckon::console
