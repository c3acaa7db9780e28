#include <fmt/core.h>

#include <algorithm>

#include "adapters/channels/channels.h"
#include "adapters/channels/link.h"
#include "adapters/channels/reply.h"
#include "adapters/http/url.h"
#include "domain/errors.h"

namespace reckon::channels {
namespace {

constexpr int kMostRuns = 5;

int64_t Seconds(Instant instant) { return ToUnixMillis(instant) / 1000; }

class StripeReports final : public StatementSource {
 public:
  StripeReports(const SourceContext& context, const StripeSettings& settings)
      : context_(context), settings_(settings), server_(context.config.api->server) {}

  Availability Probe(ReconDate date) override { return Judge(ReportType(), date); }

  std::vector<DownloadedFile> Download(ReconDate date) override {
    const Reply type = ReportType();
    const Availability report = Judge(type, date);
    if (report.state != State::kReady) throw SourceNotReady(report.detail);
    const Reply run = FinishedRun(Parameters(date, type.Integer("/data_available_start")));
    const std::string link = run.Required("/result/url");
    if (!SameServer(link, settings_.files_url)) {
      throw PermanentFailure(fmt::format("the report is at {}, but only files_url gets the key", PrintableUrl(link)));
    }
    const std::string name = fmt::format("stripe-{}.csv", FormatDate(date));
    IncomingFile file(context_);
    file.Fetch(link, {.bearer_token = settings_.secret_key});
    // The report has neither totals nor a hash.
    if (const int64_t size = run.Integer("/result/size"); size != file.size()) {
      throw InputRefused(fmt::format("{}: wrong size: expected {} bytes, got {}", name, size, file.size()));
    }
    return {file.Keep(name, PrintableUrl(link))};
  }

 private:
  HttpRequest Request(const std::string& path) const {
    return {.url = server_.url + "/v1/reporting/" + path,
            .auth = {.bearer_token = settings_.secret_key},
            .ca_file = server_.ca_file};
  }

  static Reply BodyOf(const HttpResponse& response) {
    Reply body(response.body);
    if (response.status == 200) return body;
    // The message of a 401 quotes part of the key.
    const std::string said = fmt::format("Stripe answers HTTP {}: {}", response.status,
                                         response.status == 401 ? "the key is wrong" : body.Text("/error/message"));
    if (response.status >= 500 || response.status == 409 || response.status == 429) throw TransportError(said);
    throw PermanentFailure(said);
  }

  Reply ReportType() const { return BodyOf(Send(Request("report_types/" + UrlEscape(settings_.report_type)))); }

  Span DaySpan(ReconDate date) const { return SpanOf(date, context_.config.channel.rules.zone); }

  Availability Judge(const Reply& type, ReconDate date) const {
    const Span day = DaySpan(date);
    if (const int64_t end = type.Integer("/data_available_end"); end < Seconds(day.end)) {
      return {State::kComing, "Stripe has data only up to " + FormatInstant(FromUnixMillis(end * 1000))};
    }
    if (const int64_t start = type.Integer("/data_available_start"); start >= Seconds(day.end)) {
      return {State::kMissing, "Stripe has data only from " + FormatInstant(FromUnixMillis(start * 1000))};
    }
    return {State::kReady, settings_.report_type};
  }

  std::string Parameters(ReconDate date, int64_t first_second) const {
    std::vector<std::string> columns = {"balance_transaction_id",
                                        "created_utc",
                                        "currency",
                                        "gross",
                                        "fee",
                                        "net",
                                        "reporting_category",
                                        "source_id",
                                        "charge_id",
                                        "payment_intent_id",
                                        "customer_facing_amount",
                                        "customer_facing_currency",
                                        "automatic_payout_id",
                                        "payment_metadata[merchant_ref]",
                                        "refund_metadata[merchant_ref]"};
    for (const auto& [field, column] : context_.config.statement.options.mapping.row.columns) {
      if (std::ranges::find(columns, column) == columns.end()) columns.push_back(column);
    }
    const Span day = DaySpan(date);
    // The account's first day starts when its data does.
    std::string form =
        fmt::format("report_type={}&parameters[interval_start]={}&parameters[interval_end]={}",
                    UrlEscape(settings_.report_type), std::max(Seconds(day.begin), first_second), Seconds(day.end));
    for (const std::string& column : columns) form += "&parameters[columns][]=" + UrlEscape(column);
    return form;
  }

  // The idempotency key follows from the request, so every try, on any worker, meets the same run. Stripe repeats a
  // key's failure too, so each failure leads to the next key.
  Reply FinishedRun(const std::string& parameters) const {
    std::string failure;
    for (int number = 1; number <= kMostRuns; ++number) {
      context_.keep_going();
      HttpRequest create = Request("report_runs");
      create.method = "POST";
      create.body = parameters;
      create.headers = {
          {"Idempotency-Key", fmt::format("reckon-{}-{}", HexDigest(DigestKind::kSha256, parameters), number)}};
      const HttpResponse created = Send(create);
      if (created.status >= 500 && FindHeader(created.headers, "Idempotent-Replayed") == "true") {
        failure = fmt::format("HTTP {}", created.status);
        continue;
      }
      const std::string id = BodyOf(created).Required("/id");
      Reply run = BodyOf(Send(Request("report_runs/" + UrlEscape(id))));
      const std::string status = run.Required("/status");
      if (status == "succeeded") return run;
      if (status != "failed") throw SourceNotReady(fmt::format("Stripe's report run {} is {}", id, status));
      failure = run.Text("/error");
    }
    throw PermanentFailure(fmt::format("{} report runs failed at Stripe, the last with: {}", kMostRuns, failure));
  }

  SourceContext context_;
  const StripeSettings& settings_;
  const SourceSettings& server_;
};

}  // namespace

std::unique_ptr<StatementSource> OpenApi(const SourceContext& context, const StripeSettings& settings) {
  return std::make_unique<StripeReports>(context, settings);
}

}  // namespace reckon::channels
