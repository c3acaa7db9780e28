#include "adapters/files/compressed_text.h"

#include <zlib.h>

#include <new>

#include "domain/errors.h"

namespace reckon {

std::string Compress(std::string_view text) {
  uLongf size = compressBound(text.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(text.data()),
                text.size(), Z_BEST_SPEED) != Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(size);
  return packed;
}

std::string Decompress(std::string_view packed, size_t size) {
  std::string text(size, '\0');
  uLongf found = size;
  const int status = uncompress(reinterpret_cast<Bytef*>(text.data()), &found,
                                reinterpret_cast<const Bytef*>(packed.data()), packed.size());
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_OK || found != size) throw InputRefused("its compressed data is damaged");
  return text;
}

}  // namespace reckon
