// Everything that the main command does to one file, in a worker.

#ifndef MIRFIX_TOOL_COMMANDS_FILEJOB_H
#define MIRFIX_TOOL_COMMANDS_FILEJOB_H

#include "tool/commands/Findings.h"
#include "tool/pipeline/Selection.h"
#include "tool/pipeline/Validation.h"

namespace mirfix {

/// What the command line asks for each file.
struct JobSettings {
  bool InPlace = false, Check = false, Diff = false, Colour = false;
  /// Where the result goes if none of those is set.
  std::string OutputPath = "-";
  OutputFormat Format = OutputFormat::Text;
  bool Stats = false, VerifyEach = false, PrintChanged = false;
  Selection Functions;
  bool Validate = false;
  ValidateOptions Validator;
  std::optional<std::string> Test;
  std::vector<std::string> TestArguments;
};

struct FileJob {
  /// Where to read, and the name to show. They differ for standard input.
  std::string Path, Name;
  uint64_t Size = 0;
  /// Null if the configuration excludes the file.
  const Pipeline *Passes = nullptr;
  TargetChoice Target;
};

/// How far bisection has come. It runs on from one file to the next.
struct Bisection {
  size_t Limit, Made = 0;
};

struct PassCount {
  std::string Pass;
  size_t Rewrites = 0, Functions = 0;

  auto fields() { return std::tie(Pass, Rewrites, Functions); }
};

struct FileReport {
  ExitCode Code = ExitCode::Done;
  /// The findings or the diff.
  std::string Output;
  /// For standard error.
  std::string Messages;
  /// As in PipelineResult.
  std::string Unsupported;
  std::vector<PassCount> Stats;
  std::array<size_t, 4> Verdicts = {};

  auto fields() {
    return std::tie(Code, Output, Messages, Unsupported, Stats, Verdicts);
  }
};

/// Jobs is the number of workers that this one file may use.
FileReport runJob(const FileJob &Job, const JobSettings &Settings,
                  unsigned Jobs, std::optional<Bisection> &Bisect);

} // namespace mirfix

#endif
