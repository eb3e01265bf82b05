#include "tool/support/Temporary.h"

#include <filesystem>
#include <memory>
#include <unistd.h>
#include <utility>

namespace mirfix {

static TemporaryPath *Newest = nullptr;
/// Set aside because listing a folder takes memory.
static std::unique_ptr<char[]> SpareMemory;

TemporaryPath::TemporaryPath(std::string Path)
    : Path(std::move(Path)), Owner(getpid()),
      Older(std::exchange(Newest, this)) {
  if (!SpareMemory)
    SpareMemory = std::make_unique_for_overwrite<char[]>(256 << 10);
}

TemporaryPath::~TemporaryPath() {
  remove();
  TemporaryPath **Link = &Newest;
  while (*Link != this)
    Link = &(*Link)->Older;
  *Link = Older;
}

void TemporaryPath::remove() const {
  std::error_code Ignored;
  if (Owner == getpid())
    std::filesystem::remove_all(Path, Ignored);
}

void TemporaryPath::removeAll() {
  SpareMemory.reset();
  while (Newest)
    std::exchange(Newest, Newest->Older)->remove();
}

} // namespace mirfix
