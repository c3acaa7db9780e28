#pragma once

// Ctrl-C and SIGTERM ask a command to wind down, so that it hands its work back and stops the embedded servers.
// A second signal ends the process at once.
namespace reckon::jobs {

void CatchInterruptions();
bool Interrupted();
void ThrowIfInterrupted();
void WaitForInterruption();

}  // namespace reckon::jobs
