// The parts of the decoder, which Decode.cpp tries in turn, and what one part
// offers to the others.

#ifndef MIRFIX_TOOL_INTERPRETER_DECODERS_H
#define MIRFIX_TOOL_INTERPRETER_DECODERS_H

#include "tool/interpreter/StepBuilder.h"

namespace mirfix {

class FunctionInfo;
struct GenericOperation;

// Each but the last two returns false if the instruction is not one of its own.
bool decodeTransfer(StepBuilder &B, const MachineInstr &MI);
bool decodeCrossLane(StepBuilder &B, const MachineInstr &MI);
bool decodeIndexed(StepBuilder &B, const MachineInstr &MI);
bool decodeGeneric(StepBuilder &B, const MachineInstr &MI);
bool decodeGenericMemory(StepBuilder &B, const MachineInstr &MI);
bool decodeGenericBuffer(StepBuilder &B, const MachineInstr &MI);
bool decodeGenericWave(StepBuilder &B, const MachineInstr &MI);
bool decodeWideOperation(StepBuilder &B, const MachineInstr &MI,
                         const GenericOperation &G);
bool decodeControl(StepBuilder &B, const MachineInstr &MI);
bool decodeArithmetic(StepBuilder &B, const MachineInstr &MI);
bool decodeElementwise(StepBuilder &B, const MachineInstr &MI);
bool decodeMemory(StepBuilder &B, const MachineInstr &MI);
bool decodeAddress(StepBuilder &B, const MachineInstr &MI);
bool decodeStackPointer(StepBuilder &B, const MachineInstr &MI);
bool decodeSynchronization(StepBuilder &B, const MachineInstr &MI);
bool decodeCall(StepBuilder &B, const MachineInstr &MI);
void decodeEvent(StepBuilder &B, const MachineInstr &MI);
void decodeUninterpreted(StepBuilder &B, const MachineInstr &MI);

/// Emits what a function needs before its first instruction.
void decodeEntry(StepBuilder &B, const FunctionInfo &Info);

/// Whether MI changes no value and shows nothing.
bool isWithoutEffect(const MachineInstr &MI, const Gpu &Target);

/// A register that an event shows, as far as its type says that it counts.
step::Event::Operand observedRegister(StepBuilder &B, const MachineOperand &MO);

/// The part of decodeEvent() that shows the operands to the outside.
void decodeObservation(StepBuilder &B, const MachineInstr &MI);

/// Gives MI's results, after its event, values that may be anything.
void receiveResults(StepBuilder &B, const MachineInstr &MI,
                    ArrayRef<ValuePart> Promises = {});

/// An immediate that is no source, of an instruction without a definition.
int64_t controlValueOf(const MachineOperand &Immediate);

} // namespace mirfix

#endif
