#include "passes/isa/MemoryForms.h"

#include "passes/isa/Names.h"
#include "passes/isa/Traits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace mirfix {
namespace {

using Parts = SmallVector<StringRef, 8>;

bool take(Parts &Words, StringRef Word) {
  size_t Before = Words.size();
  erase(Words, Word);
  return Words.size() != Before;
}

/// Takes the words for the addressing mode and the encoding out of the name.
void takeModes(MemoryForm &Form, Parts &Words) {
  bool HasImmediate = take(Words, "IMM");
  Form.HasImmediateOffset = !take(Words, "SGPR") || HasImmediate;
  Form.Holds = take(Words, "IDXEN")    ? MemoryForm::Index
               : take(Words, "BOTHEN") ? MemoryForm::IndexAndOffset
               : take(Words, "ADDR64") ? MemoryForm::Pointer
                                       : MemoryForm::Offset;
  if (take(Words, "D16"))
    Form.Fills = take(Words, "HI") ? MemoryForm::HighHalf : MemoryForm::LowHalf;
  // The register itself then says which half.
  if (take(Words, "t16"))
    Form.Fills = MemoryForm::WholeWord;
  for (StringRef Word : {"SADDR", "ST", "SVS", "OFFSET", "OFFEN", "VBUFFER",
                         "RTN", "ec", "ci", "exact", "gfx9", "agpr"})
    take(Words, Word);
}

bool readPlainAccess(MemoryForm &Form, StringRef Verb, StringRef Size) {
  if (Verb.consume_back("ST64"))
    Form.OffsetScale = 64;
  if (Verb.consume_back("2"))
    Form.NumAccesses = 2;
  if (!is_contained({"LOAD", "STORE", "READ", "WRITE"}, Verb))
    return false;
  Form.Does =
      Verb == "STORE" || Verb == "WRITE" ? MemoryForm::Store : MemoryForm::Load;
  Form.IsSigned = is_contained({"SBYTE", "SSHORT", "I8", "I16"}, Size);
  Form.Bytes = StringSwitch<unsigned>(Size)
                   .Cases({"BYTE", "UBYTE", "SBYTE", "B8", "U8", "I8"}, 1)
                   .Cases({"SHORT", "USHORT", "SSHORT", "B16", "U16", "I16"}, 2)
                   .Cases({"B32", "B64", "B96", "B128"}, 4)
                   .StartsWith("DWORD", 4)
                   .Default(0);
  return Form.Bytes != 0;
}

/// The type is a last word such as U32, or else implied by the verb.
bool readAtomic(MemoryForm &Form, Parts Words) {
  using enum Operation;
  unsigned Width = take(Words, "X2") ? 64 : 32;
  char Kind = 'U';
  bool IsPacked = take(Words, "PK");
  bool IsBrainFloat = take(Words, "BF16");
  if (Words.size() > 1 && !Words.back().drop_front().getAsInteger(10, Width))
    Kind = Words.pop_back_val().front();
  std::string Verb = join(Words, "_");
  if (is_contained({"SMIN", "SMAX", "FMIN", "FMAX"}, Verb))
    Kind = Verb[0] == 'S' ? 'I' : 'F';
  std::optional<Operation> Op =
      StringSwitch<std::optional<Operation>>(Verb)
          .Cases({"SWAP", "WRXCHG"}, Second)
          .Cases({"CMPSWAP", "CMPST", "CMPSTORE"}, CompareSwap)
          .Case("ADD", Add)
          .Case("SUB", Sub)
          .Cases({"MIN", "SMIN", "UMIN", "FMIN"}, Min)
          .Cases({"MAX", "SMAX", "UMAX", "FMAX"}, Max)
          .Case("AND", And)
          .Case("OR", Or)
          .Case("XOR", Xor)
          .Case("INC", Increment)
          .Case("DEC", Decrement)
          .Case("COND_SUB", SubIfAtLeast)
          .Cases({"CSUB", "SUB_CLAMP"}, SubOrZero)
          .Default(std::nullopt);
  if (!Op || (Op == CompareSwap && Kind == 'F'))
    return false;
  ValueType Type = IsBrainFloat  ? ValueType::BF16
                   : Kind != 'F' ? integerType(Width, Kind == 'I')
                   : Width == 16 ? ValueType::F16
                   : Width == 32 ? ValueType::F32
                                 : ValueType::F64;
  Form.Does = MemoryForm::Atomic;
  Form.ComparesFirst = Verb == "CMPST";
  Form.Update = {*Op,
                 Type,
                 {Type, Type, Op == CompareSwap ? Type : ValueType::None},
                 0,
                 NumberWins,
                 false,
                 IsPacked};
  return true;
}

std::optional<MemoryForm> findMemoryForm(unsigned Opcode) {
  const MCInstrDesc &Desc = opcodeTable().get(Opcode);
  if (!Desc.isPseudo() || !hasFormat(Desc, MUBUF | SMEM | FLAT | DS))
    return std::nullopt;
  constexpr std::pair<StringLiteral, MemoryForm::Unit> Units[] = {
      {"GLOBAL_", MemoryForm::Global},
      {"FLAT_", MemoryForm::Flat},
      {"SCRATCH_", MemoryForm::Scratch},
      {"BUFFER_", MemoryForm::Buffer},
      {"DS_", MemoryForm::Local},
      {"S_BUFFER_", MemoryForm::ScalarBuffer},
      {"S_", MemoryForm::Scalar}};
  StringRef Name = opcodeTable().getName(Opcode);
  const auto *Unit =
      find_if(Units, [&](auto Each) { return Name.consume_front(Each.first); });
  if (Unit == std::end(Units))
    return std::nullopt;

  MemoryForm Form{Unit->second};
  Parts Words;
  Name.split(Words, '_');
  takeModes(Form, Words);
  bool ToLds = Words.size() == 3 && Words[0] == "LOAD" && take(Words, "LDS");
  if (Words.size() == 2 && readPlainAccess(Form, Words[0], Words[1])) {
    if (ToLds) {
      Form.Does = MemoryForm::LoadToLds;
      Form.NumWords = isDigit(Words[1].back()) ? Words[1].back() - '0' : 1;
    }
    return Form;
  }
  bool IsAtomic = take(Words, "ATOMIC") || Form.Through == MemoryForm::Local;
  if (IsAtomic && Form.isPerLane() && readAtomic(Form, Words))
    return Form;
  return std::nullopt;
}

} // namespace

const MemoryForm *memoryFormOf(unsigned Opcode) {
  const std::optional<MemoryForm> &Found = remembered<findMemoryForm>(Opcode);
  return Found ? &*Found : nullptr;
}

std::optional<Signature> bufferAtomicOf(StringRef Verb, unsigned Width,
                                        unsigned ElementWidth) {
  std::string Name = Verb.upper();
  if (Name == "FADD")
    Name = (ElementWidth < Width ? "PK_ADD_F" : "ADD_F") + utostr(ElementWidth);
  else if (Width == 64)
    Name += "_X2";
  Parts Words;
  StringRef(Name).split(Words, '_');
  MemoryForm Form{MemoryForm::Buffer};
  return readAtomic(Form, Words) ? std::optional(Form.Update) : std::nullopt;
}

bool mayWriteLds(unsigned Opcode) {
  StringRef Name = opcodeTable().getName(Opcode);
  return startsWithAny(Name, {"FLAT", "DS_"}) || Name.contains("LDS");
}

} // namespace mirfix
