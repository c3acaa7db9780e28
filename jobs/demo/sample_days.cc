#include "jobs/demo/sample_days.h"

#include <fmt/core.h>

#include <array>
#include <fstream>

#include "adapters/files/digest.h"
#include "domain/money.h"

namespace reckon::jobs {
namespace {

constexpr int kDaySeconds = 24 * 3600;
constexpr int kNoon = kDaySeconds / 2;
constexpr int kCleanPaymentsADay = 2000;

constexpr std::string_view kBillHeader =
    "交易时间,公众账号ID,商户号,特约商户号,设备号,微信订单号,商户订单号,用户标识,交易类型,交易状态,付款银行,货币种类,"
    "应结订单金额,代金券金额,微信退款单号,商户退款单号,退款金额,充值券退款金额,退款类型,退款状态,商品名称,商户数据包,"
    "手续费,费率,订单金额,申请退款金额,费率备注\n";
constexpr std::string_view kBillFooter =
    "总交易单数,应结订单总金额,退款总金额,充值券退款总金额,手续费总金额,订单总金额,申请退款总金额\n";

std::string Yuan(int64_t fen) { return FormatDecimal(fen, 2); }
int64_t FeeOn(int64_t fen) { return (fen * 6 + 500) / 1000; }

struct Payment {
  // Since the first day's midnight.
  int second;
  std::string order;
  int64_t fen;
  std::string status = "SUCCESS";
  int64_t fee_error = 0;

  std::string ChannelRef() const {
    return "4200" + std::to_string(std::stoull(HexDigest(DigestKind::kSha256, order).substr(0, 12), nullptr, 16));
  }
};

class Books {
 public:
  explicit Books(ReconDate first_day) : midnight_(first_day) {}

  void Billed(const Payment& p) {
    Bill& bill = bills_.at(p.second / kDaySeconds);
    bill.rows += fmt::format(
        "`{0},`wx0123456789abcdef,`1600000001,`0,`,`{1},`{2},`oDemoCustomer,`JSAPI,`SUCCESS,`OTHERS,`CNY,`{3},`0.00,`0,"
        "`0,"
        "`0.00,`0.00,`,`,`咖啡,`,`{4},`0.60%,`{3},`0.00,`\n",
        TimeOf(p), p.ChannelRef(), p.order, Yuan(p.fen), Yuan(FeeOn(p.fen)));
    bill.total += {1, p.fen};
    bill.fee += FeeOn(p.fen);
    trades_ += fmt::format("PAYMENT,{},{},SUCCESS,{},CNY\n", p.order, p.ChannelRef(), p.fen);
  }

  void Booked(const Payment& p) {
    const bool paid = p.status == "SUCCESS";
    records_ += fmt::format("{},PAYMENT,{},{},{},{},{},CNY,{},1\n", ++last_id_, p.order, paid ? p.ChannelRef() : "",
                            p.status, p.fen, paid ? std::to_string(FeeOn(p.fen) + p.fee_error) : "", TimeOf(p));
  }

  void Write(const std::filesystem::path& folder) const {
    std::filesystem::create_directories(folder / "bills");
    ReconDate date(midnight_);
    for (const Bill& bill : bills_) {
      const std::string text =
          fmt::format("{0}{1}{2}`{3},`{4},`0.00,`0.00,`{5},`{4},`0.00\n", kBillHeader, bill.rows, kBillFooter,
                      bill.total.count, Yuan(bill.total.amount_minor), Yuan(bill.fee));
      const std::string name = FormatDate(date++) + ".csv";
      WriteTextFile(folder / "bills" / name, text);
      WriteTextFile(folder / "bills" / (name + ".md5"),
                    fmt::format("{}  {}\n", HexDigest(DigestKind::kMd5, text), name));
    }
    WriteTextFile(folder / "records.csv", records_);
    WriteTextFile(folder / "trades.csv", trades_);
  }

 private:
  struct Bill {
    std::string rows;
    Tally total;
    int64_t fee = 0;
  };

  std::string TimeOf(const Payment& p) const { return absl::FormatCivilTime(midnight_ + p.second).replace(10, 1, " "); }

  absl::CivilSecond midnight_;
  std::array<Bill, kSampleDays> bills_;
  std::string records_ =
      "payment_id,kind,merchant_ref,channel_ref,status,amount_minor,fee_minor,currency,time,version\n";
  std::string trades_ = "kind,merchant_ref,channel_ref,status,amount_minor,currency\n";
  int last_id_ = 0;
};

void PlantFaults(Books& books) {
  books.Billed({kNoon, "ONE-FEN-OFF", 8800});
  books.Booked({kNoon, "ONE-FEN-OFF", 8801});
  books.Booked({kNoon, "NEVER-PAID-BUT-BOOKED", 12900});
  // No fault: the day cut parts the two records, which wait for each other and then match.
  books.Booked({kDaySeconds - 1, "ACROSS-MIDNIGHT", 4500});
  books.Billed({kDaySeconds + 1, "ACROSS-MIDNIGHT", 4500});

  const int second_noon = kDaySeconds + kNoon;
  books.Billed({second_noon, "BOOKED-TWICE", 3600});
  books.Booked({second_noon, "BOOKED-TWICE", 3600});
  books.Booked({second_noon + 2, "BOOKED-TWICE", 3600});
  books.Billed({second_noon, "FEE-TOO-HIGH", 50000});
  books.Booked({second_noon, "FEE-TOO-HIGH", 50000, "SUCCESS", -50});

  const int third_noon = 2 * kDaySeconds + kNoon;
  books.Billed({third_noon, kSampleLostOrder, 19900});
  books.Billed({third_noon, "LOST-CALLBACK", 6600});
  books.Booked({third_noon - 20, "LOST-CALLBACK", 6600, "PROCESSING"});
  books.Billed({third_noon, "LOST-BUT-ABOVE-THE-CAP", 499900});
}

}  // namespace

void WriteSampleDays(const std::filesystem::path& folder, ReconDate first_day) {
  Books books(first_day);
  for (int i = 0; i < kSampleDays * kCleanPaymentsADay; ++i) {
    const Payment payment{i * kDaySeconds / kCleanPaymentsADay, fmt::format("ORDER-{:06}", i), 500 + i * 7919 % 30000};
    books.Billed(payment);
    books.Booked(payment);
  }
  PlantFaults(books);
  books.Write(folder);
}

void WriteTextFile(const std::filesystem::path& file, std::string_view text) {
  if (!(std::ofstream(file) << text << std::flush)) throw std::runtime_error("cannot write " + file.string());
}

}  // namespace reckon::jobs
