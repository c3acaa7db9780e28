#pragma once

namespace reckon::operations {

// For a caller whose name is only claimed.
inline constexpr const char* kProveWhoYouAre =
    "this takes two people, so you must prove who you are: set RECKON_TOKEN to your API token, or give --by NAME "
    "--password-stdin (`reckon users add` makes a user)";

}  // namespace reckon::operations
