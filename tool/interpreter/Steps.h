// The interpreter's own instruction set. Each MIR instruction is decoded into a
// few of these steps, which work on 32-bit slots.

#ifndef MIRFIX_TOOL_INTERPRETER_STEPS_H
#define MIRFIX_TOOL_INTERPRETER_STEPS_H

#include "passes/isa/Computation.h"
#include "passes/isa/Evaluate.h"
#include "passes/isa/Registers.h"
#include "tool/interpreter/AccessRules.h"
#include "tool/interpreter/Interface.h"

#include <string>
#include <variant>
#include <vector>

namespace mirfix {

/// Holds 32 bits for the wave, or 32 bits for each lane. Scalar and vector
/// slots are numbered apart, and each kind starts with its physical registers.
struct Slot {
  uint32_t Index : 31;
  uint32_t IsVector : 1;

  bool operator==(const Slot &) const = default;
};

using Slots = SmallVector<Slot, 4>;

/// The slot of a word of Registers.h.
constexpr Slot physicalSlot(unsigned Word) {
  return Word < word::Vgpr0 ? Slot{Word, false}
                            : Slot{Word - word::Vgpr0, true};
}

/// Whether it is the slot of such a word, and if so which.
constexpr bool isPhysical(Slot S) {
  return S.Index < (S.IsVector ? word::End - word::Vgpr0 : word::Vgpr0);
}
constexpr unsigned wordOf(Slot S) {
  return S.Index + (S.IsVector ? word::Vgpr0 : 0);
}

namespace slot {
constexpr Slot Scc = physicalSlot(word::Scc);
constexpr Slot Mode = physicalSlot(word::Mode);
constexpr Slot Undefined{word::Vgpr0, false};
constexpr Slot Zero{word::Vgpr0 + 1, false};
/// The lanes that no kill has ended.
constexpr Slot LiveLo{word::Vgpr0 + 2, false}, LiveHi{word::Vgpr0 + 3, false};
/// Changes at each event after which memory may hold anything.
constexpr Slot MemoryVersion{word::Vgpr0 + 4, false};
constexpr unsigned NumFixedScalars = word::Vgpr0 + 5;
constexpr unsigned NumFixedVectors = word::End - word::Vgpr0;
} // namespace slot

/// A value of up to 64 bits, or a lane mask. Hi is Zero if there are only 32.
struct SlotPair {
  Slot Lo = slot::Zero, Hi = slot::Zero;

  Slots words() const { return {Lo, Hi}; }
};

namespace slot {
constexpr SlotPair Exec{physicalSlot(word::ExecLo), physicalSlot(word::ExecHi)};
constexpr SlotPair Live{LiveLo, LiveHi};
constexpr SlotPair UndefinedPair{Undefined, Undefined};
} // namespace slot

enum class AddressSpace : uint8_t { Global, Local, Private };

/// A set of address spaces.
constexpr unsigned spaceBit(AddressSpace Space) {
  return 1U << static_cast<unsigned>(Space);
}

/// Those that other waves can reach.
constexpr unsigned SharedSpaces =
    spaceBit(AddressSpace::Global) | spaceBit(AddressSpace::Local);

namespace step {

struct Nothing {};

/// From a vector to a scalar, the result is undefined unless the lanes agree.
struct Copy {
  Slot To, From;
};

struct Compute {
  const Computation *Does;
  /// By the formula's input numbers, but for the flag.
  PerInput<Slot> Inputs;
  /// A lane mask if it runs for each lane, and else a truth in Lo.
  SlotPair FlagIn, FlagOut;
  SlotPair Result;
  bool IsPerLane;

