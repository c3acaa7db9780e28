#include "tests/statements/reading.h"

#include <fmt/core.h>
#include <iconv.h>

#include <fstream>
#include <random>
#include <sstream>

#include "statements/text.h"

namespace reckon::statements {
namespace {

class Pieces : public ByteSource {
 public:
  Pieces(std::string_view bytes, unsigned seed) : bytes_(bytes), whole_(seed == 0), random_(seed) {}

  size_t Read(std::span<char> buffer) override {
    return bytes_.Read(whole_ ? buffer : buffer.first(std::min<size_t>(buffer.size(), 1 + random_() % 40)));
  }

 private:
  MemorySource bytes_;
  bool whole_;
  std::minstd_rand random_;
};

Outcome Collect(const std::function<ReadResult(const RecordSink&)>& read) {
  Outcome outcome;
  try {
    outcome.result = read([&](const RecordView& record) { outcome.records.push_back(Own(record)); });
    outcome.fault = outcome.result.mismatch;
  } catch (const InputRefused& refusal) {
    outcome.fault = refusal.what();
    outcome.refused = true;
  }
  return outcome;
}

std::string Describe(const Record& record) {
  auto text = fmt::format("{} {} {}", FormatInstant(record.occurred_at), Name(record.kind),
                          FormatMoney(record.amount_minor, record.currency));
  const auto add = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) text += fmt::format(" {}={}", name, value);
  };
  const auto money = [&](std::optional<int64_t> minor) {
    return minor ? FormatDecimal(*minor, record.settlement_currency.value_or(record.currency).exponent()) : "";
  };
  add("in", record.settlement_currency ? std::string(record.settlement_currency->code()) : "");
  add("fee", money(record.fee_minor));
  add("tax", money(record.tax_minor));
  add("net", money(record.net_minor));
  add("id", record.payment_id);
  add("ours", record.merchant_ref);
  add("theirs", record.channel_ref);
  add("order", record.order_ref);
  add("account", record.account);
  add("batch", record.payout_batch);
  if (!record.settled()) text += fmt::format(" {}", Name(record.status));
  return text + (record.settlement_only ? " settlement-only\n" : "\n");
}

testing::AssertionResult Faulted(const Outcome& outcome, bool refused, std::string_view message) {
  if (outcome.refused == refused && Contains(outcome.fault, message)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "wanted \"" << message << "\", got " << outcome.Text();
}

}  // namespace

std::string Outcome::Text() const {
  if (refused) return "refused: " + fault;
  std::string text;
  for (const auto& record : records) text += Describe(record);
  text += fmt::format("{} records, totals {}", result.records, Name(result.control_totals));
  for (const auto& [currency, gross] : result.gross_by_currency) text += ", " + FormatMoney(gross, currency);
  return text + "\n" + fault;
}

Outcome ReadMembers(std::string_view format, const std::vector<Member>& members, ReadOptions options, unsigned seed) {
  return Collect([&](const RecordSink& sink) {
    StatementReader reader(format.empty() ? nullptr : &FormatNamed(format), std::move(options), sink);
    for (const auto& member : members) {
      Pieces bytes(member.bytes, seed);
      reader.ReadMember(member.name, bytes);
    }
    return reader.Finish();
  });
}

Outcome ReadStatement(std::string_view format, const std::string& bytes, ReadOptions options) {
  if (!options.date) options.date = ReconDate(2026, 8, 18);
  return ReadMembers(format, {{"statement", bytes}}, std::move(options));
}

Outcome ReadFlows(const std::string& bytes, const ReadOptions& options, unsigned seed) {
  Pieces pieces(bytes, seed);
  return Collect([&](const RecordSink& sink) { return ReadMerchantRecords(pieces, options, sink); });
}

std::string Fixture(std::string_view format, std::string_view extension) {
  const auto path = fmt::format("tests/statements/fixtures/{}.{}", format, extension);
  const std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::string Recoded(const std::string& text, const char* from, const char* to) {
  std::string recoded(text.size() * 4 + 4, '\0');
  char* in = const_cast<char*>(text.data());
  char* out = recoded.data();
  size_t in_left = text.size();
  size_t out_left = recoded.size();
  iconv_t converter = iconv_open(to, from);
  EXPECT_EQ(iconv(converter, &in, &in_left, &out, &out_left), 0U);
  iconv_close(converter);
  recoded.resize(recoded.size() - out_left);
  return recoded;
}

std::string Replaced(std::string text, std::string_view from, std::string_view to) {
  EXPECT_TRUE(Contains(text, from)) << from;
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

absl::TimeZone Zone(const std::string& name) {
  absl::TimeZone zone;
  EXPECT_TRUE(absl::LoadTimeZone(name, &zone)) << name;
  return zone;
}

testing::AssertionResult Refused(const Outcome& outcome, std::string_view message) {
  return Faulted(outcome, true, message);
}

testing::AssertionResult Mismatched(const Outcome& outcome, std::string_view message) {
  return Faulted(outcome, false, message);
}

}  // namespace reckon::statements
