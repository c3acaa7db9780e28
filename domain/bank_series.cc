#include "domain/bank_series.h"

#include <algorithm>
#include <list>
#include <set>
#include <tuple>

namespace reckon {
namespace {

using Pages = std::list<const BankStatement*>;

bool HasBalances(const BankStatement& statement) { return statement.opening_minor && statement.closing_minor; }

// The opening balance's day says more than the entries', which a bank may date back. Some banks give it the
// statement's own day, though.
ReconDate StartOf(const BankStatement& statement) {
  return statement.opened_on && *statement.opened_on < statement.last_day ? *statement.opened_on : statement.first_day;
}

bool OfOnePeriod(const BankStatement& a, const BankStatement& b) {
  return a.last_day == b.last_day && StartOf(a) == StartOf(b);
}

// A day's pages may come in any order, so their balances give it.
Pages::iterator NextOf(Pages& pages, const BankStatement* previous) {
  const auto follows = std::ranges::find_if(pages, [&](const BankStatement* page) {
    return previous != nullptr && page->opening_minor == previous->closing_minor;
  });
  if (follows != pages.end()) {
    // One without movement must be taken before the balance moves on.
    const auto still = std::find_if(follows, pages.end(), [&](const BankStatement* page) {
      return page->opening_minor == previous->closing_minor && page->closing_minor == page->opening_minor;
    });
    return still != pages.end() ? still : follows;
  }
  const auto first = std::ranges::find_if(pages, [&](const BankStatement* page) {
    return std::ranges::none_of(pages, [&](const BankStatement* other) {
      return other != page && other->closing_minor == page->opening_minor;
    });
  });
  return first != pages.end() ? first : pages.begin();
}

// Takes one currency's statements in order of their last day.
class SeriesBuilder {
 public:
  void AddDay(ReconDate day, Pages pages) {
    pages.sort([](const BankStatement* a, const BankStatement* b) {
      return std::tuple(a->first_day, a->number.size(), std::string_view(a->number)) <
             std::tuple(b->first_day, b->number.size(), std::string_view(b->number));
    });
    for (const BankStatement* page : pages) {
      if (!HasBalances(*page)) series_.emplace_back(*page);
    }
    std::erase_if(pages, [](const BankStatement* page) { return !HasBalances(*page); });
    while (!pages.empty()) {
      const auto next = NextOf(pages, previous_);
      Add(*(previous_ = *next));
      pages.erase(next);
      last_days_.insert(day);
    }
  }

  std::vector<BankSeries> Finish() && {
    std::ranges::stable_sort(series_, {}, &BankSeries::first_day);
    return std::move(series_);
  }

 private:
  void Add(const BankStatement& statement) {
    std::vector<size_t>& ends = ending_with_[*statement.opening_minor];
    // A balance that comes again by chance does not join two statements that have a third between them.
    const auto after = last_days_.lower_bound(StartOf(statement));
    const ReconDate earliest = after == last_days_.begin() ? ReconDate::min() : *std::prev(after);
    const auto found = std::find_if(ends.rbegin(), ends.rend(), [&](size_t i) {
      return series_[i].last_day() >= earliest && series_[i].GoesOnWith(statement);
    });
    const size_t index = found != ends.rend() ? *found : series_.size();
    if (found == ends.rend()) {
      series_.emplace_back(statement);
    } else {
      series_[index].Add(statement);
      ends.erase(std::next(found).base());
    }
    ending_with_[*statement.closing_minor].push_back(index);
  }

