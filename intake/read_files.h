#pragma once

#include <string>

#include "adapters/files/unpack.h"
#include "config/config.h"
#include "domain/balances.h"
#include "statements/proposal/table_profile.h"
#include "statements/reader.h"

// Joins decrypting and unpacking to parsing. A refusal names the file, the line and the cause.
namespace reckon {

// Without a format, the content names it. A mismatch of control totals is returned, with the file's name.
// The days that the file states for payouts are put into `stated`.
statements::ReadResult ReadStatement(ByteSource& file, const std::string& name, const statements::Format* format,
                                     const ReadConfig& how, const statements::RecordSink& sink,
                                     PayoutDays* stated = nullptr);

// The format that the start of the file shows.
const statements::Format& RecogniseFormat(ByteSource& file, const std::string& name,
                                          const statements::ReadOptions& options);

// Returns how many rows the mapping's filter has left out. If that is all of them, the file is refused unless
// `trusts_filter` says that it is no mistake.
int64_t ReadFlows(ByteSource& file, const std::string& name, const statements::ReadOptions& options,
                  const statements::RecordSink& sink, const std::function<bool()>& trusts_filter = {});

// Of the file, or of an archive's first member.
statements::TableProfile ProfileFile(ByteSource& file, const std::string& name, std::string_view encoding);

// Accounts or a ledger. With a span, entries must lie `within` it.
void ReadBalances(ByteSource& file, const std::string& name, BalanceFile which, const statements::ReadOptions& options,
                  std::optional<Span> within, const BalanceSink& sink);

// The same for files that differ only in how they were packed or encrypted.
std::string ContentDigest(ByteSource& file, const std::string& name, const statements::Format* format,
                          const PgpKeys& keys, const std::function<void()>& keep_going);

// The first few, for a message.
std::string NamesOfMembers(std::span<const std::string> names);

// Throws InputRefused if the file's rows do not add up to its own totals.
void RequireControlTotals(const statements::ReadResult& result);

// A line of the file as text. Of an archive's members it takes the first whose line holds `containing`.
// A workbook's row is given as CSV, and its sheets are tried like members.
std::string ReadRawLine(ByteSource& file, const std::string& name, const statements::Format* format,
                        const ReadConfig& how, uint32_t line, std::string_view containing);

}  // namespace reckon
