#include "statements/other_files.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <filesystem>
#include <string>

#include "statements/format.h"

namespace reckon::statements {
namespace {

using namespace std::string_view_literals;

bool OpensAsImageOrPdf(std::string_view head) {
  static constexpr auto kSignatures =
      Names("%PDF-", "\x89PNG", "\xff\xd8\xff", "GIF87a", "GIF89a", "II*\0"sv, "MM\0*"sv);
  return std::ranges::any_of(kSignatures, [&](std::string_view signature) { return head.starts_with(signature); });
}

bool OpensAsSignatureOrKey(std::string_view head) {
  return head.starts_with("-----BEGIN PGP SIGNATURE-----") || head.starts_with("-----BEGIN PGP PUBLIC KEY BLOCK-----");
}

bool IsNamedAsOtherFile(std::string_view name) {
  static constexpr auto kEndings =
      Names(".pdf", ".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".svg", ".webp", ".md", ".xsd", ".xsl",
            ".xslt", ".css", ".md5", ".md5sum", ".sha", ".sha1", ".sha1sum", ".sha256", ".sha256sum", ".sha384",
            ".sha512", ".sha512sum", ".sig", ".sign", ".p7s", ".ok", ".done");
  static constexpr auto kStarts = Names("readme", "read_me", "read me", "liesmich", "lisezmoi", "说明", "md5sum",
                                        "sha1sum", "sha256sum", "sha384sum", "sha512sum", "checksum");
  static constexpr auto kEndingsOfTexts = Names("", ".txt", ".rtf", ".htm", ".html");
  const std::filesystem::path path = absl::AsciiStrToLower(std::string(name));
  const std::string ending = path.extension();
  const std::string stem = path.stem();
  return std::ranges::count(kEndings, ending) > 0 ||
         (std::ranges::count(kEndingsOfTexts, ending) > 0 &&
          std::ranges::any_of(kStarts, [&](std::string_view start) { return stem.starts_with(start); }));
}

}  // namespace

bool CannotBeStatement(std::string_view name, std::string_view head) {
  // The ending .asc says too little: a statement in plain text, or an encrypted one, may have it.
  if (OpensAsImageOrPdf(head) || OpensAsSignatureOrKey(head)) return true;
  // A statement under a wrong name is still one. A schema or a style sheet only speaks of statements.
  const auto has = [&](std::string_view text) { return head.find(text) != std::string_view::npos; };
  const bool describes = has("/1999/XSL/Transform") || has(":schema ");
  return IsNamedAsOtherFile(name) &&
         (describes || std::ranges::none_of(AllFormats(), [&](const Format* f) { return f->recognises(head); }));
}

}  // namespace reckon::statements
