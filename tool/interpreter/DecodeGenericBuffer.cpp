// Decodes the buffer intrinsics that convert no format, and the generic opcodes
// that the legalizer makes of them.

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Instructions.h"
#include "passes/isa/MemoryForms.h"
#include "tool/interpreter/Access.h"
#include "tool/interpreter/Decoders.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

class BufferDecoder {
public:
  BufferDecoder(StepBuilder &B, const MachineInstr &MI) : B(B), MI(MI) {}

  bool decode();

private:
  /// Whether an operand holds the index, and whether one holds an immediate
  /// offset and says if that index counts.
  enum Layout : uint8_t { Raw, Struct, Scalar, Legalized };

  bool readName();
  Slots next() { return B.readValue(MI.getOperand(Next++)); }
  BufferAddress addressIn(Slots Descriptor);
  AccessPlace place() { return placeInBuffer(B, MI, addressIn(next())); }
  unsigned bytes() const;
  void load();
  void loadToLds();
  bool atomic();
  void makeDescriptor();

  StepBuilder &B;
  const MachineInstr &MI;
  Layout Operands = Raw;
  /// In lower case, with dots: "load.sbyte" or "atomic.add".
  std::string Verb;
  unsigned Next = 0;
};

bool BufferDecoder::readName() {
  Next = firstArgumentOf(MI);
  Intrinsic::ID Which = intrinsicOf(MI);
  StringRef Name = Which ? Intrinsic::getBaseName(Which) : opcodeName(MI);
  if (!Name.contains(Which ? ".buffer." : "_BUFFER_"))
    return false;
  Verb = Name.lower();
  replace(Verb, '_', '.');
  auto [Head, Tail] = StringRef(Verb).split(".buffer.");
  Operands = Head.ends_with(".s")       ? Scalar
             : !Which                   ? Legalized
             : Head.contains(".struct") ? Struct
                                        : Raw;
  Verb = Tail.str();
  return !StringRef(Verb).contains("format") &&
         !StringRef(Verb).contains("tfe");
}

/// Takes the operands that follow the descriptor.
BufferAddress BufferDecoder::addressIn(Slots Descriptor) {
  BufferAddress At{std::move(Descriptor)};
  if (Operands == Struct || Operands == Legalized)
    At.Index = next()[0];
  At.Vector = {next()[0]};
  if (Operands != Scalar)
    At.Scalar = next()[0];
  if (Operands == Legalized)
    At.Immediate = MI.getOperand(Next).getImm();
  if (Operands == Legalized && !MI.getOperand(Next + 2).getImm())
    At.Index.reset();
  return At;
}

unsigned BufferDecoder::bytes() const {
  unsigned Data = MI.getNumExplicitDefs() ? 0 : firstArgumentOf(MI);
  LLT Type = B.typeOf(MI.getOperand(Data));
  return StringRef(Verb).ends_with("byte") ? 1
         : StringRef(Verb).ends_with("short")
             ? 2
             : divideCeil(Type.getSizeInBits(), 8);
}

void BufferDecoder::load() {
  Slots Words = loadBytes(B, MI, place(), bytes());
  if (Verb == "load.sbyte" || Verb == "load.sshort")
    Words[0] = B.extract(Words[0], 0, 8 * bytes(), /*Signed=*/true);
  B.writeValue(MI.getOperand(0), Words);
}

/// The address in LDS and the size come between the usual operands.
void BufferDecoder::loadToLds() {
  Slots Descriptor = next();
  Slot Base = next()[0];
  unsigned Bytes = MI.getOperand(Next++).getImm();
  BufferAddress At = addressIn(Descriptor);
  At.Immediate = MI.getOperand(Next).getImm();
  storeToLds(B, MI, B.onWords(Operation::Add, {Base, B.constant(At.Immediate)}),
             loadBytes(B, MI, placeInBuffer(B, MI, At), Bytes));
}

bool BufferDecoder::atomic() {
  LLT Type = B.typeOf(MI.getOperand(0));
  std::string Name = Verb.substr(strlen("atomic."));
  replace(Name, '.', '_');
  std::optional<Signature> Update =
      bufferAtomicOf(Name, Type.getSizeInBits(), Type.getScalarSizeInBits());
  if (!Update)
    return false;
  Slots Data = next();
  Slots Expected = Update->Op == Operation::CompareSwap ? next() : Slots();
  SlotPair Old =
      updateAtomically(B, MI, place(), *Update, pairOf(Data), pairOf(Expected));
  B.writeValue(MI.getOperand(0), Old.words());
  return true;
}

/// The stride takes the place of the upper 16 bits of the address.
void BufferDecoder::makeDescriptor() {
  Slots Base = next(), Stride = next(), NumRecords = next(), Flags = next();
  B.writeValue(MI.getOperand(0), {Base[0], B.insert(Base[1], Stride[0], 16, 16),
                                  NumRecords[0], Flags[0]});
}

bool BufferDecoder::decode() {
  if (!readName())
    return false;
  unsigned NumResults = MI.getNumExplicitDefs();
  if (Verb == "rsrc") {
    makeDescriptor();
  } else if (Verb == "load.lds") {
    loadToLds();
  } else if (StringRef(Verb).starts_with("load") && NumResults == 1) {
    load();
  } else if (StringRef(Verb).starts_with("store") && NumResults == 0) {
    Slots Data = next();
    storeBytes(B, MI, place(), bytes(), Data);
  } else {
    return StringRef(Verb).starts_with("atomic.") && NumResults == 1 &&
           atomic();
  }
  return true;
}

} // namespace

bool decodeGenericBuffer(StepBuilder &B, const MachineInstr &MI) {
  return BufferDecoder(B, MI).decode();
}

} // namespace mirfix
