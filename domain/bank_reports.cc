#include "domain/bank_reports.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>
#include <string>
#include <tuple>

#include "domain/bank_likeness.h"
#include "domain/bank_series.h"
#include "domain/day_ranges.h"

namespace reckon {
namespace {

// What a bank reports on Friday night, it may book after a long weekend.
constexpr int kMostDaysMoved = 4;

FirstListing FirstListingOf(const BankLine& e) {
  return e.first_listing ? *e.first_listing : FirstListing{e.id, e.day, e.customer_ref, e.bank_ref, e.file_id, e.line};
}

void KeepFirstListing(BankLine& kept, const BankLine& copy) {
  FirstListing first = FirstListingOf(copy);
  if (first.id < FirstListingOf(kept).id) kept.first_listing = std::make_shared<FirstListing>(std::move(first));
}

void Join(BankBooking& kept, BankBooking& copy) {
  KeepFirstListing(kept.whole, copy.whole);
  if (std::ranges::equal(kept.parts, copy.parts, {}, &BankLine::signed_minor, &BankLine::signed_minor)) {
    for (size_t i = 0; i < kept.parts.size(); ++i) KeepFirstListing(kept.parts[i], copy.parts[i]);
  }
  Absorb(kept, copy);
}

// For a copy that may be of another entry of the same amount. Its text could name another payout.
void JoinWithoutText(BankBooking& kept, BankBooking& copy) {
  KeepFirstListing(kept.whole, copy.whole);
  BankBooking bare{{.identity = copy.whole.identity, .aliases = copy.whole.aliases}};
  Absorb(kept, bare);
}

using MayPair = std::function<bool(const BankBooking& kept, const BankBooking& copy)>;

// Pairs two entries of one amount that share a word which no other entry of that amount has.
void PairByWords(Bookings& unpaired, Bookings& copies, const MayPair& may_pair) {
  if (unpaired.empty() || copies.empty()) return;
  struct Holders {
    std::vector<BankBooking**> unpaired, copies;
  };
  std::map<std::pair<int64_t, std::string>, Holders> by_word;
  for (BankBooking*& copy : copies) {
    for (const auto& word : TellingWordsOf(copy->whole))
      by_word[{copy->whole.signed_minor, word}].copies.push_back(&copy);
  }
  for (BankBooking*& kept : unpaired) {
    for (const auto& word : TellingWordsOf(kept->whole)) {
      const auto found = by_word.find({kept->whole.signed_minor, word});
      if (found != by_word.end()) found->second.unpaired.push_back(&kept);
    }
  }
  for (const auto& [word, holders] : by_word) {
    if (holders.unpaired.size() != 1 || holders.copies.size() != 1) continue;
    BankBooking*& kept = *holders.unpaired.front();
    BankBooking*& copy = *holders.copies.front();
    if (kept == nullptr || copy == nullptr || !may_pair(*kept, *copy)) continue;
    Join(*std::exchange(kept, nullptr), *std::exchange(copy, nullptr));
  }
  std::erase(unpaired, nullptr);
  std::erase(copies, nullptr);
}

void PairByBankReference(Bookings& unpaired, Bookings& copies, size_t shortest) {
  // An entry without one gets a key that no other has.
  int64_t lacking = 0;
  const auto key_of = [&](const BankLine& e) {
    return std::tuple(e.signed_minor, e.bank_ref, e.bank_ref.size() < shortest ? ++lacking : 0);
  };
  PairOff(unpaired, copies, key_of, Join);
}

// Formats word an entry in their own ways, so in the end its amount must do.
void PairAlike(Bookings& unpaired, Bookings& copies, bool day_is_complete, const MayPair& may_pair) {
  if (unpaired.empty() || copies.empty()) return;
  PairOff(
      unpaired, copies,
      [](const BankLine& e) { return std::tuple(e.signed_minor, e.customer_ref, e.bank_ref, e.text); }, Join);
  PairByBankReference(unpaired, copies, 1);
  PairByWords(unpaired, copies, may_pair);
  absl::flat_hash_map<int64_t, int64_t> surplus;
  for (const BankBooking* kept : unpaired) ++surplus[kept->whole.signed_minor];
  for (const BankBooking* copy : copies) --surplus[copy->whole.signed_minor];
  const auto join = [&](BankBooking& kept, BankBooking& copy) {
    const bool is_sure = day_is_complete && surplus[copy.whole.signed_minor] == 0;
    is_sure ? Join(kept, copy) : JoinWithoutText(kept, copy);
  };
  PairOff(unpaired, copies, [](const BankLine& e) { return std::pair(e.signed_minor, e.text); }, join, may_pair);
  PairOff(unpaired, copies, [](const BankLine& e) { return e.signed_minor; }, join, may_pair);
}

class ReportMerger {
 public:
  ReportMerger(std::vector<BankStatement>& statements, std::vector<Bookings> bookings, BookingsByDay& account)
      : statements_(statements), bookings_(std::move(bookings)), account_(account) {}

