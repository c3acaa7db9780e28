#pragma once

#include <string>

#include "adapters/postgres/settings.h"

namespace reckon::postgres {

// For libpq. It holds the password, and leaves nothing to the environment or to files in the home folder.
std::string ConnectionString(const Settings& settings);

}  // namespace reckon::postgres
