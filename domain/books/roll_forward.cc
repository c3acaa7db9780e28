#include "domain/books/roll_forward.h"

#include <tuple>

#include "domain/books/stated_gaps.h"
#include "domain/rounding.h"
#include "domain/sums.h"

namespace reckon::books {
namespace {

using Days = std::map<ReconDate, DayMovements>;

std::map<Currency, int64_t> OpeningsOf(const BooksRules& rules, const std::vector<StatedPoint>& points) {
  std::map<Currency, int64_t> openings = rules.opening_balance;
  for (const StatedPoint& point : points)
    openings.try_emplace(point.currency, CheckedAdd(point.stated_minor, -point.moved_minor));
  return openings;
}

std::vector<ValuedConversion> ValueConversions(const Days& days, const BooksRules& rules, ReconDate from,
                                               ReconDate to) {
  std::map<std::tuple<Currency, Currency, Line>, ValuedConversion> sums;
  for (auto day = days.lower_bound(from); day != days.end() && day->first <= to; ++day) {
    for (const Conversion& one : day->second.conversions) {
      ValuedConversion& sum =
          sums.try_emplace({one.from, one.to, one.line}, ValuedConversion{{one.line, one.from, one.to}, 0, true})
              .first->second;
      sum.count += one.count;
      AddTo(sum.from_minor, one.from_minor);
      AddTo(sum.to_minor, one.to_minor);
      const auto gain = GainAtBookRate(one, day->first, rules.book_rates);
      sum.is_at_book_rate = sum.is_at_book_rate && gain;
      sum.gain_minor = sum.is_at_book_rate ? std::optional(CheckedAdd(*sum.gain_minor, *gain)) : std::nullopt;
    }
  }
  std::vector<ValuedConversion> valued;
  for (auto& [key, sum] : sums) {
    const auto payments = sums.find({sum.from, sum.to, Line::kPayments});
    if (!sum.gain_minor && sum.line != Line::kPayments && payments != sums.end() && payments->second.from_minor > 0) {
      const int64_t value = Scale(sum.from_minor, payments->second.to_minor, payments->second.from_minor);
      sum.gain_minor = CheckedAdd(sum.to_minor, -value);
    }
    valued.push_back(sum);
  }
  return valued;
}

}  // namespace

std::map<Currency, int64_t> OpeningBalances(const ChannelBooks& books) {
  return OpeningsOf(books.rules, StatedPoints(books, MovementsByDay(books)));
}

RollForward RollBalancesForward(const ChannelBooks& books, ReconDate from, ReconDate to) {
  const Days days = MovementsByDay(books);
  const std::vector<StatedPoint> points = StatedPoints(books, days);
  const std::map<Currency, int64_t> openings = OpeningsOf(books.rules, points);

  std::map<Currency, RolledBalance> balances;
  for (const auto& [currency, minor] : openings) balances[currency].opening_minor = minor;
  for (const auto& [currency, minor] : books.rules.opening_reserve) balances[currency].in_reserve_minor = minor;
  for (auto day = days.begin(); day != days.end() && day->first <= to; ++day) {
    for (const auto& [currency, movements] : day->second.by_currency) {
      RolledBalance& balance = balances[currency];
      if (day->first < from) {
        AddTo(balance.opening_minor, movements.Net());
      } else {
        balance.movements += movements;
      }
      AddTo(balance.in_reserve_minor, -movements[Line::kReserves]);
    }
  }
  for (const KnownPayout& payout : PayoutsInTransit(books, to))
    AddTo(balances[payout.currency].in_transit_minor, payout.amount_minor);
  for (auto& [currency, balance] : balances) {
    balance.currency = currency;
    balance.closing_minor = CheckedAdd(balance.opening_minor, balance.movements.Net());
  }
  for (const StatedPoint& point : points) {
    if (point.date > to) break;
    const int64_t gap = CheckedAdd(point.stated_minor, -CheckedAdd(openings.at(point.currency), point.moved_minor));
    RolledBalance& balance = balances.at(point.currency);
    balance.stated_closing_minor = CheckedAdd(balance.closing_minor, gap);
  }

  RollForward rolled{.conversions = ValueConversions(days, books.rules, from, to)};
  for (const auto& [currency, balance] : balances) {
    // A currency that only a later statement brings has no row yet.
    const bool is_blank = balance == RolledBalance{currency} && !books.rules.opening_balance.contains(currency);
    if (!is_blank) rolled.balances.push_back(balance);
  }
  for (ReconDate day = books.start_date; day <= to; ++day) {
    if (!books.statements.contains(day)) rolled.missing_days.push_back(day);
  }
  return rolled;
}

}  // namespace reckon::books