  std::vector<BankSeries> series_;
  // By closing balance, the latest last.
  std::map<int64_t, std::vector<size_t>> ending_with_;
  std::set<ReconDate> last_days_;
  const BankStatement* previous_ = nullptr;
};

}  // namespace

BankSeries::BankSeries(const BankStatement& first) { Add(first); }

void BankSeries::Add(const BankStatement& next) {
  statements_.push_back(&next);
  ReconDate changed_from = next.last_day;
  int64_t unlisted_minor = HasBalances(next) ? CheckedAdd(*next.closing_minor, -*next.opening_minor) : 0;
  for (const auto& [day, booked] : next.days) {
    days_[day] += booked;
    changed_from = std::min(changed_from, day);
    unlisted_minor = CheckedAdd(unlisted_minor, -booked.net_minor);
  }
  if (!has_balances()) return;
  // BAI2 need not list all that moved the balance.
  if (unlisted_minor != 0) days_[next.last_day] += BankDay{.net_minor = unlisted_minor};
  int64_t balance = BalanceOn(changed_from - 1);
  for (auto day = days_.lower_bound(changed_from); day != days_.end(); ++day) {
    balances_[day->first] = balance = CheckedAdd(balance, day->second.net_minor);
  }
}

// Equal balances do not settle it: an account that is swept each night opens every statement with the same.
bool BankSeries::GoesOnWith(const BankStatement& next) const {
  if (next.days.empty()) return true;
  const bool same_end = next.last_day == last_day();
  // Some banks give every statement the same number. A page does not open in the midst of the one before it.
  const bool opens_earlier = next.opened_on && *next.opened_on < last_day();
  const bool is_next_page =
      (next.number == back().number && !opens_earlier) || (next.opened_on && next.opened_on == back().opened_on);
  const bool both_daily = StartOf(next) == last_day() && StartOf(back()) >= last_day() - 1;
  if (same_end && (is_next_page || both_daily)) return true;
  const ReconDate first_booking = next.days.begin()->first;
  if (opens_earlier && (same_end || first_booking < last_day())) return false;
  // Its entries on days of the series are new ones, unless those days sum to nothing and it lists one of them alike.
  return BalanceOn(first_booking - 1) != back().closing_minor ||
         std::ranges::none_of(next.days, [&](const auto& day) { return On(day.first) == day.second; });
}

bool BankSeries::Overlaps(const BankSeries& later) const {
  if (later.first_day() > last_day()) return false;
  if (!has_balances() || !later.has_balances()) return !OfOnePeriod(back(), later.front());
  if (!later.days_.empty()) {
    const ReconDate day = later.days_.begin()->first;
    const bool alike = BalanceOn(day - 1) == later.BalanceOn(day - 1) || BalanceOn(day) == later.BalanceOn(day);
    if (days_.contains(day) && alike) return true;
  }
  // Otherwise, pages of one period lack a page between them.
  if (OfOnePeriod(back(), later.front())) return back().opening_minor == later.front().opening_minor;
  return later.first_day() < last_day();
}

const BankStatement& BankSeries::StatementOf(ReconDate day) const {
  const auto found = std::ranges::lower_bound(statements_, day, {}, &BankStatement::last_day);
  return found != statements_.end() ? **found : back();
}

bool BankSeries::has_balances() const { return HasBalances(front()); }

ReconDate BankSeries::first_day() const { return StartOf(front()); }

BankDay BankSeries::On(ReconDate day) const {
  const auto found = days_.find(day);
  return found != days_.end() ? found->second : BankDay();
}

std::optional<ReconDate> BankSeries::UnlistedUntil(ReconDate day) const {
  const ReconDate start = StartOf(StatementOf(day));
  return day <= start && !days_.contains(day) ? std::optional(start) : std::nullopt;
}

int64_t BankSeries::BalanceOn(ReconDate day) const {
  const auto after = balances_.upper_bound(day);
  return after == balances_.begin() ? *front().opening_minor : std::prev(after)->second;
}

std::map<Currency, std::vector<BankSeries>> SeriesOf(std::span<const BankStatement> statements) {
  std::map<Currency, std::map<ReconDate, Pages>> pages;
  for (const BankStatement& statement : statements) {
    if (statement.is_final()) pages[statement.currency][statement.last_day].push_back(&statement);
  }
  std::map<Currency, std::vector<BankSeries>> series;
  for (auto& [currency, days] : pages) {
    SeriesBuilder builder;
    for (auto& [day, of_day] : days) builder.AddDay(day, std::move(of_day));
    series[currency] = std::move(builder).Finish();
  }
  return series;
}

}  // namespace reckon
