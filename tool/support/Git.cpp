#include "tool/support/Git.h"

#include "tool/support/Diagnostic.h"
#include "tool/support/Files.h"
#include "tool/support/Process.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace mirfix {

/// What git prints in that directory, if it succeeds.
static std::optional<std::string> runGit(const std::string &Directory,
                                         ArrayRef<std::string> Arguments) {
  // In a hook these variables would make git take Directory for the top.
  Invocation Git = {{"/usr/bin/env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE",
                     "git", "-C", Directory},
                    /*KeepsErrors=*/false,
                    MaxInputBytes};
  append_range(Git.Words, Arguments);
  auto Results = expectedToOptional(ProcessRunner().run(Git, std::nullopt));
  if (!Results || !Results->front().Status.succeeded())
    return std::nullopt;
  return std::move(Results->front().Output);
}

/// Empty before the first commit.
static Expected<std::string> findMergeBase(const std::string &Directory,
                                           const std::string &Revision) {
  if (auto Base = runGit(Directory, {"merge-base", Revision, "HEAD"}))
    return StringRef(*Base).trim().str();
  auto Exists = [&](const std::string &Object) {
    return runGit(Directory, {"rev-parse", "--verify", Object}).has_value();
  };
  if (!runGit(Directory, {"rev-parse", "--git-dir"}))
    return usageError(
        "--changed-since needs git, and a file in a git repository");
  if (Revision == "HEAD")
    return "";
  if (!Exists(Revision + "^{tree}"))
    return usageError("git knows no revision '" + Revision + "'");
  // A tree has no history, and neither has a branch with no commit yet.
  if (!Exists(Revision + "^{commit}") || !Exists("HEAD"))
    return Revision;
  return usageError("HEAD and '" + Revision +
                    "' have no commit in common; in a shallow clone, fetch the "
                    "history with 'git fetch --unshallow'");
}

Expected<std::string> textAtMergeBase(StringRef Path,
                                      const std::string &Revision) {
  std::filesystem::path Real = realPath(Path);
  std::string Directory = Real.parent_path();
  static std::map<std::pair<std::string, std::string>, std::string> Bases;
  std::string &Base = Bases[{Directory, Revision}];
  if (Base.empty())
    if (Error E = findMergeBase(Directory, Revision).moveInto(Base))
      return inFile(Path, std::move(E));
  if (Base.empty())
    return "";
  std::string Name = "./" + Real.filename().string();
  if (auto Text = runGit(Directory, {"cat-file", "blob", Base + ":" + Name}))
    return std::move(*Text);
  // Any other failure must not make every function look new.
  if (runGit(Directory, {"--literal-pathspecs", "ls-tree", Base, Name}) != "")
    return errorIn(Path, "git cannot show the file as it was in " + Base);
  return "";
}

} // namespace mirfix
