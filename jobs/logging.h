#pragma once

// Logs go to standard error.
namespace reckon::jobs {

// For a command at a terminal, which reports its own progress and failure.
void LogForPeople(bool verbose);
// For a worker: one JSON object a line.
void LogForService(bool verbose);

}  // namespace reckon::jobs
