#include "tool/support/Files.h"

#include "tool/support/Diagnostic.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <filesystem>
#include <unistd.h>

namespace mirfix {

namespace fs = sys::fs;
using Writer = function_ref<void(raw_ostream &)>;
using Buffer = std::unique_ptr<MemoryBuffer>;

static Error tooLarge() {
  return createStringError("it is larger than the limit of " +
                           Twine(MaxInputBytes >> 30) + " GiB");
}

static Error checkIsText(StringRef Bytes) {
  if (Bytes.contains('\0'))
    return createStringError("it holds a NUL byte, so it is not MIR text");
  if (!Bytes.contains('\n') && Bytes.contains('\r'))
    return createStringError(
        "its lines end in a lone CR; save it with LF or CRLF");
  return Error::success();
}

/// Unlike MemoryBuffer's own reader, this gives up on an endless stream.
static Expected<Buffer> readStream(fs::file_t File) {
  constexpr size_t Chunk = 1 << 16;
  SmallVector<char, 0> Bytes;
  while (Bytes.size() <= MaxInputBytes) {
    size_t Size = Bytes.size();
    Bytes.resize_for_overwrite(Size + Chunk);
    Expected<size_t> Read = fs::readNativeFile(File, {&Bytes[Size], Chunk});
    if (!Read)
      return Read.takeError();
    Bytes.truncate(Size + *Read);
    // One NUL byte is enough to refuse it.
    if (*Read == 0 || StringRef(Bytes.data() + Size, *Read).contains('\0'))
      return std::make_unique<SmallVectorMemoryBuffer>(std::move(Bytes));
  }
  return tooLarge();
}

static Expected<Buffer> readPath(StringRef Path) {
  Expected<fs::file_t> File = fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  scope_exit Close([&] { std::ignore = fs::closeFile(*File); });
  fs::file_status Status;
  if (fs::status(*File, Status) || !fs::is_regular_file(Status))
    return readStream(*File);
  if (Status.getSize() > MaxInputBytes)
    return tooLarge();
  return errorOrToExpected(
      MemoryBuffer::getOpenFile(*File, Path, Status.getSize()));
}

Expected<Buffer> readInput(StringRef Path) {
  Expected<Buffer> Contents =
      Path == "-" ? readStream(fs::getStdinHandle()) : readPath(Path);
  if (Error E = Contents ? checkIsText((*Contents)->getBuffer())
                         : Contents.takeError())
    return errorIn(Path == "-" ? "<stdin>" : Path,
                   "cannot read: " + toString(std::move(E)));
  return Contents;
}

static std::error_code writeAll(int FD, Writer Contents) {
  raw_fd_ostream Out(FD, /*shouldClose=*/true);
  Out.SetBufferSize(128 << 10);
  Contents(Out);
  Out.flush();
  // LLVM never closes the standard streams.
  if (FD > STDERR_FILENO)
    Out.close();
  std::error_code Code = Out.error();
  Out.clear_error();
  return Code;
}

/// The file that a chain of symbolic links ends at, whether or not it exists.
static std::filesystem::path followLinks(std::filesystem::path Path) {
  for (std::error_code NotALink;;) {
    std::filesystem::path Next = read_symlink(Path, NotALink);
    if (NotALink)
      return Path;
    Path = Path.parent_path() / Next;
  }
}

static std::error_code replaceFile(const std::filesystem::path &Path,
                                   const fs::file_status &Old,
                                   Writer Contents) {
  // With signals held back, only SIGKILL can leave the temporary file behind.
  sigset_t All, Saved;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, &Saved);
  scope_exit Unblock([&] { sigprocmask(SIG_SETMASK, &Saved, nullptr); });

  std::string Temporary =
      Path.parent_path() / (".gcn-mirfix-" + std::to_string(getpid()) + "-" +
                            std::to_string(clock()));
  int FD = -1;
  if (std::error_code Code = fs::openFileForWrite(
          Temporary, FD, fs::CD_CreateNew, fs::OF_None,
          fs::exists(Old) ? fs::owner_read | fs::owner_write : 0666))
    return Code;
  if (fs::exists(Old)) {
    // Only root may give a file away, so this is allowed to fail.
    std::ignore = fs::changeFileOwnership(FD, Old.getUser(), Old.getGroup());
    std::ignore = fs::setPermissions(FD, Old.permissions());
  }
  std::error_code Code = writeAll(FD, Contents);
  if (!Code)
    Code = fs::rename(Temporary, Path.native());
  if (Code)
    std::ignore = fs::remove(Temporary);
  return Code;
}

static std::error_code writePath(StringRef Path, Writer Contents) {
  if (Path == "-" || Path == "/dev/stdout")
    return writeAll(STDOUT_FILENO, Contents);
  if (Path == "/dev/stderr")
    return writeAll(STDERR_FILENO, Contents);
  fs::file_status Old;
  std::error_code Code = fs::status(Path, Old);
  if (Code && Code != std::errc::no_such_file_or_directory)
    return Code;
  if (!fs::exists(Old) || fs::is_regular_file(Old))
    return replaceFile(followLinks(Path.str()), Old, Contents);
  int FD = -1;
  Code = fs::openFileForWrite(Path, FD, fs::CD_OpenExisting);
  return Code ? Code : writeAll(FD, Contents);
}

Error writeOutput(StringRef Path, StringRef Text, ArrayRef<TextEdit> Edits) {
  auto Contents = [&](raw_ostream &OS) {
    applyEdits(Text, Edits, [&](StringRef Piece) { OS << Piece; });
  };
  // Passing the limit on file size should be an error, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  if (std::error_code Code = writePath(Path, Contents))
    return errorIn(Path == "-" ? "<stdout>" : Path,
                   "cannot write: " + Code.message());
  return Error::success();
}

} // namespace mirfix
