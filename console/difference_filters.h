#pragma once

#include "console/json.h"
#include "operations/causes.h"

namespace reckon::console {

// The filters of the list of differences, from a query or a body.
operations::Selection SelectionOf(const Input& input);

}  // namespace reckon::console
