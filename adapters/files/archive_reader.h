#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/byte_source.h"

struct archive;

namespace reckon {

enum class ArchiveFormat { kZip, kTar };

struct ArchiveEntry {
  std::string name;
  bool is_folder = false;
};

// A ZIP or tar, read once from start to end through libarchive. Read gives the content of the current entry.
// Damage is InputRefused, naming the file as `name`.
class ArchiveReader final : public ByteSource {
 public:
  ArchiveReader(ByteSource& file, ArchiveFormat format, std::string name, const std::string& name_encoding);
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;

  // Nothing after the last entry, by when `file` has been read to its end.
  std::optional<ArchiveEntry> Next();
  size_t Read(std::span<char> buffer) override;

 private:
  size_t FillInput();
  void CheckEnd();
  [[noreturn]] void RefuseDamage();
  [[noreturn]] void Refuse(std::string_view cause) const;

  ByteSource& file_;
  ArchiveFormat format_;
  std::string name_;
  std::vector<char> input_;
  std::string last_input_;
  bool input_ended_ = false;
  std::exception_ptr input_failure_;
  size_t entries_ = 0;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace reckon
