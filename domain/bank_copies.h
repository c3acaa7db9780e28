#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "domain/bank_statement.h"

// Makes one booking of the copies that several files have of it.
namespace reckon {

using Bookings = std::vector<BankBooking*>;
using BookingsByDay = std::map<std::pair<ReconDate, Currency>, Bookings>;

// Adds the copy's identity to `kept`, and whatever else only the copy says.
void Absorb(BankBooking& kept, BankBooking& copy);

// Joins each of `unpaired` with one of `copies` that has its key, and removes both from their lists.
template <class KeyOf, class Join, class MayPair>
void PairOff(Bookings& unpaired, Bookings& copies, KeyOf key_of, Join join, const MayPair& may_pair) {
  // Keeps the time linear where a day has thousands of entries of one amount.
  constexpr int kMostTried = 64;
  if (unpaired.empty() || copies.empty()) return;
  std::multimap<decltype(key_of(BankLine())), BankBooking**> waiting;
  for (BankBooking*& booking : unpaired) waiting.emplace(key_of(booking->whole), &booking);
  for (BankBooking*& copy : copies) {
    const auto key = key_of(copy->whole);
    auto found = waiting.lower_bound(key);
    for (int tried = 0; tried < kMostTried && found != waiting.end() && found->first == key; ++tried, ++found) {
      if (!may_pair(**found->second, *copy)) continue;
      join(*std::exchange(*found->second, nullptr), *std::exchange(copy, nullptr));
      waiting.erase(found);
      break;
    }
  }
  std::erase(unpaired, nullptr);
  std::erase(copies, nullptr);
}

template <class KeyOf, class Join>
void PairOff(Bookings& unpaired, Bookings& copies, KeyOf key_of, Join join) {
  PairOff(unpaired, copies, key_of, join, [](const BankBooking&, const BankBooking&) { return true; });
}

}  // namespace reckon