  void Run() {
    std::vector<size_t> downloads;
    std::map<std::string, std::vector<size_t>> reports_by_format;
    for (size_t s = 0; s < statements_.size(); ++s) {
      if (statements_[s].is_final()) continue;
      const bool is_download = statements_[s].kind == BankStatementKind::kDownload;
      (is_download ? downloads : reports_by_format[statements_[s].format]).push_back(s);
      for (const BankBooking* booking : bookings_[s]) owners_[booking] = s;
    }
    if (downloads.empty() && reports_by_format.empty()) return;
    NoteDaysOfFinalStatements();
    std::ranges::stable_sort(downloads, std::greater(), [&](size_t s) {
      return std::tuple(statements_[s].last_day, statements_[s].first_day, bookings_[s].size());
    });
    for (const size_t s : downloads) {
      // A page of a long download may begin within its first day.
      const BankStatement& download = statements_[s];
      if (download.complete_to > download.first_day)
        spanned_[download.currency].Add(download.first_day + 1, *download.complete_to);
    }
    for (const size_t s : downloads) Add(EachOnce({s}));
    for (const size_t s : downloads) {
      const BankStatement& download = statements_[s];
      if (download.complete_to) complete_[download.currency].Add(download.first_day, *download.complete_to);
    }
    for (const auto& [format, reports] : reports_by_format) Add(EachOnce(reports));
  }

 private:
  using Day = BookingsByDay::key_type;

  void NoteDaysOfFinalStatements() {
    for (const auto& [currency, all] : SeriesOf(statements_)) {
      for (const BankSeries& series : all) {
        // The opening balance may be that of the end of its day.
        const BankStatement& front = series.front();
        const bool opens_on_eve = front.opened_on && *front.opened_on < front.last_day;
        complete_[currency].Add(opens_on_eve ? *front.opened_on + 1 : front.opened_on.value_or(front.first_day),
                                series.last_day());
      }
    }
  }

  bool IsComplete(const Day& day) { return complete_[day.second].Contains(day.first); }

  // A file that vouches for the whole day has the entry, however it words it. Any other may lack it.
  MayPair MayPairOn(const Day& day) {
    const bool is_complete = IsComplete(day);
    const bool is_spanned = spanned_[day.second].Contains(day.first);
    return [this, is_complete, is_spanned](const BankBooking& kept, const BankBooking& copy) {
      const auto owner = owners_.find(&kept);
      return is_complete || owner == owners_.end() ||
             !PlainlyDiffer({kept.whole, statements_[owner->second]}, {copy.whole, statements_[owners_.at(&copy)]},
                            is_spanned);
    };
  }

  // A report may repeat those before it or go on from them, so only an entry that reads the same is a repeat.
  // Equal entries of one report stay apart.
  BookingsByDay EachOnce(const std::vector<size_t>& reports) {
    using Key = std::tuple<ReconDate, Currency, int64_t, std::string, std::string, std::string>;
    std::map<Key, Bookings> known;
    BookingsByDay days;
    for (const size_t s : reports) {
      absl::flat_hash_map<const Bookings*, size_t> repeats;
      for (BankBooking* booking : bookings_[s]) {
        const BankLine& e = booking->whole;
        Bookings& same =
            known[{e.day, e.currency, e.signed_minor, e.bank_ref, e.customer_ref, e.bank_ref.empty() ? e.text : ""}];
        if (const size_t nth = repeats[&same]++; nth < same.size()) {
          Join(*same[nth], *booking);
        } else {
          same.push_back(booking);
          days[{e.day, e.currency}].push_back(booking);
        }
      }
    }
    return days;
  }

