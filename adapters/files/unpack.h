#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "domain/byte_source.h"

namespace reckon {

struct UnpackOptions {
  // An iconv name, for entry names that the archive does not mark as UTF-8. Alipay's are "GBK".
  std::string name_encoding = "UTF-8";
  int64_t max_unpacked_bytes = int64_t{64} << 30;
  int max_members = 10'000;
};

// `name` is UTF-8, with the folders that it has inside the archive.
using MemberVisitor = std::function<void(const std::string& name, ByteSource& content)>;

// Visits the members of a ZIP, tar or tar.gz in stored order, without folders and the litter of macOS and Windows.
// Any other file is one member called `name`; a gzip is one member called `name` less ".gz". The content tells which.
//
// What the visitor leaves unread is still read and checked, so trust nothing until Unpack has returned. A cut, corrupt,
// encrypted or empty archive, or one past a limit, is InputRefused.
//
//   Unpack(*store.Open(sha256), "bill.zip", {}, visit);
//   Unpack(*OpenLocalFile(path), path.filename(), {.name_encoding = "GBK"}, visit);
void Unpack(ByteSource& file, const std::string& name, const UnpackOptions& options, const MemberVisitor& visit);

}  // namespace reckon
