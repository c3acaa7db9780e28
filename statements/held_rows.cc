#include "statements/held_rows.h"

#include <array>
#include <filesystem>
#include <numeric>

#include "adapters/system/file_descriptor.h"

// Each row is its line and its number of cells, the sizes of the cells, and their text.
namespace reckon::statements {
namespace {

[[noreturn]] void Fail() {
  ThrowSystemError(fmt::format("cannot keep rows in {}", std::filesystem::temp_directory_path().string()));
}

void Put(std::FILE* file, const auto& items) {
  if (std::fwrite(items.data(), sizeof items[0], items.size(), file) != items.size()) Fail();
}

void Get(std::FILE* file, auto& items) {
  if (std::fread(items.data(), sizeof items[0], items.size(), file) != items.size()) Fail();
}

}  // namespace

HeldRows::HeldRows() : file_(nullptr, std::fclose) {
  FileDescriptor descriptor = FileDescriptor::OpenNameless(std::filesystem::temp_directory_path());
  file_.reset(fdopen(descriptor.get(), "w+b"));
  if (!file_) Fail();
  descriptor.Release();
}

void HeldRows::Add(uint32_t line, Cells cells) {
  sizes_.assign({line, static_cast<uint32_t>(cells.size())});
  text_.clear();
  for (const auto cell : cells) {
    sizes_.push_back(static_cast<uint32_t>(cell.size()));
    text_ += cell;
  }
  Put(file_.get(), sizes_);
  Put(file_.get(), text_);
  ++rows_;
}

void HeldRows::Release(const std::function<void(uint32_t line, Cells cells)>& visit) && {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) Fail();
  std::vector<std::string_view> cells;
  for (; rows_ > 0; --rows_) {
    std::array<uint32_t, 2> line_and_count{};
    Get(file_.get(), line_and_count);
    sizes_.resize(line_and_count[1]);
    Get(file_.get(), sizes_);
    text_.resize(std::accumulate(sizes_.begin(), sizes_.end(), size_t{0}));
    Get(file_.get(), text_);
    cells.clear();
    std::string_view rest = text_;
    for (const uint32_t size : sizes_) {
      cells.push_back(rest.substr(0, size));
      rest.remove_prefix(size);
    }
    visit(line_and_count[0], cells);
  }
}

}  // namespace reckon::statements
