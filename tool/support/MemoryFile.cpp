#include "tool/support/MemoryFile.h"

#include "tool/support/Files.h"

#include <algorithm>
#include <cerrno>
#include <sys/mman.h>
#include <unistd.h>

namespace mirfix {

MemoryFile::~MemoryFile() {
  if (Descriptor >= 0)
    close(Descriptor);
}

int MemoryFile::create(StringRef Contents) {
  Descriptor = memfd_create("gcn-mirfix", MFD_CLOEXEC);
  if (Descriptor < 0)
    return errno;
  for (size_t Done = 0; Done < Contents.size();) {
    ssize_t Written = pwrite(Descriptor, Contents.data() + Done,
                             Contents.size() - Done, Done);
    if (Written <= 0)
      return errno;
    Done += Written;
  }
  return 0;
}

std::string MemoryFile::contents() const {
  std::string Text(
      std::clamp<off_t>(lseek(Descriptor, 0, SEEK_END), 0, MaxInputBytes), 0);
  Text.resize(
      std::max<ssize_t>(pread(Descriptor, Text.data(), Text.size(), 0), 0));
  return Text;
}

} // namespace mirfix
