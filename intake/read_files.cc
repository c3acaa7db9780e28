#include "intake/read_files.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "adapters/files/digest.h"
#include "adapters/files/local_file.h"
#include "adapters/pgp/decrypt.h"
#include "domain/errors.h"
#include "statements/balances.h"
#include "statements/lines.h"
#include "statements/member_text.h"
#include "statements/other_files.h"
#include "statements/row_filter.h"
#include "statements/sheet_text.h"

namespace reckon {
namespace {

using statements::Format;
using statements::HeadOf;

// A workbook is a ZIP too, but its reader needs it whole.
void VisitPlainFile(ByteSource& file, const std::string& name, const Format* format, const MemberVisitor& visit) {
  const std::string head = HeadOf(file);
  statements::MemorySource whole(head, &file);
  if (statements::IsWorkbook(head)) return visit(name, whole);
  const auto visit_by_name = [&](const std::string& member, ByteSource& bytes) {
    try {
      visit(member, bytes);
    } catch (const InputRefused& refusal) {
      // What is only compressed has no name of its own, and a damaged archive is named already.
      if (name.starts_with(member) || std::string_view(refusal.what()).starts_with(name + ": ")) throw;
      throw InputRefused(fmt::format("{}: {}", statements::Quoted(member), refusal.what()));
    }
  };
  // GB18030 reads ASCII and the names in Alipay's archives alike, so it serves while the format is unknown.
  Unpack(whole, name, {.name_encoding = format != nullptr ? std::string(format->entry_name_encoding) : "GB18030"},
         visit_by_name);
}

void ForEachMember(ByteSource& file, const std::string& name, const Format* format, const PgpKeys& keys,
                   const MemberVisitor& visit) {
  const std::string head = HeadOf(file);
  statements::MemorySource whole(head, &file);
  if (!IsPgpMessage(head)) {
    if (!keys.signed_by.empty()) throw InputRefused("is not a PGP message, but pgp.signed_by asks for a signature");
    return VisitPlainFile(whole, name, format, visit);
  }
  if (keys.secret_key.empty()) {
    throw InputRefused(
        "is encrypted with PGP, which needs a channel with pgp.secret_key_file, and is read only as its statement");
  }
  const auto plain = OpenPgpMessage(whole, keys);
  VisitPlainFile(*plain, name, format, visit);
  // An archive's reader stops short of the end, where the signature is checked.
  ReadInPieces(*plain, [](std::string_view) {});
}

// Returns the names of an archive's members that cannot be statements. It must have one that can.
std::vector<std::string> ForEachStatement(ByteSource& file, const std::string& name, const Format* format,
                                          const PgpKeys& keys, const MemberVisitor& visit) {
  std::vector<std::string> left_out;
  bool visited = false;
  ForEachMember(file, name, format, keys, [&](const std::string& member, ByteSource& bytes) {
    const std::string head = HeadOf(bytes);
    if (member != name && statements::CannotBeStatement(member, head)) return left_out.push_back(member);
    visited = true;
    statements::MemorySource whole(head, &bytes);
    visit(member, whole);
  });
  if (!visited) throw InputRefused("the archive holds no statement, only " + NamesOfMembers(left_out));
  return left_out;
}

template <class Read>
auto NamingTheFile(const std::string& name, Read read) {
  try {
    return read();
  } catch (const InputRefused& refusal) {
    if (std::string_view(refusal.what()).starts_with(name)) throw;
    throw InputRefused(fmt::format("{}: {}", name, refusal.what()));
  }
}

}  // namespace

statements::ReadResult ReadStatement(ByteSource& file, const std::string& name, const Format* format,
                                     const ReadConfig& how, const statements::RecordSink& sink, PayoutDays* stated) {
  return NamingTheFile(name, [&] {
    statements::StatementReader reader(format, how.options, sink);
    auto left_out = ForEachStatement(file, name, format, how.pgp, [&](const std::string& member, ByteSource& bytes) {
      reader.ReadMember(member, bytes);
    });
    auto result = reader.Finish();
    result.left_out_members = std::move(left_out);
    if (stated != nullptr) stated->insert(reader.payout_days().begin(), reader.payout_days().end());
    if (!result.mismatch.empty()) result.mismatch = fmt::format("{}: {}", name, result.mismatch);
    return result;
  });
}

const Format& RecogniseFormat(ByteSource& file, const std::string& name, const statements::ReadOptions& options) {
  struct Recognised {
    const Format* format;
  };
  try {
    NamingTheFile(name, [&] {
      // Unpack would go on to read the whole file.
      ForEachStatement(file, name, nullptr, {}, [&](const std::string&, ByteSource& bytes) {
        throw Recognised{&statements::RecogniseFormat(bytes, options)};
      });
    });
  } catch (const Recognised& recognised) {
    return *recognised.format;
  }
  throw InputRefused(name + ": the archive holds no file");
}

int64_t ReadFlows(ByteSource& file, const std::string& name, const statements::ReadOptions& options,
                  const statements::RecordSink& sink, const std::function<bool()>& trusts_filter) {
  int64_t records = 0;
  int64_t filtered = 0;
  std::string doubt;
  NamingTheFile(name, [&] {
    ForEachMember(file, name, nullptr, {}, [&](const std::string&, ByteSource& bytes) {
      try {
        const auto result = statements::ReadMerchantRecords(bytes, options, sink);
        RequireControlTotals(result);
        records += result.records;
        filtered += result.filtered;
      } catch (const statements::NothingPassed& nothing) {
        doubt = nothing.what();
        filtered += nothing.rows();
      }
    });
    if (records == 0 && filtered > 0 && !(trusts_filter && trusts_filter())) {
      throw InputRefused(doubt +
                         ". Correct the filter, or give `flows import` --replace if none of them is the channel's");
    }
  });
  return filtered;
}

statements::TableProfile ProfileFile(ByteSource& file, const std::string& name, std::string_view encoding) {
  return NamingTheFile(name, [&] {
    std::optional<statements::TableProfile> table;
    ForEachMember(file, name, nullptr, {}, [&](const std::string&, ByteSource& bytes) {
      if (!table) table = statements::ProfileTable(bytes, encoding);
    });
    if (!table) throw InputRefused("the archive holds no file");
    return *std::move(table);
  });
}

void ReadBalances(ByteSource& file, const std::string& name, BalanceFile which, const statements::ReadOptions& options,
                  std::optional<Span> within, const BalanceSink& sink) {
  NamingTheFile(name, [&] {
    ForEachMember(file, name, nullptr, {}, [&](const std::string&, ByteSource& bytes) {
      statements::ReadBalanceRows(bytes, which, options, within, sink);
    });
  });
}

std::string ContentDigest(ByteSource& file, const std::string& name, const Format* format, const PgpKeys& keys,
                          const std::function<void()>& keep_going) {
  std::string digests;
  ForEachMember(file, name, format, keys, [&](const std::string&, ByteSource& bytes) {
    Digest member(DigestKind::kSha256);
    ReadInPieces(bytes, [&](std::string_view piece) {
      keep_going();
      member.Update(piece);
    });
    digests += member.FinishHex();
  });
  return digests;
}

std::string NamesOfMembers(std::span<const std::string> names) {
  constexpr size_t kMostShown = 10;
  const auto shown = names.first(std::min(names.size(), kMostShown));
  const std::string text =
      absl::StrJoin(shown, ", ", [](std::string* out, const std::string& name) { *out += statements::Quoted(name); });
  return shown.size() == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown.size());
}

