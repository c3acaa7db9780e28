#include "domain/bank_account.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "domain/bank_reports.h"
#include "domain/bank_series.h"

namespace reckon {
namespace {

// For each statement, a number. Statements with the same number do not overlap, so their equal entries are not one.
std::vector<size_t> LayersOf(const std::vector<BankStatement>& statements) {
  std::vector<size_t> layers(statements.size());
  for (const auto& [currency, all] : SeriesOf(statements)) {
    std::vector<const BankSeries*> latest;
    for (const BankSeries& series : all) {
      const size_t layer =
          std::ranges::find_if(latest, [&](const BankSeries* other) { return !other->Overlaps(series); }) -
          latest.begin();
      latest.resize(std::max(latest.size(), layer + 1));
      latest[layer] = &series;
      for (const BankStatement* statement : series.statements()) layers[statement - statements.data()] = layer;
    }
  }
  return layers;
}

BankDay Total(const Bookings& bookings) {
  BankDay total;
  for (const BankBooking* booking : bookings) total += BankDay::Of(booking->whole.signed_minor);
  return total;
}

// Adds what a layer has for one day, as far as the earlier layers lack it.
void AddLayer(Bookings& kept, Bookings layer) {
  const bool same_amounts = Total(kept) == Total(layer);
  Bookings unpaired = kept;
  const auto claim = [](const BankLine& e) { return std::tuple(e.signed_minor, e.customer_ref, e.bank_ref); };
  PairOff(unpaired, layer, [&](const BankLine& e) { return std::pair(claim(e), e.text); }, Absorb);
  PairOff(unpaired, layer, claim, Absorb);
  // Some banks number their entries anew in each statement.
  if (same_amounts) PairOff(unpaired, layer, [](const BankLine& e) { return e.signed_minor; }, Absorb);
  kept.insert(kept.end(), layer.begin(), layer.end());
}

}  // namespace

BankAccountFacts AccountOf(std::vector<BookedStatement> statements, absl::TimeZone zone) {
  BankAccountFacts account{zone};
  for (BookedStatement& booked : statements) {
    BankStatement& statement = account.statements.emplace_back(std::move(booked.statement));
    for (const BankBooking& booking : booked.bookings) {
      if (booking.whole.signed_minor == 0) continue;
      statement.days[booking.whole.day] += BankDay::Of(booking.whole.signed_minor);
    }
  }
  const std::vector<size_t> layers = LayersOf(account.statements);
  std::map<std::pair<ReconDate, Currency>, std::map<size_t, Bookings>> days;
  std::vector<Bookings> not_final(statements.size());
  for (size_t i = 0; i < statements.size(); ++i) {
    for (BankBooking& booking : statements[i].bookings) {
      const std::pair day(booking.whole.day, booking.whole.currency);
      (account.statements[i].is_final() ? days[day][layers[i]] : not_final[i]).push_back(&booking);
    }
  }
  BookingsByDay all;
  for (auto& [day, of_day] : days) {
    Bookings& kept = all[day];
    for (auto& [layer, bookings] : of_day) AddLayer(kept, std::move(bookings));
    // The bank's own reference shows that two are one, even where nothing shows an overlap.
    absl::flat_hash_map<uint64_t, BankBooking*> by_identity;
    std::erase_if(kept, [&](BankBooking* booking) {
      const auto [first, is_new] = by_identity.emplace(booking->whole.identity, booking);
      if (!is_new) Absorb(*first->second, *booking);
      return !is_new;
    });
  }
  AddDownloadsAndReports(account.statements, std::move(not_final), all);
  for (const auto& [day, kept] : all) {
    for (BankBooking* booking : kept) {
      const int64_t id = account.entries.emplace_back(std::move(booking->whole)).id;
      for (BankLine& part : booking->parts) account.entries.emplace_back(std::move(part)).part_of = id;
    }
  }
  return account;
}

}  // namespace reckon
