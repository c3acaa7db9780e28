// Whatever the bytes, a reader gives sound records or InputRefused with a line.

#include <cstdint>
#include <cstdlib>

#include "statements/proposal/mapping_proposal.h"
#include "statements/proposal/table_profile.h"
#include "statements/reader.h"
#include "statements/text.h"

namespace reckon::statements {
namespace {

constexpr std::string_view kFormat = RECKON_FUZZ_FORMAT;

void Require(bool holds) {
  if (!holds) std::abort();
}

void CheckSound(const RecordView& record) {
  Require(record.line > 0);
  Require(record.settlement_only || !record.merchant_ref.empty() || !record.channel_ref.empty());
  Require(record.amount_minor >= 0 || record.kind == Kind::kAdjustment || record.kind == Kind::kFee);
  ForEachText([](std::string_view text) { Require(text.size() <= kMaxTextBytes && IsUtf8(text)); }, record);
  ForEachId([](std::string_view text) { Require(text.size() <= kMaxReferenceBytes); }, record);
}

void Read(std::string_view input) {
  MemorySource bytes(input);
  const ReadOptions options{.date = ReconDate(2026, 8, 18)};
  if (kFormat == "merchant_records") {
    ReadMerchantRecords(bytes, options, CheckSound);
    return;
  }
  if (kFormat == "proposal") {
    const TableProfile table = ProfileTable(bytes, "");
    for (const MappedFile file : {MappedFile::kRecords, MappedFile::kStatement, MappedFile::kBank}) {
      for (const auto& setting : ProposeMapping(table, {file, "wechat"}).settings) {
        Require(IsUtf8(setting.key + setting.value) && !Contains(setting.key + setting.value + setting.question, "\n"));
      }
    }
    return;
  }
  StatementReader reader(&FormatNamed(kFormat), options, CheckSound);
  reader.ReadMember("statement", bytes);
  Require(IsUtf8(reader.Finish().mismatch));
}

}  // namespace
}  // namespace reckon::statements

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace statements = reckon::statements;
  try {
    statements::Read({reinterpret_cast<const char*>(data), size});
  } catch (const reckon::InputRefused& refusal) {
    const std::string_view message = refusal.what();
    statements::Require(message.starts_with("line ") && statements::IsUtf8(message));
  }
  return 0;
}