  SlotPair source(unsigned I) const {
    return {Inputs[input::sourceWord(I, false)],
            Inputs[input::sourceWord(I, true)]};
  }
  void setSource(unsigned I, SlotPair From) {
    Inputs[input::sourceWord(I, false)] = From.Lo;
    Inputs[input::sourceWord(I, true)] = From.Hi;
  }
};

/// Stands in for a pure instruction that has no definition: a hash of its
/// inputs.
struct Uninterpreted {
  struct Input {
    Slot From;
    /// Inputs with the same role can be swapped.
    uint32_t Role;
  };
  uint64_t Key;
  std::vector<Input> Inputs;
  /// All scalars or all vectors.
  std::vector<Slot> Results;
  /// A float result is kept to a modest size, or all that follows would be
  /// infinite.
  ValueType Looks = ValueType::U32;
  /// It only tells buffers apart, and is no instruction's result.
  bool IsAddress = false;
  /// In a launch: it may write memory, and it does nothing with no lane active.
  bool MayStore = false, NeedsLanes = false;
};

/// Follows an instruction for which the hardware may rightly give other results
/// than ours.
struct Inexact {
  Slots Results;
};

/// Each lane of To, or the scalar To, gets the lane of From that Lane names.
struct ReadLane {
  Slot To, From, Lane;
  /// A lane that is not active reads as 0.
  bool SkipsInactive = false;
};
/// Each lane sends its From to the lane of To that Lane names. The highest
/// sender wins, and a lane to which none sends gets 0.
struct SendToLane {
  Slot To, From, Lane;
};
struct ReadFirstLane {
  Slot To, From;
};
struct WriteLane {
  Slot To, From, Lane;
};

/// Moves Value from or to the one of the words that Index + Offset picks.
/// Beyond them, a read is undefined, and a write makes them all so.
struct Indexed {
  Slots Words;
  Slot Index, Value;
  int32_t Offset;
  bool IsWrite;
};

/// A global address may lie in the aperture of LDS or of scratch. The other two
/// spaces have addresses of 32 bits, and a high word that is not 0 stands for
/// some other memory of that kind.
struct Access {
  bool IsStore, IsPerLane;
  AddressSpace Space;
  uint8_t Bytes;
  SlotPair Address;
  Slot Data;
  /// Its entry in Program::Accesses.
  uint32_t Rules;
  /// It is not the first word that its instruction accesses.
  bool IsContinuation = false;
};

/// Replaces up to eight bytes by Does(what they held, Data, Expected).
struct Atomic {
  Access Where;
  const Computation *Does;
  SlotPair Data, Expected, Old;
};

/// Something that the outside sees. An access becomes one while it runs.
struct Event {
  enum Kind : uint8_t {
    /// It keeps its place among the other events.
    Ordered,
    /// An export, or a store that is not modelled. Like a plain store, it may
    /// move as far as the next event that publishes.
    Unordered,
    /// The compiler may add one.
    Advice,
    Fence,
    Barrier,
    Call,
    TailCall,
    /// The first operand's lanes die. Does not happen if none of them is live.
    Kill,
    /// These three end the run. A correct program need not reach the last.
    End,
    Return,
    EndOfCode,
    // The kinds of access.
    Store,
    Volatile,
    Atomic,
  };
  struct Operand {
    std::string Name;
    Slots Value;
    /// If a calling convention puts it in a register: that register's word.
    std::optional<uint16_t> Word;
    /// The bits of its last word that mean something.
    uint8_t Width = 32;
    /// It may be there for the sake of liveness only.
    bool IsOptional = false;
    /// It is a subregister of a virtual register.
    bool IsPart = false;
    /// It is an s1 that is held as a lane mask.
    bool IsCondition = false;

    unsigned widthOf(size_t Index) const {
      return Index + 1 == Value.size() ? Width : 32;
    }
  };
  Kind Is;
  /// Equal for events that mean the same when their operands are equal.
  uint64_t Key = 0;
  std::vector<Operand> Operands;
  /// It does not happen if no lane is active.
  bool NeedsLanes = false;
  /// Whether another agent may look at memory here, and the address spaces that
  /// may hold anything afterwards.
  bool Publishes = false;
  uint8_t Clobbers = 0;
  /// Of a fence.
  Synchronization Strength;

  /// Nothing sees EXEC at an end with no operands, or at a barrier.
  bool showsLanes() const {
    return !is_contained({End, EndOfCode, Barrier, Fence, Advice}, Is) ||
           any_of(Operands, [](const Operand &Each) {
             return Each.IsCondition ||
                    any_of(Each.Value, [](Slot Word) { return Word.IsVector; });
           });
  }
  bool ends() const {
    return Is == End || Is == Return || Is == EndOfCode || Is == TailCall;
  }
};

/// A result of the last event. Like an input, it may be anything.
struct Receive {
  Slot To;
  /// Tells it from the event's other results.
  unsigned Key;
  ValuePart Promise;
};

/// Picks values for the undefined bits of something that steers the wave.
struct Freeze {
  SlotPair Value;
};

struct Branch {
  SlotPair Condition;
  bool IfZero;
  unsigned Target;
};

/// Ends the wave as S_ENDPGM does, if no bit is set.
struct EndIfZero {
  SlotPair Condition;

  static const Event &event() {
    static const Event Ends{.Is = Event::End, .Publishes = true};
    return Ends;
  }
};

// These occur only in a launch.

struct Call {
  SlotPair Target, ReturnAddress;
  bool IsTail;
};
struct Return {
  SlotPair Target;
};
struct Barrier {};
/// Ends the launch at a trap, or at something that is not supported.
struct Stop {
  bool IsTrap;
  std::string Reason;
};

} // namespace step

/// The lanes that a vector step writes.
enum class Reach : uint8_t { Active, WholeQuads, All };

struct Step {
  std::variant<step::Nothing, step::Copy, step::Compute, step::Uninterpreted,
               step::Inexact, step::ReadLane, step::SendToLane,
               step::ReadFirstLane, step::WriteLane, step::Indexed,
               step::Access, step::Event, step::Receive, step::Freeze,
               step::Branch, step::EndIfZero, step::Atomic, step::Call,
               step::Return, step::Barrier, step::Stop>
      Does;
  /// The entry of Program::Listing that it comes from.
  uint32_t Origin;
  Reach Lanes;
  /// Whether it is that entry's first.
  bool IsFirst;

  /// Its access, atomic or not, if it makes one.
  const step::Access *access() const {
    const auto *Atomic = std::get_if<step::Atomic>(&Does);
    return Atomic ? &Atomic->Where : std::get_if<step::Access>(&Does);
  }
  /// Whether the next step may run after it.
  bool mayFallThrough() const {
    if (const auto *Branch = std::get_if<step::Branch>(&Does))
      return !Branch->IfZero || Branch->Condition.Lo != slot::Zero ||
             Branch->Condition.Hi != slot::Zero;
    const auto *Event = std::get_if<step::Event>(&Does);
    return !Event || !Event->ends() || Event->NeedsLanes;
  }
};

} // namespace mirfix

#endif
