#include "operations/feeds.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <set>

#include "feeds/day_check.h"
#include "feeds/reader.h"
#include "jobs/chosen_channels.h"
#include "jobs/commands/commands.h"
#include "jobs/interruption.h"
#include "jobs/judge_again.h"
#include "jobs/session.h"
#include "store/rebuilds.h"

namespace reckon::jobs {
namespace {

using feeds::Feed;
using store::OpenRejectFilter;

constexpr int64_t kMostListed = 1000;

std::vector<Feed> Chosen(const Invocation& call, Resources& resources) {
  return operations::FindFeeds(resources, call.Text("--channel"), call.Text("--feed"));
}

std::string ReasonOf(const Invocation& call) {
  std::string reason = *call.Text("--reason");
  if (absl::StripAsciiWhitespace(reason).empty()) throw UsageError("--reason must say why");
  return reason;
}

// The events that the command line names.
OpenRejectFilter ChosenEvents(const Invocation& call) {
  if (call.Has("id") == call.Has("--all")) throw UsageError("give either the id of an event, or --all");
  return {.id = call.Integer("id", 1, INT64_MAX)};
}

void JudgeChannelsAgain(const Invocation& call, Resources& resources, const std::set<std::string>& channels) {
  for (const std::string& channel : channels) JudgeAgain(call, resources, channel);
}

Exit List(const Invocation& call) {
  const auto resources = OpenDatabase(call);
  const auto db = resources->pool().Get();
  const Instant now = store::Now(*db);
  Listing listing(call.output, {"channel", "feed", "type", "position", "complete_from", "complete_until", "lag_seconds",
                                "unreadable", "+read_at", "problem"});
  for (const Feed& feed : Chosen(call, *resources)) {
    const auto state = feeds::ReadSourceState(*db, feed);
    const Coverage coverage = store::ReadFeedState(*db, feed.channel).coverage_by_source[feed.config.name];
    std::optional<Instant> from;
    std::optional<Instant> until;
    std::optional<int64_t> lag;
    if (!coverage.spans().empty()) {
      from = coverage.spans().back().begin;
      until = coverage.spans().back().end;
      lag = std::chrono::floor<std::chrono::seconds>(now - *until).count();
    }
    const absl::TimeZone zone = feed.channel.rules.zone;
    listing.Add({feed.channel.name, feed.config.name, feed.config.type, state.progress.position, TimeText(from, zone),
                 TimeText(until, zone), lag, store::CountOpenRejects(*db, feed.Key()), TimeText(state.read_at, zone),
                 store::HoldOfRebuild(*db, feed.channel).value_or(state.progress.problem)});
  }
  listing.Finish("No feeds are configured.");
  return FinishForAllChannels(call, *resources);
}

Exit Pull(const Invocation& call) {
  const auto resources = OpenDatabase(call);
  resources->RequireSecrets();
  Listing listing(call.output,
                  {"channel", "feed", "added", "updated", "outdated", "unreadable", "problem", "withdrawn"});
  std::set<std::string> channels;
  std::exception_ptr first_failure;
  for (const Feed& feed : Chosen(call, *resources)) {
    if (!feeds::IsPulled(feed)) continue;
    feeds::Reader reader(feed, ThrowIfInterrupted);
    auto outcome = feeds::Reader::Outcome::kMore;
    std::optional<std::string> problem;
    try {
      for (; outcome == feeds::Reader::Outcome::kMore; outcome = reader.Step()) ThrowIfInterrupted();
    } catch (const std::exception& error) {
      ThrowIfInterrupted();
      problem = error.what();
      if (!first_failure) first_failure = std::current_exception();
    }
    if (outcome == feeds::Reader::Outcome::kReadElsewhere) problem = "left to the process that is reading it";
    const auto db = resources->pool().Get();
    const feeds::Tally& tally = reader.tally();
    listing.Add({feed.channel.name, feed.config.name, tally.added, tally.updated, tally.outdated,
                 store::CountOpenRejects(*db, feed.Key()),
                 problem.value_or(feeds::ReadSourceState(*db, feed).progress.problem), tally.withdrawn});
    if (!store::HoldOfRebuild(*db, feed.channel)) channels.insert(feed.channel.name);
  }
  listing.Finish("No feeds to pull from are configured.");
  JudgeChannelsAgain(call, *resources, channels);
  if (first_failure) std::rethrow_exception(first_failure);
  return FinishForAllChannels(call, *resources);
}

Exit ListUnreadable(const Invocation& call) {
  const auto resources = OpenDatabase(call);
  Listing listing(call.output, {"id", "channel", "feed", "place", "subject", "+created_at", "cause"});
  for (const Feed& feed : Chosen(call, *resources)) {
    for (const auto& event : store::OpenRejects(*resources->pool().Get(), feed.Key(), {}, kMostListed)) {
      listing.Add({event.id, feed.channel.name, feed.config.name, event.evidence.place, event.subject,
                   TimeText(event.created_at, feed.channel.rules.zone), event.cause});
    }
  }
  listing.Finish("No unreadable events.");
  return FinishForAllChannels(call, *resources);
}

Exit Show(const Invocation& call) {
  const int64_t id = *call.Integer("id", 1, INT64_MAX);
  const auto resources = OpenDatabase(call);
  for (const Feed& feed : Chosen(call, *resources)) {
    const auto found = store::RejectWithId(*resources->pool().Get(), feed.Key(), id);
    if (!found) continue;
    const feeds::Reject& event = *found;
    PrintDocument(call.output, {{"id", event.id},
                                {"channel", feed.channel.name},
                                {"feed", feed.config.name},
                                {"place", event.evidence.place},
                                {"subject", event.subject},
                                {"cause", event.cause},
                                {"created_at", TimeText(event.created_at, feed.channel.rules.zone)},
                                {"resolved_at", TimeText(event.resolved_at, feed.channel.rules.zone)},
                                {"resolution", event.resolution},
                                {"content", event.evidence.content}});
    return Exit::kDone;
  }
  throw UsageError(fmt::format("there is no event {}", id));
}

// Applies `resolve` to the chosen open events. Throws InputRefused if any of them stays open.
Exit ResolveEvents(const Invocation& call,
                   const std::function<int64_t(store::Connection&, const Feed&, const OpenRejectFilter&)>& resolve) {
  const OpenRejectFilter events = ChosenEvents(call);
  const auto resources = OpenDatabase(call);
  int64_t resolved = 0;
  std::set<std::string> channels;
  std::optional<feeds::Reject> left;
  for (const Feed& feed : Chosen(call, *resources)) {
    const auto db = resources->pool().Get();
    const int64_t count = resolve(*db, feed, events);
    resolved += count;
    if (count > 0) channels.insert(feed.channel.name);
    const auto open = store::OpenRejects(*db, feed.Key(), events, 1);
    if (!open.empty()) left = open.front();
  }
  if (call.Has("id") && resolved == 0 && !left) throw UsageError("there is no open event " + *call.Text("id"));
  PrintDocument(call.output, {{"resolved", resolved}});
  JudgeChannelsAgain(call, *resources, channels);
  if (left) throw InputRefused(fmt::format("event {} is still unreadable: {}", left->id, left->cause));
  return Exit::kDone;
}

Exit Retry(const Invocation& call) {
  return ResolveEvents(call, [&](store::Connection& db, const Feed& feed, const OpenRejectFilter& events) {
    return feeds::RetryRejects(db, feed, events, call.Actor());
  });
}

Exit Dismiss(const Invocation& call) {
  const std::string reason = ReasonOf(call);
  return ResolveEvents(call, [&](store::Connection& db, const Feed& feed, const OpenRejectFilter& events) {
    return feeds::DismissRejects(db, feed, events, call.Actor(), reason);
  });
}

Exit Replace(const Invocation& call) {
  const std::string reason = ReasonOf(call);
  return ResolveEvents(call, [&](store::Connection& db, const Feed& feed, const OpenRejectFilter& event) {
    const auto open = store::OpenRejects(db, feed.Key(), event, 1);
    if (open.empty()) return 0;
    const auto result = feeds::ReplaceWithRefusedFile(db, feed, open.front(), call.Actor(), reason, ThrowIfInterrupted);
    PrintProgress(fmt::format("import {} withdrew {} records", *result.import_id, result.withdrawn));
    return 1;
  });
}

void ListMismatches(const Feed& feed, const feeds::DayCheck& check, Listing& listing) {
  const auto describe = [](const std::optional<Record>& r) {
    return r ? fmt::format("{} {}/{} {} {}", Name(r->kind), r->merchant_ref, r->channel_ref, Name(r->status),
                           FormatMoney(r->amount_minor, r->currency))
             : "missing";
  };
  PrintProgress(
      fmt::format("{}: the table has {}; Reckon has {}", feed.Label(), check.in_table.Text(), check.in_reckon.Text()));
  for (const auto& mismatch : check.mismatches) {
    listing.Add({feed.config.name, mismatch.payment_id,
                 mismatch.unreadable.empty() ? describe(mismatch.in_table) : "unreadable: " + mismatch.unreadable,
                 describe(mismatch.in_reckon)});
  }
}

Exit Check(const Invocation& call) {
  const ReconDate day = *call.Date("--date");
  const bool mend = call.Has("--mend");
  if (mend != call.Has("--reason") || (!mend && call.Has("--replace")))
    throw UsageError("--mend needs --reason, and --reason and --replace need --mend");
  const feeds::MendRequest request{call.Actor(), mend ? ReasonOf(call) : "", call.Has("--replace")};
  const auto resources = OpenDatabase(call);
  const auto feeds = operations::FeedsThatCanBeChecked(*resources, *call.Text("--channel"), day);
  if (feeds.empty()) throw UsageError("the channel has no mysql or postgresql feed whose table holds that day");
  Listing listing(call.output, {"feed", "payment_id", "in_table", "in_reckon"});
  std::vector<feeds::DayCheck> checks;
  for (const Feed& feed : feeds) {
    ListMismatches(feed, checks.emplace_back(feeds::CheckDay(feed, day, ThrowIfInterrupted)), listing);
  }
  listing.Finish("They agree.");
  for (size_t i = 0; i < feeds.size(); ++i) {
    if (checks[i].mismatches.empty()) continue;
    if (!mend) throw InputRefused("they differ; --mend takes the table's word");
    feeds::MendDay(feeds[i], day, checks[i], request, ThrowIfInterrupted);
    PrintProgress(fmt::format("{}: read {} records again; `reckon feeds unreadable` lists any that could not be taken",
                              feeds[i].Label(), checks[i].mismatches.size()));
    JudgeAgain(call, *resources, feeds[i].channel.name);
  }
  return Exit::kDone;
}

Exit Rewind(const Invocation& call) {
  const std::string reason = ReasonOf(call);
  const auto resources = OpenDatabase(call);
  const Feed feed = Chosen(call, *resources).front();
  if (!std::holds_alternative<KafkaFeed>(feed.config.from) && !std::holds_alternative<TableFeed>(feed.config.from)) {
    throw UsageError("only feeds of the types kafka, mysql and postgresql can be rewound");
  }
  feeds::Rewind(*resources->pool().Get(), feed, call.Actor(), reason);
  PrintDocument(call.output, {{"rewound", feed.Label()}});
  return Exit::kDone;
}

}  // namespace

Commands FeedsCommand() {
  const Option channel{"--channel", "NAME", "Only this channel's feeds"};
  const Option feed{"--feed", "NAME", "Only the feed of this name"};
  const Option id{"id", "ID", "An event, as `reckon feeds unreadable` lists it"};
  const Option all{"--all", "", "Every open event of the chosen feeds"};
  return {{"feeds", "List the live sources of your records, and how far each is complete", {channel, feed}, List},
          {"feeds pull", "Read the sources up to the present, and exit", {channel, feed, kNoWorkerOption}, Pull},
          {"feeds unreadable", "List the events that hold coverage back", {channel, feed}, ListUnreadable},
          {"feeds show", "Show an unreadable event in full", {{id.name, id.value, id.help, Option::kRequired}}, Show},
          {"feeds retry",
           "Read unreadable events again, by the present settings",
           {id, all, channel, feed, kByOption, kNoWorkerOption},
           Retry},
          {"feeds dismiss",
           "Let coverage go on without these events",
           {id, all, channel, feed, kReasonOption, kByOption, kNoWorkerOption},
           Dismiss},
          {"feeds replace",
           "Accept a feed's file that was refused for taking most of a day away, or for contradicting earlier files",
           {{id.name, id.value, id.help, Option::kRequired}, kReasonOption, kByOption, kNoWorkerOption},
           Replace},
          {"feeds check",
           "Hold a day's records against the tables of the mysql and postgresql feeds",
           {kChannelOption,
            kDateOption,
            {"--mend", "", "Take the table's word for those that differ"},
            {kReasonOption.name, kReasonOption.value, kReasonOption.help},
            {"--replace", "", "Mend even if that takes most of the day away"},
            kByOption,
            kNoWorkerOption},
           Check},
          {"feeds rewind",
           "Read a topic or table again from its start",
           {kChannelOption, {feed.name, feed.value, "The feed", Option::kRequired}, kReasonOption, kByOption},
           Rewind}};
}

}  // namespace reckon::jobs
