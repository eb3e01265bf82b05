#include "passes/analysis/Expressions.h"

#include "passes/isa/Instructions.h"
#include "passes/isa/Opcodes.h"

#include "llvm/Support/xxhash.h"

namespace mirfix {

/// Each operand of a key starts with one of these.
enum OperandTag : uint64_t { ImmediateTag, WordsTag, UntrackedTag, SymbolTag };

/// A scalar result of vector inputs is about the lanes as a whole.
bool Expressions::dependsOnExec(const MachineInstr &MI) const {
  auto InBank = [&](bool Vector) {
    return [this, Vector](const MachineOperand &MO) {
      return isVector(bankOf(MO.getReg(), MRI)) == Vector;
    };
  };
  bool Vector = hasFormat(MI.getDesc(), VALU) ||
                (!isTargetSpecificOpcode(MI.getOpcode()) &&
                 any_of(MI.all_uses(), InBank(true)));
  return !traitsOf(MI).ReadsOwnLanes ||
         (Vector && any_of(MI.all_defs(), InBank(false)));
}

bool Expressions::describeRegister(const MachineOperand &MO, Point P, Key &K) {
  WordRange Range = Defs.wordsOf(MO);
  if (!Range.Count) {
    K.append({UntrackedTag, MO.getReg().id()});
    // A load declares the scratch base that it may need.
    return !MO.getReg() || MO.isImplicit() ||
           MRI.getTargetRegisterInfo()->isConstantPhysReg(MO.getReg());
  }
  std::optional<Site> Read = Exec.siteOf(MO, P);
  if (!Read || MO.isUndef() || (Range.Half && Range.Count != 1) ||
      (MO.getReg().isVirtual() && bankOf(MO.getReg(), MRI) == Bank::Unknown) ||
      (Exec.areHidden() && isExecUse(MO)))
    return false;
  uint64_t Part =
      Range.Half ? 1 + isHighHalf(MO, *MRI.getTargetRegisterInfo()) : 0;
  K.push_back(WordsTag + (Part << 4) + (uint64_t(Range.Count) << 8));
  for (unsigned Word : Range.words()) {
    Value V = Held.heldAt(Word, *Read);
    if (!V.isKnown())
      return false;
    K.push_back(V.key());
  }
  return true;
}

/// Writes the commuted form of an instruction and the plain one alike.
static void orderSources(const MachineInstr &MI, ArrayRef<unsigned> Starts,
                         MutableArrayRef<uint64_t> K) {
  std::optional<unsigned> Commuted = commutedOpcode(MI.getOpcode());
  if (!Commuted || *Commuted > MI.getOpcode())
    return;
  // Each of the two sources follows its modifiers, if it has any.
  const MCInstrDesc &Desc = MI.getDesc();
  unsigned First = Desc.getNumDefs();
  unsigned Stride = isSourceModifiers(Desc.operands()[First]) ? 2 : 1;
  if (Stride == 2 &&
      (!isSourceModifiers(Desc.operands()[First + 2]) ||
       (MI.getOperand(First).getImm() | MI.getOperand(First + 2).getImm()) &
           ~(modifier::Neg | modifier::Abs)))
    return;
  uint64_t *A = K.begin() + Starts[First];
  uint64_t *B = K.begin() + Starts[First + Stride];
  uint64_t *End = K.begin() + Starts[First + 2 * Stride];
  if (*Commuted != MI.getOpcode() || std::lexicographical_compare(B, End, A, B))
    std::rotate(A, B, End);
  K.front() = *Commuted;
}

bool Expressions::describe(Point P, Key &K) {
  const MachineInstr &MI = *Order.at(P);
  K.push_back(MI.getOpcode());
  SmallVector<unsigned, 16> Starts;
  for (const MachineOperand &MO : MI.operands()) {
    Starts.push_back(K.size());
    if (MO.isImm()) {
      K.append({ImmediateTag, uint64_t(MO.getImm())});
    } else if (!MO.isReg()) {
      K.append(
          {SymbolTag, Symbols.try_emplace(MO, Symbols.size()).first->second});
    } else if (MO.isDef()) {
      WordRange Range = Defs.wordsOf(MO);
      K.push_back(Range.Count << 8 | Range.Half << 4 |
                  unsigned(bankOf(MO.getReg(), MRI)));
    } else if (!(MO.isImplicit() && isExecUse(MO)) &&
               !describeRegister(MO, P, K)) {
      return false;
    }
  }
  Starts.push_back(K.size());
  orderSources(MI, Starts, K);

  if (MI.isPHI())
    K.push_back(Order.blockAt(P).Begin);
  if (!dependsOnExec(MI))
    return true;
  K.append({Exec.activeAt(P).Low, Exec.activeAt(P).High});
  return !Exec.areHidden();
}

bool Expressions::gaveSame(Point Earlier, Point P, const Key &K) {
  Key Other;
  if (!Order.at(Earlier) || !Order.dominates(Earlier, P) ||
      !describe(Earlier, Other) || Other != K)
    return false;
  auto IsVector = [&](const MachineOperand &MO) {
    return isVector(bankOf(MO.getReg(), MRI));
  };
  return none_of(Order.at(P)->all_defs(), IsVector) ||
         (!Exec.areHidden() &&
          Exec.includes(Exec.activeAt(Earlier), Exec.activeAt(P)));
}

void Expressions::reuseOrRemember(Point P, function_ref<bool(Point)> Reuse) {
  Key K;
  if (!describe(P, K))
    return;
  if (LatestByHash.empty())
    LatestByHash.reserve(Order.numPoints());
  // The shift keeps the hash clear of DenseMap's own markers.
  uint64_t Hash = xxh3_64bits({reinterpret_cast<const uint8_t *>(K.data()),
                               K.size_in_bytes()}) >>
                  1;
  auto [Entry, IsNew] = LatestByHash.try_emplace(Hash, P);
  Point Earlier = Entry->second;
  if (Earlier != P && !(gaveSame(Earlier, P, K) && Reuse(Earlier)))
    Entry->second = P;
}

} // namespace mirfix
