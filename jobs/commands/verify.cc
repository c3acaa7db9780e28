#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "adapters/proof/bundle.h"
#include "jobs/commands/commands.h"
#include "jobs/interruption.h"

namespace reckon::jobs {
namespace {

std::vector<std::string> TrustedSigners(const Invocation& call) {
  constexpr size_t kFingerprintDigits = 64;
  std::vector<std::string> signers = call.Texts("--signer");
  for (std::string& signer : signers) {
    absl::AsciiStrToLower(&signer);
    if (signer.size() != kFingerprintDigits || signer.find_first_not_of("0123456789abcdef") != std::string::npos) {
      throw UsageError("--signer must be a key's fingerprint: the 64 hex digits that `reckon close` prints");
    }
  }
  if (call.Has("--signer") && signers.empty()) throw UsageError("--signer names no key");
  return signers;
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

Exit Verify(const Invocation& call) {
  const std::vector<std::string> trusted = TrustedSigners(call);
  CatchInterruptions();
  proof::Parts parts(std::filesystem::temp_directory_path(), ThrowIfInterrupted);
  parts.Load(*call.Text("bundle"));
  const auto [manifest, signer] = proof::CheckSeal(parts);
  if (!trusted.empty() && std::ranges::count(trusted, signer) == 0) {
    throw InputRefused(fmt::format("{} is the key {}, which --signer does not name", proof::kSignerPart, signer));
  }
  const proof::Rematched result = proof::Rematch(parts, manifest);
  PrintDocument(call.output,
                {{"channel", manifest.channel},
                 {"date", manifest.date},
                 {"close_no", manifest.close_no},
                 {"batch_no", manifest.batch_no},
                 {"closed_by", manifest.closed_by},
                 {"closed_at", manifest.closed_at},
                 {"signer", signer},
                 {"signer_trusted", !trusted.empty()},
                 {"statement_parsed", result.statement_parsed},
                 {"differences", result.differences},
                 {"open_differences", result.open_differences},
                 {"result", "every row and minor unit is accounted for"}},
                {TotalsPart(result.outcomes)});
  if (trusted.empty()) {
    PrintProgress(
        "warning: who signed was not checked, and anybody can sign a bundle; give --signer a fingerprint that you did "
        "not take from the bundle");
  }
  return Exit::kDone;
}

}  // namespace

Commands VerifyCommand() {
  return {{"verify",
           "Check a proof bundle's signature, and match its day again; needs no server",
           {{"bundle", "BUNDLE", "The ZIP, or the folder that it was unpacked to", Option::kRequired},
            {"--signer", "FINGERPRINT", "The keys that you trust; a bundle signed with another fails", Option::kAny}},
           Verify}};
}

}  // namespace reckon::jobs
