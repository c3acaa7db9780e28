#include <array>
#include <cstdlib>
#include <optional>

#include "statements/amounts.h"
#include "statements/parser.h"

namespace reckon::statements {
namespace {

// In bytes. Only fields of digits and letters are read, so the GBK in the others needs no decoding.
struct Slice {
  std::string_view name;
  size_t offset;
  size_t width;

  std::string_view In(std::string_view line) const { return Trim(line.substr(std::min(offset, line.size()), width)); }
  size_t end() const { return offset + width; }
};

constexpr Slice kCode{"交易代码", 0, 3};
constexpr Slice kTrace{"系统跟踪号", 28, 6};
constexpr Slice kTime{"交易传输时间", 35, 10};
constexpr Slice kAmount{"交易金额", 66, 12};

namespace trade {
constexpr Slice kQueryId{"查询流水号", 87, 21};
constexpr Slice kOrder{"商户订单号", 112, 32};
constexpr Slice kFee{"商户手续费", 166, 13};
constexpr Slice kNet{"结算金额", 180, 13};
constexpr Slice kType{"交易类型", 215, 2};
constexpr Slice kMerchant{"商户代码", 293, 15};
constexpr Slice kSubMerchant{"二级商户代码", 311, 15};
constexpr Slice kOriginalOrder{"原始交易订单号", 476, 32};
}  // namespace trade

namespace dispute {
constexpr Slice kFee{"商户手续费", 126, 13};
constexpr Slice kNet{"结算金额", 140, 13};
constexpr Slice kMerchant{"商户代码", 170, 15};
}  // namespace dispute

constexpr auto kTypes = std::to_array<Meaning>({
    {"01", Kind::kPayment},
    {"03", Kind::kPayment},
    {"11", Kind::kPayment},
    {"04", Kind::kRefund},
    {"12", Kind::kPayout},
    {"31", Kind::kPaymentReversal},
    {"33", Kind::kPaymentReversal},
});

// C or D, then fen.
std::optional<int64_t> ReadSigned(const Slice& slice, std::string_view line) {
  const auto text = slice.In(line);
  if (text.empty()) return std::nullopt;
  if (text.find_first_not_of('0') == std::string_view::npos) return 0;
  if ((text[0] != 'C' && text[0] != 'D') || text.size() != slice.width || !IsDigits(text.substr(1))) {
    Refuse("{} {} is not C or D and 12 digits", slice.name, Quoted(text));
  }
  return (text[0] == 'C' ? 1 : -1) * ReadDecimal(slice.name, text.substr(1), 0);
}

int64_t ReadGross(std::string_view line) {
  const auto text = kAmount.In(line);
  if (text.size() != kAmount.width || !IsDigits(text)) Refuse("{} {} is not 12 digits", kAmount.name, Quoted(text));
  return ReadDecimal(kAmount.name, text, 0);
}

bool IsSigned(std::string_view line, const Slice& slice) {
  return line.size() >= slice.end() && (line[slice.offset] == 'C' || line[slice.offset] == 'D') &&
         IsDigits(line.substr(slice.offset + 1, slice.width - 1));
}

// INN26081888ZM_… was settled on 2026-08-18.
std::optional<ReconDate> DateInName(std::string_view name) {
  name = name.substr(name.rfind('/') + 1);
  if (!Take(name, "INN") || name.size() < 6) return std::nullopt;
  return ParseDate(fmt::format("20{}-{}-{}", name.substr(0, 2), name.substr(2, 2), name.substr(4, 2)));
}

class UnionpayParser : public Parser {
 public:
  using Parser::Parser;

  void ReadMember(std::string_view name, ByteSource& bytes) override {
    if (Contains(name, "PED_") || Contains(name, "PEDERR_"))
      Refuse("periodic files, as {}, are not supported", Quoted(name));
    const auto named = DateInName(name);
    const auto& expected = reading_.options().date;
    if (named && expected && named != expected) {
      Refuse("{} was settled on {}, not on {}", Quoted(name), FormatDate(*named), FormatDate(*expected));
    }
    settled_on_ = named ? named : expected;
    if (settled_on_) batch_ = FormatDate(*settled_on_);
    LineReader lines(bytes, "UTF-8", reading_.position());
    for (std::string_view line; lines.NextFilled(line);) {
      const bool disputed = Contains(name, "ZME_") || (!Contains(name, "ZM_") && IsSigned(line, dispute::kNet));
      constexpr size_t kTradeBytes = 607;
      constexpr size_t kDisputeBytes = 339;
      // An editor may strip the blank tail of a line, but leaves the line's end.
      const size_t least = reading_.position().unfinished ? (disputed ? kDisputeBytes : kTradeBytes)
                                                          : (disputed ? dispute::kMerchant : trade::kMerchant).end();
      if (line.size() < least) Refuse("the line has {} bytes, too few for {}", line.size(), disputed ? "ZME" : "ZM");
      disputed ? ReadDispute(line) : ReadTrade(line);
    }
  }

