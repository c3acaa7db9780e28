#pragma once

#include <functional>
#include <vector>

#include "adapters/transfer/transfer.h"
#include "config/config.h"
#include "domain/source_file.h"

namespace reckon {

// One day at one source, whose file name may have wildcards.
struct DayAtSource {
  const SourceSettings& source;
  ReconDate date;
  FileStore& files;
  // To look inside files that are packed or encrypted. The format may be null.
  const statements::Format* format;
  const PgpKeys& pgp;
  const std::function<void()>& keep_going;
};

// Downloads the day's files, of which copies count once. Only a source with {part} gives more than one, and only an
// optional one gives none. Throws InputRefused if files differ and the source does not say how they belong together.
// Of the files that were `taken_before`, those whose names match still count if they have left the source.
std::vector<DownloadedFile> DownloadDayFiles(const DayAtSource& day, const std::vector<SourceFile>& taken_before = {});

}  // namespace reckon
