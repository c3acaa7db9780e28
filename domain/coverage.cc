#include "domain/coverage.h"

#include <algorithm>
#include <utility>

namespace reckon {

void Coverage::Add(Span span) {
  if (span.begin >= span.end) return;
  const auto first = std::ranges::lower_bound(spans_, span.begin, {}, &Span::end);
  const auto last = std::ranges::upper_bound(spans_, span.end, {}, &Span::begin);
  if (first != last) span = {std::min(span.begin, first->begin), std::max(span.end, std::prev(last)->end)};
  spans_.insert(spans_.erase(first, last), span);
}

void Coverage::Add(const Coverage& other) {
  for (const Span& span : other.spans_) Add(span);
}

Coverage Coverage::Without(const Coverage& other) const {
  Coverage gaps;
  Instant from = Instant::min();
  for (const Span& span : other.spans_) gaps.Add({std::exchange(from, span.end), span.begin});
  gaps.Add({from, Instant::max()});
  return Intersection(gaps);
}

Coverage Coverage::Intersection(const Coverage& other) const {
  Coverage common;
  for (const Span& a : spans_) {
    for (const Span& b : other.spans_) common.Add({std::max(a.begin, b.begin), std::min(a.end, b.end)});
  }
  return common;
}

bool Coverage::Covers(Span span) const {
  if (span.begin >= span.end) return true;
  const auto holder = std::ranges::lower_bound(spans_, span.end, {}, &Span::end);
  return holder != spans_.end() && holder->begin <= span.begin;
}

}  // namespace reckon
