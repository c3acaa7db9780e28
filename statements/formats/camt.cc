#include <cstdlib>
#include <optional>

#include "statements/amounts.h"
#include "statements/formats/camt_entry.h"
#include "statements/xml.h"

namespace reckon::statements {

extern const Format kCamt052, kCamt053, kCamt054;

namespace {

// The three messages differ only in the names of their outer elements.
struct Message {
  const Format* format;
  std::string_view root;
  std::string_view statement;
  std::string_view title;
};

constexpr Message kReport{&kCamt052, "BkToCstmrAcctRpt", "/Rpt", "camt.052 report"};
constexpr Message kStatement{&kCamt053, "BkToCstmrStmt", "/Stmt", "camt.053 statement"};
constexpr Message kNotification{&kCamt054, "BkToCstmrDbtCdtNtfctn", "/Ntfctn", "camt.054 notification"};

constexpr auto kAccountIds = Names("/Acct/Id/IBAN", "/Acct/Id/Othr/Id", "/Acct/Id/PrtryAcct/Id", "/Acct/Id/BBAN");

struct Balance {
  std::string code;
  CamtMoney money;
  uint32_t line = 0;
  std::optional<ReconDate> day;
};

// A figure of TxsSummry, kept as text until the entries have told the currency.
struct Stated {
  std::string text;
  uint32_t line = 0;
};

struct Statement {
  std::string id;
  std::string account;
  std::string account_currency;
  std::optional<ReconDate> day;
  std::optional<Balance> opening;
  std::optional<Balance> closing;
  Stated count, credit_sum, debit_sum;
  std::optional<Currency> currency;
  bool mixes_currencies = false;
  int64_t entries = 0;
  int64_t credits = 0;
  int64_t debits = 0;
  int64_t booked = 0;
};

class Document : public XmlHandler {
 public:
  Document(Reading& reading, const Message& message)
      : reading_(reading), message_(message), account_(reading, *message.format) {}

  void Open(std::string_view path, const XmlAttributes& attributes) override {
    if (!EnterStatement(path)) return;
    if (path.ends_with("Amt")) currency_code_ = attributes.Get("Ccy");
    if (path.empty()) statement_ = {};
    if (path == "/Bal") balance_ = {.line = reading_.position().line};
    if (path == "/Ntry") entry_.emplace(reading_);
    if (entry_ && Take(path, "/Ntry")) entry_->Open(path);
  }

  void Close(std::string_view path, std::string_view text) override {
    text = Trim(text);
    if (path.ends_with("/GrpHdr/CreDtTm")) created_on_ = DayIn(text);
    if (!EnterStatement(path)) return;
    if (path.empty()) return EndStatement();
    if (entry_ && Take(path, "/Ntry")) return path.empty() ? EndEntry() : entry_->Take({path, text, CurrencyCode()});
    if (Take(path, "/Bal")) return path.empty() ? EndBalance() : TakeOfBalance(path, text);
    const auto stated = [&] { return Stated{std::string(text), reading_.position().line}; };
    if (path == "/Id") statement_.id = text;
    if (std::ranges::count(kAccountIds, path) > 0) statement_.account = text;
    if (path == "/FrToDt/ToDtTm" || (path == "/CreDtTm" && !statement_.day)) statement_.day = DayIn(text);
    if (path == "/Acct/Ccy") statement_.account_currency = text;
    if (path == "/Acct") account_.Open(statement_.account, statement_.id);
    if (path == "/TxsSummry/TtlNtries/NbOfNtries") statement_.count = stated();
    if (path == "/TxsSummry/TtlCdtNtries/Sum") statement_.credit_sum = stated();
    if (path == "/TxsSummry/TtlDbtNtries/Sum") statement_.debit_sum = stated();
  }

  bool has_statement() const { return has_statement_; }

 private:
  // Banks may wrap the document in an envelope.
  bool EnterStatement(std::string_view& path) const {
    bool is_inside = false;
    // Several times faster than rfind, which compares at every place.
    for (size_t at = 0; (at = path.find(message_.root)) != std::string_view::npos; is_inside = true) {
      path.remove_prefix(at + message_.root.size());
    }
    if (!is_inside) return false;
    Take(path, "V01");
    return Take(path, message_.statement) && (path.empty() || path.starts_with('/'));
  }

  std::optional<ReconDate> DayOfStatement() const {
    if (statement_.closing && statement_.closing->day) return statement_.closing->day;
    return statement_.day ? statement_.day : created_on_;
  }

  std::string_view CurrencyCode() const {
    return currency_code_.empty() ? statement_.account_currency : currency_code_;
  }

  static std::optional<ReconDate> DayIn(std::string_view text) { return ParseDate(text.substr(0, 10)); }

  void TakeOfBalance(std::string_view path, std::string_view text) {
    if (path == "/Tp/CdOrPrtry/Cd" || path == "/Tp/Cd") balance_.code = text;
    if (path.starts_with("/Dt/")) balance_.day = DayIn(text);
    balance_.money.Take({path, text, CurrencyCode()});
  }

