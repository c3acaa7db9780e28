#include <cstdlib>
#include <optional>

#include "statements/amounts.h"
#include "statements/formats/bank_entry.h"
#include "statements/xml.h"

namespace reckon::statements {
namespace {

// An Amt and its CdtDbtInd.
struct Money {
  std::optional<Currency> currency;
  int64_t minor = 0;
  int sign = 0;

  void Take(std::string_view path, std::string_view text, std::string_view currency_code) {
    if (path == "/Amt") {
      currency = ReadCurrency("Ccy", currency_code);
      minor = ReadUnsigned("Amt", text, currency->exponent());
    } else if (path == "/CdtDbtInd") {
      if (text != "CRDT" && text != "DBIT") Refuse("CdtDbtInd {} is not CRDT or DBIT", Quoted(text));
      sign = text == "CRDT" ? 1 : -1;
    }
  }
  int64_t Signed() const {
    if (!currency || sign == 0) Refuse("Amt or CdtDbtInd is missing");
    return sign * minor;
  }
};

struct Balance {
  std::string code;
  Money money;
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

struct Entry {
  BankEntry bank;
  Money money;
  std::optional<Instant> booked_at, valued_at;
  std::string entry_ref, end_to_end_id, creditor_ref, batch_id, detail_bank_ref;
  int64_t details = 0;
  // A bank may state them for the entry, for its details, or for both; and as a total, as items, or as both.
  int64_t charges_total = 0, charge_items = 0, detail_charges_total = 0, detail_charge_items = 0, tax = 0;
};

class Document : public XmlHandler {
 public:
  explicit Document(Reading& reading) : reading_(reading), account_(reading) {}

  void Open(std::string_view path, const XmlAttributes& attributes) override {
    if (!EnterStatement(path)) return;
    if (path.ends_with("Amt")) currency_code_ = attributes.Get("Ccy");
    if (path.empty()) statement_ = {};
    if (path == "/Bal") balance_ = {.line = reading_.position().line};
    if (path == "/Ntry") entry_ = {{.line = reading_.position().line}};
  }