  // The account's bookings of the day that have no copy yet among those being added.
  Bookings& Unpaired(const Day& day) {
    const auto [place, is_new] = unpaired_.try_emplace(day);
    if (const auto kept = account_.find(day); is_new && kept != account_.end()) place->second = kept->second;
    return place->second;
  }

  // Calls `pair` for each day that has copies left, with the days around it, the nearest first.
  template <class Pair>
  void WithNearDays(BookingsByDay& added, Pair pair) {
    for (int distance = 1; distance <= kMostDaysMoved; ++distance) {
      for (const int later : {distance, -distance}) {
        for (auto& [day, copies] : added) {
          if (!copies.empty()) pair(day, Unpaired({day.first + later, day.second}), copies);
        }
      }
    }
  }

  void Add(BookingsByDay added) {
    unpaired_.clear();
    for (auto& [day, copies] : added) {
      PairAlike(Unpaired(day), copies, IsComplete(day), MayPairOn(day));
      if (IsComplete(day)) TakeAsParts(Unpaired(day), copies);
    }
    WithNearDays(added, [](const Day&, Bookings& unpaired, Bookings& copies) {
      PairByBankReference(unpaired, copies, kShortestTellingWord);
    });
    // On a day that is not complete, it may be a new entry of yesterday's amount.
    WithNearDays(added, [&](const Day& day, Bookings& unpaired, Bookings& copies) {
      if (IsComplete(day)) PairAlike(unpaired, copies, false, MayPairOn(day));
    });
    for (const auto& [day, copies] : added) {
      for (BankBooking* copy : copies) {
        if (IsComplete(day) && copy->whole.signed_minor != 0) {
          statements_[owners_.at(copy)].unconfirmed.push_back(copy->whole);
        } else {
          account_[day].push_back(copy);
        }
      }
    }
  }

  // A notification may list one by one the payments that a statement books as their sum.
  void TakeAsParts(Bookings& unpaired, Bookings& copies) {
    if (unpaired.empty() || copies.size() < 2) return;
    std::map<size_t, std::vector<BankBooking**>> by_report;
    for (BankBooking*& copy : copies) by_report[owners_.at(copy)].push_back(&copy);
    std::multimap<int64_t, BankBooking**> by_amount;
    for (BankBooking*& kept : unpaired) by_amount.emplace(kept->whole.signed_minor, &kept);
    for (const auto& [s, payments] : by_report) {
      int64_t sum = 0;
      for (BankBooking** payment : payments) sum = CheckedAdd(sum, (*payment)->whole.signed_minor);
      const auto found = by_amount.extract(sum);
      if (!found) continue;
      BankBooking& kept = *std::exchange(*found.mapped(), nullptr);
      BankBooking detailed{{.id = kept.whole.id, .identity = kept.whole.identity}};
      for (BankBooking** place : payments) {
        const BankBooking& payment = *std::exchange(*place, nullptr);
        std::ranges::copy(payment.parts.empty() ? std::span(&payment.whole, 1) : std::span(payment.parts),
                          std::back_inserter(detailed.parts));
      }
      Join(kept, detailed);
    }
    std::erase(unpaired, nullptr);
    std::erase(copies, nullptr);
  }

  std::vector<BankStatement>& statements_;
  std::vector<Bookings> bookings_;
  BookingsByDay& account_;
  absl::flat_hash_map<const BankBooking*, size_t> owners_;
  // The days for which files vouch that rank above those being added.
  std::map<Currency, DayRanges> complete_;
  // The days that lie wholly within a download.
  std::map<Currency, DayRanges> spanned_;
  BookingsByDay unpaired_;
};

}  // namespace

void AddDownloadsAndReports(std::vector<BankStatement>& statements, std::vector<Bookings> bookings,
                            BookingsByDay& account) {
  ReportMerger(statements, std::move(bookings), account).Run();
}

}  // namespace reckon
