#include "statements/delimiters.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <bit>

namespace reckon::statements {

size_t FindDelimitersPortably(std::string_view line, char delimiter, uint32_t* places) {
  size_t count = 0;
  for (uint32_t at = 0; at < line.size(); ++at) {
    places[count] = at;
    count += line[at] == delimiter ? 1 : 0;
  }
  return count;
}

#ifdef __x86_64__
namespace {

constexpr size_t kBlockBytes = 32;

[[gnu::target("avx2,bmi,popcnt")]] size_t FindWithAvx2(std::string_view line, char delimiter, uint32_t* places) {
  const __m256i wanted = _mm256_set1_epi8(delimiter);
  size_t count = 0;
  for (size_t at = 0; at < line.size(); at += kBlockBytes) {
    // The last block overlaps the one before, so that nothing is read beyond the line.
    const size_t from = std::min(at, line.size() - kBlockBytes);
    const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(line.data() + from));
    uint32_t hits = static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, wanted))) >> (at - from);
    uint32_t* out = places + count;
    count += std::popcount(hits);
    // Writing some places too many costs less than a branch that depends on the text.
    do {
#pragma GCC unroll 8
      for (size_t i = 0; i < kSparePlaces; ++i, hits = _blsr_u32(hits)) *out++ = at + _tzcnt_u32(hits);
    } while (hits != 0);
  }
  return count;
}

}  // namespace
#endif

size_t FindDelimiters(std::string_view line, char delimiter, uint32_t* places) {
#ifdef __x86_64__
  if (line.size() >= kBlockBytes && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")) {
    return FindWithAvx2(line, delimiter, places);
  }
#endif
  return FindDelimitersPortably(line, delimiter, places);
}

}  // namespace reckon::statements
