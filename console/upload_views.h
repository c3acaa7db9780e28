#pragma once

#include "console/json.h"
#include "operations/uploaded_file.h"

// The schemas ImportCounts and UploadEffects of openapi.json.
namespace reckon::console {

Json ShowImportCounts(const operations::ImportCounts& counts);
Json ShowUploadEffects(const operations::UploadEffects& effects);

}  // namespace reckon::console
