#include "tool/support/Output.h"

#include "tool/support/Files.h"
#include "tool/support/Temporary.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace mirfix {

namespace fs = sys::fs;

static Error writeAndClose(int FD, StringRef Text, ArrayRef<TextEdit> Edits) {
  raw_fd_ostream Out(FD, /*shouldClose=*/false);
  if (Edits.empty())
    Out.SetUnbuffered();
  else
    Out.SetBufferSize(128 << 10);
  applyEdits(Text, Edits, [&](StringRef Piece) { Out << Piece; });
  Out.flush();
  std::error_code Code = Out.error();
  Out.clear_error();
  if (close(FD) != 0 && !Code)
    Code = errnoAsErrorCode();
  return errorCodeToError(Code);
}

namespace {
/// An entry of /proc/PID/fd.
struct Descriptor {
  int Number;
  bool IsOurs;
};
} // namespace

/// /dev/stdout and /dev/fd are links into /proc.
static std::optional<Descriptor> findDescriptor(StringRef Path) {
  if (Path == "-")
    return Descriptor{STDOUT_FILENO, true};
  for (const std::filesystem::path &Step : followLinks(Path)) {
    int Number = 0;
    if (!to_integer(Step.filename().native(), Number, 10))
      continue;
    std::string Folder = realPath((Step.parent_path() / ".").native());
    StringRef Rest = Folder;
    if (Rest.consume_front("/proc/") && Rest.ends_with("/fd"))
      return Descriptor{Number, Rest.split('/').first == itostr(getpid())};
  }
  return std::nullopt;
}

bool isStream(StringRef Path) {
  fs::file_status Status;
  return findDescriptor(Path) ||
         (!fs::status(Path, Status) && !fs::is_regular_file(Status) &&
          !fs::is_directory(Status));
}

bool isStandardOutput(StringRef Path) {
  std::optional<Descriptor> Named = findDescriptor(Path);
  return Named && Named->Number == STDOUT_FILENO;
}

static Expected<int> openStream(StringRef Path) {
  std::optional<Descriptor> Named = findDescriptor(Path);
  int FD = -1;
  if (!Named || !Named->IsOurs)
    FD = open(Path.str().c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  // Those that we opened ourselves have FD_CLOEXEC, and are not what is meant.
  else if (fcntl(Named->Number, F_GETFD) == 0)
    FD = fcntl(Named->Number, F_DUPFD_CLOEXEC, 3);
  else
    errno = EBADF;
  if (FD < 0)
    return errorCodeToError(errnoAsErrorCode());
  return FD;
}

/// Whether the file holds the text, and has not changed since Before was taken.
/// The status is checked last, to leave the shortest gap before the renaming.
static bool stillHolds(const std::string &Path, StringRef Text,
                       const fs::file_status &Before) {
  std::optional<fs::file_t> File =
      expectedToOptional(fs::openNativeFileForRead(Path));
  if (!File)
    return false;
  scope_exit Close([&] { std::ignore = fs::closeFile(*File); });
  std::array<char, 64 << 10> Chunk;
  std::optional<size_t> Size;
  while ((Size = expectedToOptional(fs::readNativeFile(*File, Chunk))) > 0U)
    if (!Text.consume_front({Chunk.data(), *Size}))
      return false;
  fs::file_status Now;
  return Size && Text.empty() && !fs::status(Path, Now) &&
         fs::equivalent(Before, Now) && Before.getSize() == Now.getSize() &&
         Before.permissions() == Now.permissions() &&
         Before.getLastModificationTime() == Now.getLastModificationTime();
}

static Error replaceFile(StringRef Name, StringRef Text,
                         ArrayRef<TextEdit> Edits, bool MustHoldText) {
  fs::file_status Old;
  if (std::error_code Code = fs::status(Name, Old);
      Code && Code != std::errc::no_such_file_or_directory)
    return errorCodeToError(Code);
  // Renaming would succeed whatever the mode, and root may write to any file.
  if (fs::exists(Old) && ((Old.permissions() & fs::all_write) == fs::no_perms ||
                          !fs::can_write(Name)))
    return createStringError("the file is read-only");
  std::filesystem::path Path = followLinks(Name).back();

  // With signals held back, only SIGKILL can leave the temporary file behind.
  sigset_t All, Saved;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, &Saved);
  scope_exit Unblock([&] { sigprocmask(SIG_SETMASK, &Saved, nullptr); });

  TemporaryPath New(Path.parent_path() / (".gcn-mirfix-" + itostr(getpid()) +
                                          "-" + itostr(clock())));
  int FD = -1;
  if (std::error_code Code = fs::openFileForWrite(
          New.path(), FD, fs::CD_CreateNew, fs::OF_None,
          fs::exists(Old) ? fs::owner_read | fs::owner_write : 0666))
    return errorCodeToError(Code);
  if (fs::exists(Old)) {
    // Only root may give a file away, so this is allowed to fail.
    std::ignore = fs::changeFileOwnership(FD, Old.getUser(), Old.getGroup());
    std::ignore = fs::setPermissions(FD, Old.permissions());
  }
  if (Error E = writeAndClose(FD, Text, Edits))
    return E;
  if (MustHoldText && !stillHolds(Path, Text, Old))
    return createStringError("the file has changed since it was read, so it is "
                             "left alone; run the command again");
  return errorCodeToError(fs::rename(New.path(), Path.native()));
}

static Error write(StringRef Path, StringRef Text, ArrayRef<TextEdit> Edits,
                   bool MustHoldText) {
  Error Failure = [&]() -> Error {
    if (!isStream(Path))
      return replaceFile(Path, Text, Edits, MustHoldText);
    if (MustHoldText)
      return createStringError("only a regular file can be rewritten in place");
    Expected<int> FD = openStream(Path);
    return FD ? writeAndClose(*FD, Text, Edits) : FD.takeError();
  }();
  if (!Failure)
    return Failure;
  return errorIn(Path == "-" ? "<stdout>" : Path,
                 "cannot write: " + causeOf(std::move(Failure)));
}

Error writeOutput(StringRef Path, StringRef Text, ArrayRef<TextEdit> Edits) {
  return write(Path, Text, Edits, /*MustHoldText=*/false);
}

Error rewriteFile(StringRef Path, StringRef Text, ArrayRef<TextEdit> Edits) {
  return write(Path, Text, Edits, /*MustHoldText=*/true);
}

std::optional<Diagnostic> hardLinkNote(StringRef Path) {
  fs::file_status Status;
  if (fs::status(Path, Status) || Status.getLinkCount() < 2 || isStream(Path))
    return std::nullopt;
  return noteIn(Path, "replacing the file cut " +
                          counted(Status.getLinkCount() - 1, "hard link") +
                          "; the old text stays under any other name");
}

} // namespace mirfix
