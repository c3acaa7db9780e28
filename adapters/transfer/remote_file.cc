#include "adapters/transfer/remote_file.h"

#include "adapters/transfer/transfer.h"

namespace reckon {

void RemoteContext::ThrowNotThere() const { throw SourceNotReady(address.location + " is not there yet"); }

std::unique_ptr<RemoteFile> OpenRemoteFile(const RemoteContext& context) {
  const std::string& scheme = context.address.parts.scheme;
  if (scheme == "file") return OpenDiskFile(context);
  if (scheme == "s3") return OpenS3File(context);
  if (scheme == "sftp") return OpenSftpFile(context);
  return scheme.starts_with("http") ? OpenHttpFile(context) : OpenFtpFile(context);
}

}  // namespace reckon
