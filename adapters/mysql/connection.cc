#include "adapters/mysql/connection.h"

#include <cppconn/connection.h>
#include <cppconn/driver.h>
#include <cppconn/exception.h>
#include <cppconn/resultset.h>
#include <cppconn/statement.h>

#include "domain/errors.h"

namespace reckon::mysql {
namespace {

constexpr int kAccessDenied = 1045;
constexpr int kDatabaseAccessDenied = 1044;

template <class Call>
auto Translated(Call call) {
  try {
    return call();
  } catch (const sql::SQLException& error) {
    const std::string message = std::string("MySQL: ") + error.what();
    const int code = error.getErrorCode();
    if (code == kAccessDenied || code == kDatabaseAccessDenied) throw UsageError(message);
    throw Error(code, message);
  }
}

sql::ConnectOptionsMap OptionsFor(const Settings& settings) {
  sql::ConnectOptionsMap options;
  if (settings.socket.empty()) {
    const bool ipv6 = settings.host.find(':') != std::string::npos;
    // To the client library, "localhost" means its built-in socket, whatever the port.
    const std::string host = settings.host == "localhost" ? "127.0.0.1" : settings.host;
    options["hostName"] = sql::SQLString("tcp://" + (ipv6 ? "[" + host + "]" : host));
    options["port"] = settings.port;
  } else {
    options["hostName"] = sql::SQLString("unix://" + settings.socket);
  }
  options["userName"] = sql::SQLString(settings.user);
  options["password"] = sql::SQLString(settings.password);
  if (!settings.database.empty()) options["schema"] = sql::SQLString(settings.database);
  options["OPT_CHARSET_NAME"] = sql::SQLString("utf8mb4");
  options["OPT_CONNECT_TIMEOUT"] = 15;
  options["OPT_READ_TIMEOUT"] = 1800;
  options["OPT_WRITE_TIMEOUT"] = 300;
  options["OPT_LOCAL_INFILE"] = 1;
  if (!settings.ca_file.empty()) {
    // Without sslVerify the connector falls back to plaintext in silence.
    options["sslCA"] = sql::SQLString(settings.ca_file);
    options["sslVerify"] = true;
  }
  return options;
}

}  // namespace

Connection::Connection(const Settings& settings) {
  static sql::Driver* const driver = get_driver_instance();
  auto options = OptionsFor(settings);
  native_.reset(Translated([&] { return driver->connect(options); }));
  // wait_timeout frees the locks of a worker that froze inside a transaction.
  Execute(
      "SET NAMES utf8mb4, time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION',"
      " wait_timeout = 120, net_write_timeout = 600, innodb_lock_wait_timeout = 900");
  Execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
}

Connection::~Connection() = default;

int64_t Connection::Execute(const Sql& statement) {
  return Translated([&] {
    const std::unique_ptr<sql::Statement> native(native_->createStatement());
    native->execute(statement.text());
    return static_cast<int64_t>(native->getUpdateCount());
  });
}

int64_t Connection::Insert(const Sql& statement) {
  Execute(statement);
  return *Scalar<int64_t>("SELECT LAST_INSERT_ID()");
}

void Connection::Query(const Sql& query, const std::function<void(Row&)>& visit) {
  Translated([&] {
    const std::unique_ptr<sql::Statement> statement(native_->createStatement());
    statement->setResultSetType(sql::ResultSet::TYPE_FORWARD_ONLY);
    const std::unique_ptr<sql::ResultSet> result(statement->executeQuery(query.text()));
    const unsigned width = result->getMetaData()->getColumnCount();
    std::vector<sql::SQLString> texts(width);
    std::vector<Cell> cells(width);
    while (result->next()) {
      for (unsigned i = 0; i < width; ++i) {
        texts[i] = result->getString(i + 1);
        cells[i] = texts[i].length() == 0 && result->wasNull() ? Cell() : Cell(texts[i].asStdString());
      }
      Row row(cells);
      visit(row);
    }
  });
}

std::vector<std::string> Connection::ColumnNames(const Sql& query) {
  return Translated([&] {
    const std::unique_ptr<sql::Statement> statement(native_->createStatement());
    const std::unique_ptr<sql::ResultSet> result(statement->executeQuery(query.text()));
    sql::ResultSetMetaData* columns = result->getMetaData();
    std::vector<std::string> names;
    for (unsigned i = 1; i <= columns->getColumnCount(); ++i) names.push_back(columns->getColumnLabel(i));
    return names;
  });
}

void Connection::Transact(const std::function<void()>& body) {
  if (in_transaction_) return body();
  constexpr int kMostTries = 5;
  for (int tries = 1;; ++tries) {
    try {
      return RunTransaction("START TRANSACTION", body);
    } catch (const Error& error) {
      if (error.code() != Error::kDeadlock || tries == kMostTries) throw;
    }
  }
}

void Connection::ReadSnapshot(const std::function<void()>& body) {
  if (in_transaction_) return body();
  Execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
  RunTransaction("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY", body);
}

void Connection::RunTransaction(const Sql& start, const std::function<void()>& body) {
  Execute(start);
  in_transaction_ = true;
  try {
    body();
    Execute("COMMIT");
    in_transaction_ = false;
  } catch (...) {
    // A connection that cannot roll back stays marked, and is never used again.
    if (native_->isValid()) {
      Execute("ROLLBACK");
      in_transaction_ = false;
    }
    throw;
  }
}

bool Connection::Alive() { return !in_transaction_ && native_->isValid(); }

}  // namespace reckon::mysql
