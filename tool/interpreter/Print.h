// Spells out the values and events of a run.

#ifndef MIRFIX_TOOL_INTERPRETER_PRINT_H
#define MIRFIX_TOOL_INTERPRETER_PRINT_H

#include "tool/interpreter/Wave.h"

namespace mirfix {

/// Hexadecimal, with `?` for a digit that has an undefined bit. The first word
/// is the lowest.
std::string formatValue(ArrayRef<WordBits> Words);

std::string formatMask(uint64_t Lanes, unsigned WaveSize);

/// The value in each of the lanes: "0x1" if it is the same in all, and else
/// "[0] 0x1  [1-63] 0x2".
std::string
formatLanes(uint64_t Lanes,
            function_ref<SmallVector<WordBits, 4>(unsigned)> WordsIn);

/// The opcode, or "the end of the function" where control falls off it.
std::string nameOfEvent(const Program &P, const Trace::Event &E);

/// Such as "0x00000010 in LDS" or "offset 4 of the stack object 'a'".
std::string describeAddress(const Wave &Running, uint64_t Address);

/// Says which register or memory is touched too early, and which counter should
/// have been waited on.
std::string describeHazard(const Program &P, const Hazard &Found);

/// Says how the run's first stray access missed its object.
std::string describeStray(const Wave &Running);

/// Says that this entry of the listing has no definition, and on which line.
std::string describeUninterpreted(const Program &P, unsigned Entry);

} // namespace mirfix

#endif
