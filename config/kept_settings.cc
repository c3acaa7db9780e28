#include "config/kept_settings.h"

#include "adapters/files/digest.h"
#include "config/feed_config.h"
#include "config/readers.h"
#include "store/stored_channels.h"

namespace reckon {

ReadConfig KeptReadingOfRecords(std::string_view settings, absl::TimeZone zone) {
  ReadConfig read;
  const Section section = Section::OfExcerpt(settings);
  if (!settings.empty()) ReadHowToReadRecords(section, read);
  read.options.zone = zone;
  return read;
}

ChannelConfig WithKeptReadingOfStatements(ChannelConfig channel, std::string_view settings) {
  ChannelConfig kept = ReadMatching(Section::OfExcerpt(settings));
  kept.statement.options.zone = channel.statement.options.zone;
  kept.statement.pgp = channel.statement.pgp;
  channel.format = kept.format;
  channel.statement = std::move(kept.statement);
  return channel;
}

std::string StoredSettingsOf(const ChannelConfig& config) {
  std::string all = store::LayoutOf(config.channel.rules) + config.statement.fingerprint + config.flows.fingerprint;
  for (const auto& feed : config.feeds) all += feed->name + feed->read_with;
  for (const auto& [name, read] : config.exports) all += name + read.fingerprint;
  return HexDigest(DigestKind::kSha256, all);
}

}  // namespace reckon
