#pragma once

#include <vector>

#include "domain/calendar.h"

namespace reckon {

// A set of instants, kept as sorted spans that neither touch nor overlap.
class Coverage {
 public:
  Coverage() = default;
  explicit Coverage(Span span) { Add(span); }

  void Add(Span span);
  void Add(const Coverage& other);
  Coverage Without(const Coverage& other) const;
  Coverage Intersection(const Coverage& other) const;
  bool Covers(Span span) const;
  const std::vector<Span>& spans() const { return spans_; }

 private:
  std::vector<Span> spans_;
};

}  // namespace reckon
