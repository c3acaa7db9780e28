#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "domain/payout_days.h"
#include "statements/format.h"

namespace reckon::statements {

// Reads one statement file: each member in turn (a plain file is one member), then Finish.
// A fault is thrown as InputRefused, "line N: cause". Records reach the sink before the totals are known,
// so nothing may count until Finish has returned without a mismatch.
class StatementReader {
 public:
  // Without a format, the first bytes of the first member name it.
  StatementReader(const Format* format, ReadOptions options, RecordSink sink);
  ~StatementReader();

  void ReadMember(std::string_view name, ByteSource& bytes);
  ReadResult Finish();
  // After Finish.
  const PayoutDays& payout_days() const;

 private:
  const Format* format_;
  ReadOptions options_;
  RecordSink sink_;
  std::unique_ptr<Reading> reading_;
  // A bank's file may have interim reports beside, or in place of, the statements of its format.
  std::map<const Format*, std::unique_ptr<Parser>> parsers_;
};

// Reads the first bytes of a member. Throws InputRefused if they show no known format.
const Format& RecogniseFormat(ByteSource& bytes, const ReadOptions& options);

// The merchant's own records, from CSV, XLSX or fixed-width text. Without a zone in `options`, it is UTC.
ReadResult ReadMerchantRecords(ByteSource& bytes, const ReadOptions& options, const RecordSink& sink);

// An XLSX workbook is a ZIP, but must reach a reader whole. `head` is the first few kilobytes of the file.
bool IsWorkbook(std::string_view head);

}  // namespace reckon::statements
