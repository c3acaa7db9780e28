#include "adapters/postgres/connection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <libpq-fe.h>
#include <poll.h>

#include "adapters/postgres/login.h"
#include "domain/errors.h"
#include "domain/lists.h"

namespace reckon::postgres {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kSilenceAtLogin = 15s;
constexpr auto kSilenceInQuery = 30min;
constexpr int kOldestVersion = 13'00'00;

// Each query has a transaction of its own. Settings of the session would reach other clients of a pooler.
constexpr const char* kBegin =
    "BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY; SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL TimeZone = 'UTC'; "
    "SET LOCAL extra_float_digits = 1; SET LOCAL bytea_output = hex; SET LOCAL row_security = off; "
    "SET LOCAL lock_timeout = '1min'";

std::string Describe(std::string cause) {
  std::ranges::replace_if(cause, absl::ascii_isspace, ' ');
  absl::RemoveExtraAsciiWhitespace(&cause);
  return "PostgreSQL: " + cause;
}

[[noreturn]] void ThrowFailedQuery(const PGresult* result) {
  const char* const code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const char* const cause = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  std::string message = Describe(cause != nullptr ? cause : PQresultErrorMessage(result));
  constexpr const char* kSyntaxOrAccess = "42";
  if (code == nullptr || !absl::StartsWith(code, kSyntaxOrAccess)) throw Error(message);
  if (absl::StrContains(message, "row-level security")) {
    message += ", which could hide rows; give the user BYPASSRLS, or read a view that the table's owner has made";
  }
  throw UsageError(message);
}

// libpq gives no code for a failed login.
[[noreturn]] void ThrowFailedLogin(const PGconn* native) {
  std::string message = Describe(PQerrorMessage(native));
  const auto says = [&](const char* words) { return absl::StrContains(message, words); };
  if (says("does not match host name")) {
    message += ". If the authority in ca_file signs for this server alone, set verify_host_name = false";
  }
  if (PQconnectionNeedsPassword(native) != 0 || says("authentication failed") || says("does not exist")) {
    throw UsageError(message);
  }
  throw Error(message);
}

}  // namespace

std::string Query::Bind(std::string value) {
  values.push_back(std::move(value));
  return fmt::format("${}", values.size());
}

std::string QuotedName(std::string_view name) {
  return fmt::format("\"{}\"", absl::StrReplaceAll(std::string(name), {{"\"", "\"\""}}));
}

Connection::Connection(const Settings& settings, std::function<void()> keep_going)
    : native_(nullptr, PQfinish), keep_going_(std::move(keep_going)), begin_(kBegin) {
  LogIn(settings);
  if (PQserverVersion(native_.get()) < kOldestVersion) throw UsageError("PostgreSQL 13 or later is needed");
  // Such a database holds any bytes. If the server checked them, one bad row would fail every query.
  const char* const encoding = PQparameterStatus(native_.get(), "server_encoding");
  if (encoding != nullptr && std::string_view(encoding) == "SQL_ASCII") {
    begin_ += "; SET LOCAL client_encoding = SQL_ASCII";
  }
}

void Connection::LogIn(const Settings& settings) {
  native_.reset(PQconnectStart(ConnectionString(settings).c_str()));
  if (!native_) throw std::bad_alloc();
  // Otherwise libpq prints the server's notices.
  PQsetNoticeProcessor(native_.get(), [](void*, const char*) {}, nullptr);
  for (auto step = PGRES_POLLING_WRITING; step != PGRES_POLLING_OK; step = PQconnectPoll(native_.get())) {
    if (PQstatus(native_.get()) == CONNECTION_BAD) ThrowFailedLogin(native_.get());
    AwaitSocket(step == PGRES_POLLING_READING ? POLLIN : POLLOUT, kSilenceAtLogin);
  }
  if (PQsetnonblocking(native_.get(), 1) != 0) ThrowLastError();
}

void Connection::ForEachRow(const Query& query, const std::function<void(Row)>& visit) {
  Execute(begin_, kSilenceInQuery);
  const auto values = Pluck(query.values, [](const std::string& value) { return value.c_str(); });
  if (PQsendQueryParams(native_.get(), query.text.c_str(), static_cast<int>(values.size()), nullptr, values.data(),
                        nullptr, nullptr, 0) == 0 ||
      PQsetSingleRowMode(native_.get()) == 0) {
    ThrowLastError();
  }
  TakeResults(kSilenceInQuery, visit);
  Execute("COMMIT", kSilenceInQuery);
}

std::optional<std::string> Connection::Scalar(const Query& query) {
  std::optional<std::string> text;
  ForEachRow(query, [&](Row row) { text = row.front(); });
  return text;
}

bool Connection::IsAlive() {
  try {
    Execute("SELECT 1", kSilenceAtLogin);
    return true;
  } catch (const Error&) {
    return false;
  }
}

void Connection::Execute(const std::string& statements, std::chrono::seconds longest_silence) {
  if (PQsendQuery(native_.get(), statements.c_str()) == 0) ThrowLastError();
  TakeResults(longest_silence, [](Row) {});
}

void Connection::TakeResults(std::chrono::seconds longest_silence, const std::function<void(Row)>& visit) {
  std::vector<Cell> cells;
  while (true) {
    AwaitResult(longest_silence);
    const std::unique_ptr<PGresult, void (*)(PGresult*)> result(PQgetResult(native_.get()), PQclear);
    if (!result) return;
    const ExecStatusType status = PQresultStatus(result.get());
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) continue;
    if (status != PGRES_SINGLE_TUPLE) ThrowFailedQuery(result.get());
    cells.assign(PQnfields(result.get()), std::nullopt);
    for (int i = 0; i < std::ssize(cells); ++i) {
      if (PQgetisnull(result.get(), 0, i) != 0) continue;
      cells[i].emplace(PQgetvalue(result.get(), 0, i), PQgetlength(result.get(), 0, i));
    }
    visit(cells);
  }
}

void Connection::AwaitResult(std::chrono::seconds longest_silence) {
  while (PQisBusy(native_.get()) != 0) {
    const int unsent = PQflush(native_.get());
    if (unsent < 0) ThrowLastError();
    AwaitSocket(unsent == 0 ? POLLIN : POLLIN | POLLOUT, longest_silence);
    if (PQconsumeInput(native_.get()) == 0) ThrowLastError();
  }
}

void Connection::AwaitSocket(int16_t events, std::chrono::seconds longest_silence) {
  constexpr int kMillisBetweenLooks = 200;
  pollfd socket{.fd = PQsocket(native_.get()), .events = events};
  if (socket.fd < 0) ThrowLastError();
  const auto deadline = Clock::now() + longest_silence;
  while (poll(&socket, 1, kMillisBetweenLooks) <= 0) {
    keep_going_();
    if (Clock::now() > deadline) {
      throw Error(Describe(fmt::format("the server has not answered for {} seconds", longest_silence.count())));
    }
  }
}

void Connection::ThrowLastError() const { throw Error(Describe(PQerrorMessage(native_.get()))); }

}  // namespace reckon::postgres
