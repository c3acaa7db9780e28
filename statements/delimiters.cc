#include "statements/delimiters.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace reckon::statements {
namespace {

FoundDelimiters FindPortably(std::string_view line, char delimiter, uint32_t* places) {
  size_t count = 0;
  for (uint32_t at = 0; at < line.size(); ++at) {
    places[count] = at;
    count += line[at] == delimiter ? 1 : 0;
  }
  return {count, line.find('"') != line.npos};
}

#ifdef __x86_64__
// Both write some places too many, which costs less than a branch that depends on the text.

[[gnu::target("avx2,bmi,popcnt")]] FoundDelimiters FindWithAvx2(std::string_view line, char delimiter,
                                                                uint32_t* places) {
  constexpr size_t kBlockBytes = 32;
  if (line.size() < kBlockBytes) return FindPortably(line, delimiter, places);
  const __m256i wanted = _mm256_set1_epi8(delimiter);
  __m256i quotes = _mm256_setzero_si256();
  size_t count = 0;
  for (size_t at = 0; at < line.size(); at += kBlockBytes) {
    // The last block overlaps the one before, so that nothing is read beyond the line.
    const size_t from = std::min(at, line.size() - kBlockBytes);
    const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(line.data() + from));
    uint32_t hits = static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, wanted))) >> (at - from);
    quotes = _mm256_or_si256(quotes, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"')));
    uint32_t* out = places + count;
    count += std::popcount(hits);
    do {
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i, hits = _blsr_u32(hits)) *out++ = at + _tzcnt_u32(hits);
    } while (hits != 0);
  }
  return {count, _mm256_movemask_epi8(quotes) != 0};
}

[[gnu::target("avx512bw,avx512vbmi2,bmi2,popcnt")]] FoundDelimiters FindWithAvx512(std::string_view line,
                                                                                   char delimiter, uint32_t* places) {
  constexpr size_t kBlockBytes = 64;
  static constexpr auto kOffsets = [] {
    std::array<uint8_t, kBlockBytes> offsets{};
    std::iota(offsets.begin(), offsets.end(), 0);
    return offsets;
  }();
  constexpr __mmask16 kAll = 0xffff;
  const __m512i offsets = _mm512_loadu_si512(kOffsets.data());
  const __m512i wanted = _mm512_set1_epi8(delimiter);
  uint64_t quotes = 0;
  size_t count = 0;
  for (size_t at = 0; at < line.size(); at += kBlockBytes) {
    const uint64_t within = _bzhi_u64(~uint64_t{0}, std::min(line.size() - at, kBlockBytes));
    const __m512i bytes = _mm512_maskz_loadu_epi8(within, &line[at]);
    const uint64_t hits = _mm512_cmpeq_epi8_mask(bytes, wanted) & within;
    quotes |= _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('"'));
    // On AMD's processors, the form that fills up with zeros waits for the block before.
    __m512i found = _mm512_mask_compress_epi8(offsets, hits, offsets);
    const size_t end = count + std::popcount(hits);
    do {
      const __m512i next = _mm512_maskz_cvtepu8_epi32(kAll, _mm512_maskz_extracti32x4_epi32(0xf, found, 0));
      _mm512_storeu_si512(places + count, _mm512_or_si512(next, _mm512_set1_epi32(static_cast<int>(at))));
      found = _mm512_maskz_alignr_epi32(kAll, found, found, 4);
      count += kSparePlaces;
    } while (count < end);
    count = end;
  }
  return {count, quotes != 0};
}
#endif

}  // namespace

const std::vector<DelimiterFinder>& DelimiterFinders() {
  static const auto finders = [] {
    std::vector<DelimiterFinder> usable = {FindPortably};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")) usable.push_back(FindWithAvx2);
    if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bw")) usable.push_back(FindWithAvx512);
#endif
    return usable;
  }();
  return finders;
}

}  // namespace reckon::statements
