#pragma once

#include "jobs/command.h"
#include "operations/access.h"

namespace reckon::jobs {

inline const Option kPasswordOption{"--password-stdin", "", "Read the password from standard input"};

// The user of RECKON_TOKEN, or of --by with --password-stdin. Else a name that is only claimed.
operations::Caller CallerOf(const Invocation& call, Resources& resources);

// One line, which a terminal does not show.
std::string ReadPassword();

}  // namespace reckon::jobs
