#include "messages/value.h"

#include "messages/messages.h"
#include "messages/object_writer.h"
#include "messages/record_fields.h"

namespace reckon::json {
namespace {

using enum RecordField;

// In the order in which they are stored.
constexpr std::array kStoredFields = {kSide,           kKind,       kStatus,   kPaymentId,    kMerchantRef,
                                      kChannelRef,     kOrderRef,   kAccount,  kPayoutBatch,  kMethod,
                                      kTenant,         kBizType,    kCurrency, kAmountMinor,  kFeeMinor,
                                      kTaxMinor,       kNetMinor,   kVersion,  kExchangeRate, kSettlementCurrency,
                                      kSettlementOnly, kOccurredMs, kDate,     kFileId,       kLine,
                                      kParty,          kText,       kLive};

constexpr std::array kTexts = {std::pair(kPaymentId, &Record::payment_id),
                               std::pair(kMerchantRef, &Record::merchant_ref),
                               std::pair(kChannelRef, &Record::channel_ref),
                               std::pair(kOrderRef, &Record::order_ref),
                               std::pair(kAccount, &Record::account),
                               std::pair(kPayoutBatch, &Record::payout_batch),
                               std::pair(kMethod, &Record::method),
                               std::pair(kTenant, &Record::tenant),
                               std::pair(kBizType, &Record::biz_type),
                               std::pair(kParty, &Record::party),
                               std::pair(kText, &Record::text)};

constexpr std::array kOptionalNumbers = {
    std::pair(kFeeMinor, &Record::fee_minor), std::pair(kTaxMinor, &Record::tax_minor),
    std::pair(kNetMinor, &Record::net_minor), std::pair(kVersion, &Record::version),
    std::pair(kExchangeRate, &Record::exchange_rate)};

// Name makes the list of all names at each call, which shows when a million records are read.
std::string_view KeyOf(RecordField field) {
  static constexpr auto kNames = NamesOf(RecordField{});
  return kNames.at(static_cast<size_t>(field));
}

bool IsBlank(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell.value())) return text->empty();
  if (const auto* flag = std::get_if<bool>(&cell.value())) return !*flag;
  return std::holds_alternative<std::monostate>(cell.value());
}

// Calls `visit` with the name and the cell of each field that is stored of this record.
template <class Visit>
void ForEachStoredField(const Record& record, Visit visit) {
  for (const RecordField field : kStoredFields) {
    if (const Cell cell = CellOf(record, field); !IsBlank(cell)) visit(KeyOf(field), cell);
  }
}

void AppendRecord(const Record& record, std::string& out) {
  ObjectWriter object(out);
  ForEachStoredField(record, [&](std::string_view name, const Cell& cell) { object.Add(name, cell); });
  object.Close();
}

}  // namespace

Record RecordFrom(const Value& value) {
  const auto has = [&](RecordField field) { return value.contains(KeyOf(field)); };
  const auto at = [&](RecordField field) -> const Value& { return value.at(KeyOf(field)); };
  const auto text = [&](RecordField field) -> const std::string& { return at(field).get_ref<const std::string&>(); };
  Record record;
  record.side = FromName<Side>(text(kSide));
  record.kind = FromName<Kind>(text(kKind));
  record.status = FromName<Status>(text(kStatus));
  record.currency = Currency::Of(text(kCurrency));
  record.amount_minor = at(kAmountMinor);
  record.occurred_at = FromUnixMillis(at(kOccurredMs));
  record.date = ParseDate(text(kDate)).value();
  record.file_id = at(kFileId);
  record.line = at(kLine);
  record.settlement_only = has(kSettlementOnly);
  record.is_live = has(kLive);
  if (has(kSettlementCurrency)) record.settlement_currency = Currency::Of(text(kSettlementCurrency));
  for (const auto& [field, member] : kTexts) {
    if (has(field)) record.*member = text(field);
  }
  for (const auto& [field, member] : kOptionalNumbers) {
    if (has(field)) record.*member = at(field).get<int64_t>();
  }
  return record;
}

Value ObjectWithRoom() {
  constexpr size_t kMostKeys = 24;
  Value object = Value::object();
  object.get_ref<Value::object_t&>().reserve(kMostKeys);
  return object;
}

std::string Dump(const Value& value, int indent) {
  return value.dump(indent, ' ', false, Value::error_handler_t::replace);
}

Value ValueOf(const Cell& cell) {
  const auto& value = cell.value();
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* number = std::get_if<int64_t>(&value)) return *number;
  if (const auto* amount = std::get_if<Amount>(&value)) return amount->minor;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* names = std::get_if<NameList>(&value)) return *names;
  if (const auto* json = std::get_if<RawJson>(&value)) return Value::parse(json->text);
  return nullptr;
}

void AddFields(Value& object, const ShownDifference& shown, const DiffFields& fields) {
  for (const DiffField field : fields) object[std::string(Name(field))] = ValueOf(CellOf(shown, field));
}

Value RecordValue(const Record& record) {
  Value value = ObjectWithRoom();
  ForEachStoredField(record,
                     [&](std::string_view name, const Cell& cell) { value[std::string(name)] = ValueOf(cell); });
  return value;
}

std::string EncodeEvidence(const Finding& finding) {
  constexpr size_t kUsualBytes = 800;
  std::string out;
  out.reserve(kUsualBytes);
  ObjectWriter object(out);
  object.Add("differing", Cell(DifferingNames(finding)));
  object.Add("record_count", finding.record_count);
  object.Add("run_type", finding.run_type);
  if (!finding.explanation.empty()) object.Add("explanation", finding.explanation);
  if (!finding.rule.empty()) object.Add("rule", finding.rule);
  if (finding.surplus_minor) object.Add("surplus_minor", *finding.surplus_minor);
  for (const auto& [key, record] : {std::pair("channel", &finding.channel), std::pair("internal", &finding.internal)}) {
    if (!*record) continue;
    object.AddKey(key);
    AppendRecord(**record, out);
  }
  object.AddKey("others");
  out += '[';
  for (const Record& record : finding.others) {
    if (&record != finding.others.data()) out += ',';
    AppendRecord(record, out);
  }
  out += ']';
  object.Close();
  return out;
}

Finding DecodeEvidence(std::string_view text) {
  const Value value = Value::parse(text);
  Finding finding{.record_count = value.at("record_count"),
                  .run_type = FromName<RunType>(value.at("run_type").get<std::string>()),
                  .explanation = value.value("explanation", ""),
                  .rule = value.value("rule", "")};
  if (value.contains("surplus_minor")) finding.surplus_minor = value.at("surplus_minor").get<int64_t>();
  for (const Value& name : value.at("differing")) {
    finding.differing.set(static_cast<size_t>(FromName<Field>(name.get<std::string>())));
  }
  if (value.contains("channel")) finding.channel = RecordFrom(value.at("channel"));
  if (value.contains("internal")) finding.internal = RecordFrom(value.at("internal"));
  for (const Value& record : value.at("others")) finding.others.push_back(RecordFrom(record));
  return finding;
}

}  // namespace reckon::json