  // The pages of a long statement are joined by interim balances.
  void EndBalance() {
    const auto& code = balance_.code;
    if (code == "OPBD" || ((code == "PRCD" || code == "ITBD") && !statement_.opening)) {
      statement_.opening = balance_;
    } else if (code == "CLBD" || (code == "ITBD" && !statement_.closing)) {
      statement_.closing = balance_;
    }
  }

  void EndEntry() {
    const BankEntry bank = entry_->Finish(DayOfStatement());
    const CamtMoney money = entry_->money();
    entry_.reset();
    if (statement_.currency && statement_.currency != bank.currency) statement_.mixes_currencies = true;
    statement_.currency = bank.currency;
    ++statement_.entries;
    auto& sum = money.sign > 0 ? statement_.credits : statement_.debits;
    sum = CheckedAdd(sum, money.minor);
    if (bank.status == Status::kSuccess) statement_.booked = CheckedAdd(statement_.booked, bank.signed_minor);
    account_.Emit(bank);
  }

  void CloseAccount() {
    const auto figures = [](const std::optional<Balance>& balance) {
      return balance ? std::optional(BankBalance{balance->money.Signed(), balance->day}) : std::nullopt;
    };
    const auto closing = figures(statement_.closing);
    const auto currency = closing ? statement_.closing->money.currency : statement_.currency;
    account_.Close(currency.value_or(Currency::Find(statement_.account_currency).value_or(Currency())),
                   figures(statement_.opening), closing,
                   message_.format->is_interim ? DayOfStatement() : statement_.day);
  }

  void EndStatement() {
    has_statement_ = true;
    if (reading_.options().bank != nullptr) CloseAccount();
    const auto check = [&](std::string_view name, const Stated& stated, int64_t found, int exponent) {
      if (stated.text.empty()) return;
      reading_.position().line = stated.line;
      reading_.CheckTotal(name, std::abs(ReadDecimal(name, stated.text, exponent)), found, exponent);
    };
    // An interim report may be a summary alone, and its balances may also hold what earlier reports listed.
    const bool is_interim = message_.format->is_interim;
    if (is_interim && statement_.entries == 0) return;
    check("NbOfNtries", statement_.count, statement_.entries, 0);
    if (!is_interim && statement_.opening && statement_.closing)
      return CheckBalances(*statement_.opening, *statement_.closing);
    if (!statement_.currency || statement_.mixes_currencies) return;
    check("the Sum of TtlCdtNtries", statement_.credit_sum, statement_.credits, statement_.currency->exponent());
    check("the Sum of TtlDbtNtries", statement_.debit_sum, statement_.debits, statement_.currency->exponent());
  }

  void CheckBalances(const Balance& opening, const Balance& closing) {
    reading_.position().line = closing.line;
    const int64_t reached = CheckedAdd(opening.money.Signed(), statement_.booked);
    const int64_t stated = closing.money.Signed();
    const Currency currency = *closing.money.currency;
    if (statement_.mixes_currencies || opening.money.currency != currency ||
        statement_.currency.value_or(currency) != currency) {
      return reading_.Mismatch(
          fmt::format("the closing balance is in {}, but the opening balance or an entry is not", currency.code()));
    }
    reading_.CheckTotal("the closing balance", stated, reached, currency.exponent());
  }

  Reading& reading_;
  const Message& message_;
  BankAccount account_;
  std::optional<ReconDate> created_on_;
  Statement statement_;
  Balance balance_;
  std::optional<CamtEntry> entry_;
  std::string currency_code_;
  bool has_statement_ = false;
};

template <const Message& kMessage>
class CamtParser : public Parser {
 public:
  using Parser::Parser;

  void ReadMember(std::string_view /*name*/, ByteSource& bytes) override {
    Document document(reading_, kMessage);
    ReadXml(bytes, reading_.options().encoding, document, reading_.position());
    if (document.has_statement()) return;
    Refuse("the document has no {}{}, so it is not a {}", kMessage.root, kMessage.statement, kMessage.title);
  }
};

template <const Message& kMessage>
constexpr Format CamtFormat(std::string_view name, bool is_interim) {
  return {.name = name,
          .parser_version = kBankParserVersion,
          .cutoff_window = kBankCutoffWindow,
          .spans_days = true,
          .is_interim = is_interim,
          .is_of_bank = true,
          .recognises = [](std::string_view head) { return Contains(head, kMessage.root); },
          .make_parser = MakeParser<CamtParser<kMessage>>};
}

}  // namespace

constexpr Format kCamt052 = CamtFormat<kReport>("camt052", /*is_interim=*/true);
constexpr Format kCamt053 = CamtFormat<kStatement>("camt053", /*is_interim=*/false);
constexpr Format kCamt054 = CamtFormat<kNotification>("camt054", /*is_interim=*/true);

}  // namespace reckon::statements