  void Close(std::string_view path, std::string_view text) override {
    if (!EnterStatement(path)) return;
    text = Trim(text);
    if (path.empty()) return EndStatement();
    if (Take(path, "/Ntry")) return path.empty() ? EndEntry() : TakeOfEntry(path, text);
    if (Take(path, "/Bal")) return path.empty() ? EndBalance() : TakeOfBalance(path, text);
    const auto stated = [&] { return Stated{std::string(text), reading_.position().line}; };
    if (path == "/Id") statement_.id = text;
    if (path == "/Acct/Id/IBAN" || path == "/Acct/Id/Othr/Id") statement_.account = text;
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
  static bool EnterStatement(std::string_view& path) {
    constexpr std::string_view kStatement = "/BkToCstmrStmt/Stmt";
    const size_t at = path.find(kStatement);
    if (at == std::string_view::npos) return false;
    path.remove_prefix(at + kStatement.size());
    return true;
  }

  std::string_view CurrencyCode() const {
    return currency_code_.empty() ? statement_.account_currency : currency_code_;
  }

  static std::optional<ReconDate> DayIn(std::string_view text) { return ParseDate(text.substr(0, 10)); }

  // One in another currency, or that cannot be read, explains nothing.
  void AddCharge(std::string_view text, int64_t& sum) const {
    const auto& currency = entry_.money.currency;
    if (!currency || CurrencyCode() != currency->code()) return;
    sum = CheckedAdd(sum, std::abs(ParseDecimal(text, currency->exponent()).value_or(0)));
  }

  void TakeOfCharges(std::string_view path, std::string_view text, int64_t& total, int64_t& items) const {
    if (path == "/Chrgs/TtlChrgsAndTaxAmt") AddCharge(text, total);
    if (path == "/Chrgs/Amt" || path == "/Chrgs/Rcrd/Amt") AddCharge(text, items);
  }

  void TakeOfBalance(std::string_view path, std::string_view text) {
    if (path == "/Tp/CdOrPrtry/Cd" || path == "/Tp/Cd") balance_.code = text;
    if (path.starts_with("/Dt/")) balance_.day = DayIn(text);
    balance_.money.Take(path, text, CurrencyCode());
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

  void TakeOfEntry(std::string_view path, std::string_view text) {
    if (Take(path, "/NtryDtls")) return TakeOfDetails(path, text);
    entry_.money.Take(path, text, CurrencyCode());
    TakeOfCharges(path, text, entry_.charges_total, entry_.charge_items);
    if (path == "/AddtlNtryInf") entry_.bank.Note(text);
    if (path == "/NtryRef") entry_.entry_ref = text;
    if (path == "/AcctSvcrRef") entry_.bank.bank_ref = text;
    if (path == "/RvslInd") entry_.bank.is_reversal = text == "true" || text == "1";
    if (path.starts_with("/Sts") && !text.empty()) entry_.bank.status = StatusOf(text);
    if (path.starts_with("/BookgDt/")) entry_.booked_at = ReadTime("BookgDt", text);
    if (path.starts_with("/ValDt/")) entry_.valued_at = ReadTime("ValDt", text);
    if (path == "/BkTxCd/Domn/Fmly/SubFmlyCd") {
      entry_.bank.is_bank_charge = text == "CHRG" || text == "FEES" || text == "COMM";
    }
  }

  void TakeOfDetails(std::string_view path, std::string_view text) {
    if (path == "/Btch/PmtInfId") entry_.batch_id = text;
    if (path == "/TxDtls") ++entry_.details;
    if (path == "/TxDtls/Refs/EndToEndId") entry_.end_to_end_id = text;
    if (path == "/TxDtls/Refs/AcctSvcrRef") entry_.detail_bank_ref = text;
    if (path == "/TxDtls/RmtInf/Strd/CdtrRefInf/Ref") entry_.creditor_ref = text;
    if (!Take(path, "/TxDtls")) return;
    TakeOfCharges(path, text, entry_.detail_charges_total, entry_.detail_charge_items);
    if (path == "/Tax/TtlTaxAmt") AddCharge(text, entry_.tax);
    if (path.starts_with("/Refs/") || path == "/RmtInf/Ustrd" || path == "/RmtInf/Strd/CdtrRefInf/Ref" ||
        path == "/AddtlTxInf" || (path.starts_with("/RltdPties/Dbtr/") && path.ends_with("/Nm"))) {
      entry_.bank.Note(text);
    }
  }

  static Status StatusOf(std::string_view text) {
    if (text == "BOOK") return Status::kSuccess;
    if (text == "PDNG" || text == "FUTR") return Status::kProcessing;
    if (text == "INFO") return Status::kInit;
    Refuse("unknown Sts {}", Quoted(text));
  }

  Instant ReadTime(std::string_view name, std::string_view text) {
    // A date alone may carry an offset, but is a day of the bank's all the same.
    return reading_.times().Read(name, Contains(text, ":") && text.find('T') == 10 ? text : text.substr(0, 10));
  }

  void EndEntry() {
    BankEntry& bank = entry_.bank;
    bank.signed_minor = entry_.money.Signed();
    bank.currency = *entry_.money.currency;
    if (!entry_.booked_at && !entry_.valued_at) Refuse("the entry has neither BookgDt nor ValDt");
    bank.booked_at = entry_.booked_at ? *entry_.booked_at : *entry_.valued_at;
    if (entry_.details == 1) {
      // The merchant chose the creditor's reference of money in; the payer chose its end-to-end id.
      const bool by_creditor =
          !entry_.creditor_ref.empty() && (bank.signed_minor > 0 || IsNoReference(entry_.end_to_end_id));
      bank.customer_ref = by_creditor ? entry_.creditor_ref : entry_.end_to_end_id;
      if (IsNoReference(bank.bank_ref)) bank.bank_ref = entry_.detail_bank_ref;
    }
    if (IsNoReference(bank.customer_ref)) bank.customer_ref = entry_.batch_id;
    // NtryRef is often just the entry's number in its statement, which would come again tomorrow.
    constexpr size_t kLongestCounter = 6;
    if (IsNoReference(bank.bank_ref) && entry_.entry_ref.size() > kLongestCounter) bank.bank_ref = entry_.entry_ref;

    bank.charges_minor = CheckedAdd(entry_.tax, std::max({entry_.charges_total, entry_.charge_items,
                                                          entry_.detail_charges_total, entry_.detail_charge_items}));

    if (statement_.currency && statement_.currency != bank.currency) statement_.mixes_currencies = true;
    statement_.currency = bank.currency;
    ++statement_.entries;
    auto& sum = entry_.money.sign > 0 ? statement_.credits : statement_.debits;
    sum = CheckedAdd(sum, entry_.money.minor);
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
                   figures(statement_.opening), closing, statement_.day);
  }

  void EndStatement() {
    has_statement_ = true;
    if (reading_.options().bank != nullptr) CloseAccount();
    const auto check = [&](std::string_view name, const Stated& stated, int64_t found, int exponent) {
      if (stated.text.empty()) return;
      reading_.position().line = stated.line;
      reading_.CheckTotal(name, std::abs(ReadDecimal(name, stated.text, exponent)), found, exponent);
    };
    check("NbOfNtries", statement_.count, statement_.entries, 0);
    if (statement_.opening && statement_.closing) return CheckBalances(*statement_.opening, *statement_.closing);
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
  BankAccount account_;
  Statement statement_;
  Balance balance_;
  Entry entry_;
  std::string currency_code_;
  bool has_statement_ = false;
};

class Camt053Parser : public Parser {
 public:
  using Parser::Parser;

  void ReadMember(std::string_view /*name*/, ByteSource& bytes) override {
    Document document(reading_);
    ReadXml(bytes, reading_.options().encoding, document, reading_.position());
    if (!document.has_statement()) Refuse("the document has no BkToCstmrStmt/Stmt, so it is not a camt.053 statement");
  }
};

}  // namespace

extern const Format kCamt053{
    .name = "camt053",
    .cutoff_window = kBankCutoffWindow,
    .spans_days = true,
    .recognises = [](std::string_view head) { return Contains(head, "BkToCstmrStmt"); },
    .make_parser = MakeParser<Camt053Parser>,
};

}  // namespace reckon::statements
