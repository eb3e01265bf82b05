#include "tool/mir/write/Subsequence.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix {

std::vector<size_t> longestIncreasingSubsequence(ArrayRef<size_t> Values) {
  // Ends[N] ends the best subsequence of length N + 1 so far.
  std::vector<size_t> Ends, Previous(Values.size());
  for (size_t Index = 0; Index < Values.size(); ++Index) {
    auto IsLess = [&](size_t Other) { return Values[Other] < Values[Index]; };
    // Most values are in order.
    auto End = Ends.empty() || IsLess(Ends.back())
                   ? Ends.end()
                   : partition_point(Ends, IsLess);
    if (End != Ends.begin())
      Previous[Index] = *std::prev(End);
    (End == Ends.end() ? Ends.emplace_back() : *End) = Index;
  }
  for (size_t Length = Ends.size(); Length > 1; --Length)
    Ends[Length - 2] = Previous[Ends[Length - 1]];
  return Ends;
}

} // namespace mirfix
