#pragma once

#include <memory>
#include <string_view>

#include "adapters/pgp/keys.h"
#include "domain/byte_source.h"

namespace reckon {

// Whether a file that opens with these bytes is an encrypted OpenPGP message, armoured or not.
bool IsPgpMessage(std::string_view head);

// The plain text, which never touches the disk. Integrity and signature are known only at its end, so trust nothing
// until a Read has returned zero. Reads throw InputRefused.
std::unique_ptr<ByteSource> OpenPgpMessage(ByteSource& encrypted, const PgpKeys& keys);

}  // namespace reckon
