// What the outside sees of a wave's run.

#ifndef MIRFIX_TOOL_INTERPRETER_TRACE_H
#define MIRFIX_TOOL_INTERPRETER_TRACE_H

#include "tool/interpreter/RegisterFile.h"
#include "tool/interpreter/launch/AddressMap.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"

namespace mirfix {

/// The high words of the addresses that a trace gives to parts of the stack, so
/// that they do not depend on the layout. The low word is the offset.
namespace stack_part {
enum : uint32_t {
  Incoming = aperture::Private + 1,
  Outgoing,
  /// Plus the object's Identity.
  Object,
  End = aperture::Nothing,
};
} // namespace stack_part

struct Trace {
  struct Event {
    step::Event::Kind Is;
    /// Which of the two it has depends on the kind.
    const step::Event *What;
    const step::Access *Access;
    /// Its entry in the listing.
    unsigned Origin;
    /// The active lanes, or those that a kill ends.
    uint64_t Lanes;
    /// Its range in Values, or for an access in Touches.
    size_t First, End;
    /// StoreKinds: those that the code has asked to be finished here, and those
    /// that the counters do not show to be.
    uint8_t Ordered, Unfinished;

    bool publishes() const {
      return What ? What->Publishes : Is == step::Event::Atomic;
    }
  };
  /// One lane's access to up to four bytes.
  struct Touch {
    /// Flat. Nothing if it is undefined, or in an object with no Identity.
    std::optional<uint64_t> Address;
    /// What a store puts there and what it replaces.
    WordBits Data, Old;
    uint8_t Lane, Bytes;
  };
  /// A place where undefined bits decided where the wave went.
  struct Choice {
    unsigned Origin, EventsBefore;
    uint64_t Undefined;
  };
  /// An access to the stack outside the object that it is meant for.
  struct Stray {
    unsigned Origin, Lane, Object;
    int32_t Offset;
  };

  std::vector<Event> Events;
  /// One for each scalar word of an operand, and one a lane for a vector word.
  std::vector<WordBits> Values;
  std::vector<Touch> Touches;
  std::vector<Choice> Choices;
  /// These go on counting when the lists are cleared.
  uint64_t NumEvents = 0, NumChoices = 0, NumPublished = 0;
  std::optional<Stray> FirstStray;
  uint64_t StrayLanes = 0;
  /// A load began in its object and ran over the end, as a widened one may.
  bool ReadsPastObject = false;
  /// With UndefinesUninterpreted, the entries without a definition that ran.
  SetVector<unsigned> Uninterpreted;
  /// The entries of the listing that ran, with a lane active if they need one.
  BitVector Reached;
  uint64_t NumSteps = 0;
  /// False if a limit stopped the run.
  bool Ended = false;

  ArrayRef<Touch> touchesOf(const Event &E) const {
    return ArrayRef(Touches).slice(E.First, E.End - E.First);
  }
};

/// One word of an event's operand.
struct SeenWord {
  const WordBits *Values;
  bool IsVector;

  WordBits operator[](unsigned Lane) const {
    return Values[IsVector ? Lane : 0];
  }
};

using SeenOperand = SmallVector<SeenWord, 4>;

/// The words of each of the event's operands. It is no access.
SmallVector<SeenOperand> operandsOf(const Trace &T, const Trace::Event &E,
                                    unsigned WaveSize);

} // namespace mirfix

#endif
