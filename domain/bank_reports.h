#pragma once

#include <vector>

#include "domain/bank_copies.h"

namespace reckon {

// Adds what downloads and interim reports have beyond the final statements, whose bookings are in `account`.
// `bookings` has those of each of `statements`, which get their `unconfirmed`.
void AddDownloadsAndReports(std::vector<BankStatement>& statements, std::vector<Bookings> bookings,
                            BookingsByDay& account);

}  // namespace reckon
