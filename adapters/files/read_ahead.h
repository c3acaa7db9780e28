#pragma once

#include <memory>

#include "domain/byte_source.h"

namespace reckon {

// The same bytes, which another thread fetches, and so hashes, while the caller works on the ones before.
std::unique_ptr<ByteSource> ReadAhead(std::unique_ptr<ByteSource> source);

}  // namespace reckon