 private:
  RecordView Begin(std::string_view line, const Slice& fee, const Slice& net) {
    RecordView record;
    record.currency = yuan_;
    record.occurred_at = ReadTime(kTime.In(line));
    if (const auto credit = ReadSigned(fee, line)) record.fee_minor = -*credit;
    record.net_minor = ReadSigned(net, line);
    record.payout_batch = batch_;
    return record;
  }

  void ReadTrade(std::string_view line) {
    auto record = Begin(line, trade::kFee, trade::kNet);
    const auto type = trade::kType.In(line);
    record.kind = MeaningOf(type, kTypes).kind;
    if (record.kind == Kind::kAdjustment) {
      Refuse("{} {} with {} {} is not supported", trade::kType.name, Quoted(type), kCode.name, Quoted(kCode.In(line)));
    }
    record.amount_minor = ReadGross(line);
    const int64_t before_fee = record.net_minor.value_or(0) + record.fee_minor.value_or(0);
    if (record.net_minor && before_fee * DirectionOf(record.kind) < 0) {
      Refuse("{} runs against {} {}", trade::kNet.name, trade::kType.name, type);
    }
    record.merchant_ref = trade::kOrder.In(line);
    record.channel_ref = trade::kQueryId.In(line);
    record.order_ref = trade::kOriginalOrder.In(line);
    record.account = trade::kSubMerchant.In(line);
    reading_.CheckMerchant({trade::kMerchant.In(line), record.account});
    reading_.Emit(record);
  }

  // The codes of disputes are not public, so each is an adjustment in the direction that it was settled.
  void ReadDispute(std::string_view line) {
    auto record = Begin(line, dispute::kFee, dispute::kNet);
    const int64_t gross = ReadGross(line);
    const int64_t before_fee = record.net_minor.value_or(0) + record.fee_minor.value_or(0);
    if (!record.net_minor || (before_fee == 0 && gross != 0)) Refuse("{} gives no direction", dispute::kNet.name);
    SetMovement(record, Kind::kAdjustment, before_fee < 0 ? -gross : gross);
    const auto reference = fmt::format("{}-{}-{}", kCode.In(line), kTime.In(line), kTrace.In(line));
    record.channel_ref = reference;
    reading_.CheckMerchant({dispute::kMerchant.In(line)});
    reading_.Emit(record);
  }

  // MMDDhhmmss. A month well after that of the settlement is last year's.
  Instant ReadTime(std::string_view text) {
    if (text.size() != kTime.width || !IsDigits(text)) Refuse("{} {} is not MMDDhhmmss", kTime.name, Quoted(text));
    if (!settled_on_) Refuse("the file writes no year; keep its name, which is like INN26081888ZM_…");
    const auto pair = [&](size_t at) { return NumberOf(text.substr(at, 2)); };
    const int year = static_cast<int>(settled_on_->year()) - (pair(0) > settled_on_->month() + 1 ? 1 : 0);
    return reading_.times().Place(kTime.name, text, {year, pair(0), pair(2), pair(4), pair(6), pair(8)});
  }

  const Currency yuan_ = Currency::Of("CNY");
  std::optional<ReconDate> settled_on_;
  std::string batch_;
};

}  // namespace

extern const Format kUnionpay{
    .name = "unionpay",
    .timezone = "Asia/Shanghai",
    // The settlement day ends an hour before midnight.
    .cutoff_window = std::chrono::hours(2),
    .encoding = "GB18030",
    .entry_name_encoding = "GB18030",
    .spans_days = true,
    .recognises =
        [](std::string_view head) {
          return IsDigits(kTime.In(head)) && IsDigits(kAmount.In(head)) &&
                 (IsSigned(head, trade::kNet) || IsSigned(head, dispute::kNet));
        },
    .make_parser = MakeParser<UnionpayParser>,
};

}  // namespace reckon::statements
