// Parses a large file in parts, side by side, since functions are independent.

#ifndef MIRFIX_TOOL_MIR_PARTS_H
#define MIRFIX_TOOL_MIR_PARTS_H

#include "tool/mir/ParsedFile.h"
#include "tool/support/Wire.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace mirfix {

using FunctionFilter = function_ref<bool(const FunctionText &)>;

/// Why LLVM does not accept functions, by their indices in the file.
using InvalidFunctions = std::map<unsigned, Diagnostic>;

/// The index of one of the file's functions.
inline unsigned indexOf(const MirFile &File, const FunctionText &Function) {
  assert(File.functions().begin() <= &Function &&
         &Function < File.functions().end() && "it is another file's");
  return &Function - File.functions().data();
}

namespace detail {
Expected<std::vector<std::string>>
mapPackedParts(const MirFile &File, const GpuTarget &Target, unsigned Jobs,
               function_ref<std::string(ParsedFile &)> Work,
               FunctionFilter Wanted, InvalidFunctions *Invalid);
} // namespace detail

/// Parses the file part by part and returns what Work made of each part, in
/// order. Work takes a ParsedFile, and returns a T that Wire.h can carry or an
/// Expected<T>. It may run in another process, so only its result comes back,
/// and it may change the functions freely. A small file is one part.
///
/// If Wanted is given, the functions that it refuses need not be read. A
/// function that LLVM does not accept gives an error with IsInvalidInput. If
/// Invalid is given, it is listed there instead, and Work gets the others.
template <typename WorkFn, typename T = wire::ResultOf<WorkFn &, ParsedFile &>>
Expected<std::vector<T>> mapParts(const MirFile &File, const GpuTarget &Target,
                                  unsigned Jobs, WorkFn Work,
                                  FunctionFilter Wanted = nullptr,
                                  InvalidFunctions *Invalid = nullptr) {
  Expected<std::vector<std::string>> Packed = detail::mapPackedParts(
      File, Target, Jobs,
      [&](ParsedFile &Part) { return wire::pack(Work, Part); }, Wanted,
      Invalid);
  if (!Packed)
    return Packed.takeError();
  std::vector<T> Results;
  for (std::string &Bytes : *Packed) {
    // The next part can reuse the memory of these bytes.
    Expected<T> Result = wire::unpack<T>(std::string(std::move(Bytes)));
    if (!Result)
      return inFile(File.path(), Result.takeError());
    Results.push_back(std::move(*Result));
  }
  return Results;
}

/// As mapParts, with one result for each function that is wanted and valid.
template <typename WorkFn,
          typename T = wire::ResultOf<WorkFn &, const ParsedFunction &>>
Expected<std::vector<T>>
mapFunctions(const MirFile &File, const GpuTarget &Target, unsigned Jobs,
             WorkFn Work, FunctionFilter Wanted = nullptr,
             InvalidFunctions *Invalid = nullptr) {
  auto MapPart = [&](ParsedFile &Part) -> Expected<std::vector<T>> {
    std::vector<T> Results;
    for (const ParsedFunction &Function : Part.functions()) {
      if (Wanted && !Wanted(Function.Text))
        continue;
      Expected<T> Result = Work(Function);
      if (!Result)
        return Result.takeError();
      Results.push_back(std::move(*Result));
    }
    return Results;
  };
  auto Parts = mapParts(File, Target, Jobs, MapPart, Wanted, Invalid);
  if (!Parts)
    return Parts.takeError();
  std::vector<T> Results;
  for (std::vector<T> &Part : *Parts)
    llvm::move(Part, std::back_inserter(Results));
  return Results;
}

/// As mapParts, only to have LLVM read and verify the functions.
Error readFunctions(const MirFile &File, const GpuTarget &Target, unsigned Jobs,
                    FunctionFilter Wanted = nullptr,
                    InvalidFunctions *Invalid = nullptr);

} // namespace mirfix

#endif