void RequireControlTotals(const statements::ReadResult& result) {
  if (result.control_totals == statements::ControlTotals::kMismatch) throw InputRefused(result.mismatch);
}

std::string ReadRawLine(ByteSource& file, const std::string& name, const Format* format, const ReadConfig& how,
                        uint32_t line, std::string_view containing) {
  const statements::ReadOptions& options = how.options;
  const std::string_view own_encoding = format != nullptr ? format->encoding : "UTF-8";
  std::string found;
  const auto look_in = [&](ByteSource& bytes, std::string_view encoding) {
    if (!found.empty() && statements::Contains(found, containing)) return;
    statements::Position position;
    statements::LineReader lines(bytes, encoding, position);
    std::string_view text;
    for (uint32_t read = 1; read <= line && lines.Next(text); ++read) {
      if (read == line) found = text;
    }
  };
  ForEachStatement(file, name, format, how.pgp, [&](const std::string&, ByteSource& bytes) {
    const std::string head = HeadOf(bytes);
    statements::MemorySource whole(head, &bytes);
    if (!statements::IsWorkbook(head))
      return look_in(whole, options.encoding.empty() ? own_encoding : options.encoding);
    const statements::Workbook book(whole);
    for (const auto& sheet : book.sheets()) {
      if (!options.mapping.sheet.empty() && sheet.name != options.mapping.sheet) continue;
      statements::SheetText text(book, sheet);
      look_in(text, "UTF-8");
    }
  });
  return found;
}

}  // namespace reckon
