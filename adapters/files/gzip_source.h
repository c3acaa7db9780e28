#pragma once

#include <memory>
#include <string>

#include "domain/byte_source.h"

namespace reckon {

// The content of a gzip, through zlib, because libarchive checks neither the CRC nor the length in the trailer.
// Reads throw InputRefused, naming the file as `name`, if it is cut or corrupt.
std::unique_ptr<ByteSource> OpenGzip(ByteSource& packed, std::string name);

}  // namespace reckon
