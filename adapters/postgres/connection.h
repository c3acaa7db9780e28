#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "adapters/postgres/settings.h"

struct pg_conn;

namespace reckon::postgres {

// A fault that may pass. A refused login, a missing privilege and a missing table are a UsageError instead.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Query {
  std::string text;
  // For $1, $2 and so on. The server reads each as the type that its place calls for.
  std::vector<std::string> values;

  // Adds a value, and returns what stands for it in the text.
  std::string Bind(std::string value);
};

std::string QuotedName(std::string_view name);

// Borrowed text, which lasts until the next row. Times are in ISO 8601, and in UTC if they have a zone.
using Cell = std::optional<std::string_view>;
using Row = std::span<const Cell>;

// A connection that can only read. After any exception it is of no more use.
class Connection {
 public:
  // `keep_going` is called several times a second while the server is waited for, and may throw.
  Connection(const Settings& settings, std::function<void()> keep_going);

  // Rows are streamed, so `visit` may not use this connection. Fails rather than let row-level security hide any.
  void ForEachRow(const Query& query, const std::function<void(Row)>& visit);
  // The only cell of a query's result. Empty for a NULL, and if there is no row.
  std::optional<std::string> Scalar(const Query& query);
  bool IsAlive();

 private:
  void LogIn(const Settings& settings);
  void Execute(const std::string& statements, std::chrono::seconds longest_silence);
  void TakeResults(std::chrono::seconds longest_silence, const std::function<void(Row)>& visit);
  void AwaitResult(std::chrono::seconds longest_silence);
  void AwaitSocket(int16_t events, std::chrono::seconds longest_silence);
  [[noreturn]] void ThrowLastError() const;

  std::unique_ptr<pg_conn, void (*)(pg_conn*)> native_;
  std::function<void()> keep_going_;
  std::string begin_;
};

}  // namespace reckon::postgres
