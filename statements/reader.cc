#include "statements/reader.h"

#include "statements/formats/mapped.h"
#include "statements/look_alikes.h"
#include "statements/member_text.h"
#include "statements/parser.h"
#include "statements/record_checks.h"

namespace reckon::statements {
namespace {

const Format& Recognise(std::string_view head, const ReadOptions& options) {
  if (head.empty()) Refuse("line 1: the file is empty");
  if (IsWorkbook(head)) return RecogniseWorkbook(head);
  RefuseLookAlike(DecodedHead(head, options.encoding.empty() ? "UTF-8" : options.encoding), nullptr);
  for (const Format* format : AllFormats()) {
    const std::string_view encoding = options.encoding.empty() ? format->encoding : options.encoding;
    if (format->recognises(DecodedHead(head, encoding))) return *format;
  }
  Refuse("line 1: no known format opens with {}; name the format", Quoted(head.substr(0, head.find('\n'))));
}

const Format& InterimFormatOr(const Format& own, std::string_view head, const ReadOptions& options) {
  const std::string text = DecodedHead(head, options.encoding.empty() ? own.encoding : options.encoding);
  const auto found =
      std::ranges::find_if(AllFormats(), [&](const Format* f) { return f->is_interim && f->recognises(text); });
  return found == AllFormats().end() || own.recognises(text) ? own : **found;
}

void RefuseIfOtherBankFormat(const Format& own, std::string_view head, const ReadOptions& options) {
  const std::string text = DecodedHead(head, options.encoding.empty() ? own.encoding : options.encoding);
  if (own.recognises(text)) return;
  for (const std::string_view other : {"camt053", "mt940", "bai2", "ofx"}) {
    if (FormatNamed(other).recognises(text))
      Refuse("line 1: this file is in the format {}, but the bank's format is {}", other, own.name);
  }
}

}  // namespace

StatementReader::StatementReader(const Format* format, ReadOptions options, RecordSink sink)
    : format_(format), options_(std::move(options)), sink_(std::move(sink)) {}

StatementReader::~StatementReader() = default;

void StatementReader::ReadMember(std::string_view name, ByteSource& bytes) {
  const std::string head = format_ == nullptr ? HeadOrWorkbook(bytes) : options_.bank != nullptr ? HeadOf(bytes) : "";
  if (format_ == nullptr) format_ = &Recognise(head, options_);
  if (!reading_) reading_ = std::make_unique<Reading>(*format_, options_, sink_);
  const Format& format = options_.bank != nullptr ? InterimFormatOr(*format_, head, options_) : *format_;
  auto& parser = parsers_[&format];
  if (!parser) parser = format.make_parser(*reading_);
  MemorySource whole(head, &bytes);
  reading_->position() = {};
  try {
    NamingTheLine(reading_->position(), [&] { parser->ReadMember(name, whole); });
  } catch (const InputRefused&) {
    if (options_.bank != nullptr) RefuseIfOtherBankFormat(format, head, options_);
    throw;
  }
}

ReadResult StatementReader::Finish() {
  if (parsers_.empty()) Refuse("the archive holds no file");
  for (const auto& parser : parsers_) NamingTheLine(reading_->position(), [&] { parser.second->Finish(); });
  return reading_->result();
}

const PayoutDays& StatementReader::payout_days() const { return reading_->payout_days(); }

const Format& RecogniseFormat(ByteSource& bytes, const ReadOptions& options) {
  return Recognise(HeadOrWorkbook(bytes), options);
}

ReadResult ReadMerchantRecords(ByteSource& bytes, const ReadOptions& options, const RecordSink& sink) {
  Reading reading(FormatNamed("mapped"), options, sink);
  NamingTheLine(reading.position(), [&] { ReadMapped(bytes, Side::kInternal, reading); });
  return reading.result();
}

bool IsWorkbook(std::string_view head) {
  const auto has = [&](std::string_view member) { return Contains(head, member); };
  return head.starts_with("PK\x03\x04") &&
         (has("[Content_Types].xml") || has("_rels/.rels") || has("docProps/app.xml") || has("xl/work") ||
          has("xl/_rels/") || has("xl/theme/") || has("xl/drawings/"));
}

}  // namespace reckon::statements
