#include "tool/commands/LoadedFile.h"

#include "tool/commands/Config.h"
#include "tool/mir/Parts.h"
#include "tool/support/Diagnostic.h"
#include "tool/support/Files.h"
#include "tool/support/Wire.h"
#include "tool/support/Workers.h"

namespace mirfix {

Expected<std::unique_ptr<LoadedFile>> loadFile(StringRef Path,
                                               const GpuTarget &Flags) {
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readInput(Path);
  if (!Buffer)
    return Buffer.takeError();
  ConfigFinder Configs;
  Expected<const Config *> Project = Configs.find(Path);
  if (!Project)
    return Project.takeError();

  MirFile File(Path, (*Buffer)->getBuffer());
  std::vector<GpuTarget> Targets =
      findTargets(File, {Flags, *Project ? (*Project)->Target : GpuTarget()});
  erase_if(Targets, [](const GpuTarget &Target) { return !Target.isAmdgcn(); });
  if (Targets.empty())
    return errorIn(Path, "this file is not for amdgcn");
  return std::make_unique<LoadedFile>(
      LoadedFile{std::move(*Buffer), std::move(File), std::move(Targets)});
}

namespace {
struct Outcome {
  std::vector<std::string> Parts;
  /// Empty if there was none.
  std::string Failure;

  auto fields() { return std::tie(Parts, Failure); }
};
} // namespace

Expected<std::vector<std::string>>
mapPartsContained(const MirFile &File, const GpuTarget &Target, unsigned Jobs,
                  function_ref<Expected<std::string>(ParsedFile &)> Work,
                  function_ref<bool(const FunctionText &)> Wanted) {
  Outcome Result;
  runTasks(
      1, 1,
      [&](size_t) {
        Outcome Inside;
        if (Error E = mapParts(File, Target, Jobs, Work, Wanted)
                          .moveInto(Inside.Parts))
          Inside.Failure = toString(std::move(E));
        return encode(std::move(Inside));
      },
      [&](size_t, const TaskResult &Task) {
        Result = Task.Crash
                     ? Outcome{{}, toString(errorIn(File.path(), *Task.Crash))}
                     : decode<Outcome>(Task.Output);
      });
  if (!Result.Failure.empty())
    return createStringError(Twine(Result.Failure));
  return std::move(Result.Parts);
}

} // namespace mirfix
