#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "jobs/commands/commands.h"
#include "jobs/interruption.h"
#include "proof/bundle.h"
#include "proof/deployment_key.h"
#include "proof/month/bundle.h"

namespace reckon::jobs {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> NamedSigners(const Invocation& call) {
  constexpr size_t kFingerprintDigits = 64;
  std::vector<std::string> signers = call.Texts("--signer");
  for (std::string& signer : signers) {
    absl::AsciiStrToLower(&signer);
    if (signer.size() != kFingerprintDigits || signer.find_first_not_of("0123456789abcdef") != std::string::npos) {
      throw UsageError("--signer must be a key's fingerprint: the 64 hex digits that `reckon close` prints");
    }
  }
  if (call.Has("--signer") && signers.empty()) throw UsageError("--signer names no key");
  if (call.Has("--signer") && call.Has("--any-signer")) throw UsageError("give --signer or --any-signer, not both");
  return signers;
}

bool LiesWithin(const fs::path& file, const fs::path& folder) {
  const fs::path relative =
      (fs::canonical(fs::absolute(file).parent_path()) / file.filename()).lexically_relative(fs::canonical(folder));
  return *relative.begin() != "..";
}

// Returns who vouches for the key, unless nobody has to.
std::optional<std::string> RequireTrusted(const Invocation& call, const std::vector<std::string>& named,
                                          const std::string& signer) {
  if (call.Has("--any-signer")) return std::nullopt;
  if (std::ranges::count(named, signer) > 0) return "--signer";
  std::string doubt;
  // A configuration that came with the bundle is only the bundle's own word.
  if (fs::exists(call.config_file) && !LiesWithin(call.config_file, *call.Text("bundle"))) {
    try {
      const auto own = proof::FindOwnKey(LoadConfig(call.config_file));
      if (own && own->Fingerprint() == signer) return "the deployment of " + fs::absolute(call.config_file).string();
      doubt = ", and which is not this deployment's";
    } catch (const std::runtime_error& error) {
      doubt = fmt::format(", and this deployment's key is unknown ({})", error.what());
    }
  }
  throw InputRefused(fmt::format(
      "{} is the key {}, which --signer does not name{}. Anybody can sign a bundle: give --signer a fingerprint that "
      "you did not take from the bundle, or --any-signer to check for damage only",
      proof::kSignerPart, signer, doubt));
}

// It claims nothing that was not checked.
std::string ResultLine(const proof::Manifest& manifest, const proof::Rematched& result, bool signer_trusted) {
  std::string line = "every row and minor unit is accounted for";
  if (!result.matched_again) {
    line = fmt::format(
        "the bundle is as it was signed, and your records add up to its outcomes; the statement's records and the "
        "matching could not be recomputed, because {}",
        result.why_not_parsed);
  } else if (!result.why_not_parsed.empty()) {
    line += fmt::format("; the statement's records are taken as listed and could not be recomputed, because {}",
                        result.why_not_parsed);
  }
  if (result.open.differences > 0) line += "; closed with " + result.open.Describe();
  if (const auto& acceptance = manifest.acceptance) {
    line += fmt::format(", over the write-off limit, which {} accepted at the request of {}", acceptance->approved_by,
                        acceptance->requested_by);
  }
  if (!signer_trusted) line += "; who signed was not checked";
  return line;
}

Part TotalsPart(const Totals& outcomes) {
  Part part{"totals"};
  for (const auto& [key, tally] : outcomes) {
    part.rows.push_back({{"side", key.side},
                         {"currency", key.currency},
                         {"outcome", key.outcome},
                         {"count", tally.count},
                         {"amount_minor", Amount{tally.amount_minor, key.currency}}});
  }
  return part;
}

std::string ResultLine(const proof::CheckedMonth& month, bool signer_trusted) {
  int64_t open = 0;
  int64_t posted_wrongly = 0;
  for (const proof::CheckedChannel& channel : month.channels) {
    for (const proof::CheckedDay& day : channel.days) open += day.open_differences;
    for (const auto& balance : channel.figures.ledger.value_or(books::LedgerTie()).balances)
      posted_wrongly += std::ranges::count_if(balance.items, books::IsMismatch, &books::TieItem::kind);
  }
  std::string line = "the month's figures follow from the files in its bundle, but for what signers_word lists";
  if (open > 0) line += fmt::format("; open differences when its days were closed: {}", open);
  if (posted_wrongly > 0) line += fmt::format("; items that the ledger has wrong at its end: {}", posted_wrongly);
  if (!signer_trusted) line += "; who signed was not checked";
  return line;
}

std::vector<Part> PartsOf(const proof::MonthManifest& manifest, const proof::CheckedMonth& month) {
  Part balances{"balances"};
  Part channels{"channels"};
  for (size_t i = 0; i < month.channels.size(); ++i) {
    const proof::CheckedChannel& channel = month.channels[i];
    const proof::ChannelOfManifest& listed = manifest.channels[i];
    channels.rows.push_back(
        {{"channel", channel.name},
         {"days", channel.days.size()},
         {"payouts_recomputed", listed.settlement.has_value()},
         {"ledger_tied", channel.figures.ledger.has_value()},
         {"month_before_sha256", listed.month_before ? Cell(listed.month_before->bundle_sha256) : Cell()}});
    for (const books::RolledBalance& b : channel.figures.roll_forward.balances) {
      balances.rows.push_back({{"channel", channel.name},
                               {"currency", b.currency},
                               {"opening_minor", Amount{b.opening_minor, b.currency}},
                               {"closing_minor", Amount{b.closing_minor, b.currency}},
                               {"in_transit_minor", Amount{b.in_transit_minor, b.currency}}});
    }
  }
  Part word{"signers_word",
            {{{"what", "that no file and none of your records is left out, the settings, and who decided what"}},
             {{"what", "the audit log's head, and that summary.xlsx shows what summary.html does"}}}};
  for (const std::string& what : month.signers_word) word.rows.push_back({{"what", what}});
  return {balances, channels, word};
}

Exit VerifyMonth(const Invocation& call, const std::vector<std::string>& named, const proof::Parts& parts) {
  const proof::SignedMonth signed_month = proof::CheckMonthSignature(parts, *call.Text("bundle"));
  const auto trusted_by = RequireTrusted(call, named, signed_month.signer);
  const proof::CheckedMonth month = proof::VerifyMonth(parts, signed_month);
  const proof::MonthManifest& manifest = signed_month.manifest;
  PrintDocument(call.output,
                {{"month", FormatMonth(manifest.month)},
                 {"close_no", manifest.close_no},
                 {"closed_by", manifest.closed_by},
                 {"closed_at", manifest.closed_at},
                 {"bundle_sha256", signed_month.bundle_sha256},
                 {"signer", signed_month.signer},
                 {"signer_trusted", trusted_by.has_value()},
                 {"trusted_by", trusted_by},
                 {"audit_head", manifest.audit_log.head},
                 {"audit_log_intact", manifest.audit_log.intact},
                 {"result", ResultLine(month, trusted_by.has_value())}},
                PartsOf(manifest, month));
  return Exit::kDone;
}

Exit Verify(const Invocation& call) {
  const std::vector<std::string> named = NamedSigners(call);
  CatchInterruptions();
  proof::Parts parts(std::filesystem::temp_directory_path(), ThrowIfInterrupted);
  parts.Load(*call.Text("bundle"));
  if (proof::IsMonthBundle(parts)) return VerifyMonth(call, named, parts);
  const auto [manifest, signer] = proof::CheckSignature(parts);
  const auto trusted_by = RequireTrusted(call, named, signer);
  const proof::Rematched result = proof::Rematch(parts, manifest);
  PrintDocument(call.output,
                {{"channel", manifest.channel},
                 {"date", manifest.date},
                 {"close_no", manifest.close_no},
                 {"batch_no", manifest.batch_no},
                 {"closed_by", manifest.closed_by},
                 {"closed_at", manifest.closed_at},
                 {"signer", signer},
                 {"signer_trusted", trusted_by.has_value()},
                 {"trusted_by", trusted_by},
                 {"statement_parsed", result.why_not_parsed.empty()},
                 {"matched_again", result.matched_again},
                 {"differences", result.differences},
                 {"void_differences", result.void_differences},
                 {"open_differences", result.open.differences},
                 {"accepted_by", manifest.acceptance ? Cell(manifest.acceptance->approved_by) : Cell()},
                 {"result", ResultLine(manifest, result, trusted_by.has_value())}},
                {TotalsPart(result.outcomes)});
  return Exit::kDone;
}

}  // namespace

Commands VerifyCommand() {
  return {{"verify",
           "Check a proof bundle's signature, and work its day or month out again; needs no server",
           {{"bundle", "BUNDLE", "The ZIP, or the folder that it was unpacked to", Option::kRequired},
            {"--signer", "FINGERPRINT", "Keys that you trust, besides this deployment's own", Option::kAny},
            {"--any-signer", "", "Check for damage only, whoever signed"}},
           Verify}};
}

}  // namespace reckon::jobs
