#pragma once

#include <stdexcept>

namespace reckon {

// A fault that trying again cannot mend. Any other exception is taken to be passing, and is retried.
class PermanentFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A file or record that cannot be trusted. The message names the cause and, where there is one, the line.
class InputRefused : public PermanentFailure {
 public:
  using PermanentFailure::PermanentFailure;
};

// A mistake on the command line or in the configuration.
class UsageError : public PermanentFailure {
 public:
  using PermanentFailure::PermanentFailure;
};

}  // namespace reckon
