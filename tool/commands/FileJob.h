// Everything that the main command does to one file, in a worker.

#ifndef MIRFIX_TOOL_COMMANDS_FILEJOB_H
#define MIRFIX_TOOL_COMMANDS_FILEJOB_H

#include "tool/commands/InputLoader.h"
#include "tool/commands/Reporter.h"
#include "tool/commands/Selection.h"
#include "tool/pipeline/Llc.h"
#include "tool/validate/Validate.h"

namespace mirfix {

/// What the command line asks for each file.
struct JobSettings {
  bool InPlace = false, Check = false, Diff = false, Colour = false;
  /// Where the result goes if none of those is set.
  std::string OutputPath = "-";
  OutputFormat Format = OutputFormat::Text;
  bool RewriteTests = false;
  bool Stats = false, VerifyEach = false, PrintChanged = false;
  Selection Functions;
  bool Validate = false;
  ValidateOptions Validator;
  std::optional<std::string> Test;
  std::vector<std::string> TestArguments;
  std::optional<Seconds> Timeout;
  std::optional<Llc> Compiler;

  bool writesOutputPath() const { return !InPlace && !Check && !Diff; }
};

struct FileJob {
  ConfiguredInput Input;
  /// Null if the configuration excludes the file.
  const Pipeline *Passes = nullptr;
};

struct PassCount {
  std::string Pass;
  size_t Rewrites = 0, Functions = 0;

  auto fields() { return std::tie(Pass, Rewrites, Functions); }
};

struct FileReport {
  ExitCode Code = ExitCode::Done;
  Report Text;
  /// For --diff.
  std::string Hunks;
  /// As in PipelineResult.
  std::string Unsupported, OtherGpu;
  /// The rewrites that were made, for -stats, and those that only
  /// --rewrite-tests would make.
  std::vector<PassCount> Stats, HeldBack;
  std::vector<Verdict::Kind> Verdicts;
  /// The values of --function that are known to match nothing in this file.
  std::vector<std::string> Unmatched;
  /// How many rewrites count towards -opt-bisect-limit.
  size_t Bisected = 0;

  auto fields() {
    return std::tie(Code, Text, Hunks, Unsupported, OtherGpu, Stats, HeldBack,
                    Verdicts, Unmatched, Bisected);
  }
};

/// How far bisection has come. It runs on from one file to the next.
struct Bisection {
  size_t Limit, Made = 0;
};

/// Jobs is the number of workers that this one file may use.
FileReport runJob(const FileJob &Job, const JobSettings &Settings,
                  unsigned Jobs, std::optional<Bisection> Bisect);

} // namespace mirfix

#endif
