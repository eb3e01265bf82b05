#include "tool/interpreter/Describe.h"

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Instructions.h"
#include "tool/interpreter/Hash.h"

namespace mirfix {

using Flag = MachineInstr::MIFlag;

Describer::Describer(StepBuilder &B) : B(B) {
  constexpr std::pair<StringLiteral, uint32_t> Attributes[] = {
      {"no-signed-zeros-fp-math", Flag::FmNsz},
      {"no-nans-fp-math", Flag::FmNoNans},
      {"no-infs-fp-math", Flag::FmNoInfs},
      {"approx-func-fp-math", Flag::FmAfn},
      {"unsafe-fp-math", Flag::FmNsz | Flag::FmAfn | Flag::FmArcp |
                             Flag::FmContract | Flag::FmReassoc}};
  for (auto [Name, Flags] : Attributes)
    if (B.MF.getFunction().getFnAttribute(Name).getValueAsString() == "true")
      FloatFlags |= Flags;
}

/// Whether the flags allow results that may be far from ours. Only the passes
/// on generic instructions and on the DAG make use of that.
static bool mayBeRearranged(const Semantics &S, uint32_t Flags) {
  using enum Operation;
  if (is_contained({Div, Remainder, Reciprocal, MathFunction}, S.Op))
    return Flags &
           (Flag::FmAfn | Flag::FmArcp | Flag::FmReassoc | Flag::FmContract);
  return is_contained({Add, Sub, Mul, Mad, Fma}, S.Op) &&
         Flags & Flag::FmReassoc;
}

void Describer::describeArithmetic(const MachineInstr &MI,
                                   ListingEntry &Entry) const {
  Entry.Main = semanticsOf(MI.getOpcode());
  if (Entry.IsAbstract && isGeneric(MI))
    if (std::optional<GenericOperation> G = genericOperationOf(MI);
        G && !G->IsWide)
      Entry.Main = &semanticsOf(G->Does);
  if (!Entry.Main || Entry.InexactKey)
    return;
  const Semantics &S = *Entry.Main;
  bool OnFloats = isFloat(S.Result) || isFloat(S.Sources[0].Type);
  Entry.Flags = MI.getFlags() | (OnFloats ? FloatFlags : 0);
  // The IR's elementary functions become sequences around the hardware's.
  if (isPreISelGenericOpcode(MI.getOpcode()) && !intrinsicOf(MI) && OnFloats &&
      (S.has(Approximate) || S.Op == Operation::Remainder ||
       (S.Op == Operation::MathFunction &&
        MI.getOpcode() != TargetOpcode::G_FSQRT)))
    Entry.InexactKey = mix(MI.getOpcode(), unsigned(S.Result));
  else if (S.has(Approximate) || (OnFloats && mayBeRearranged(S, Entry.Flags)))
    Entry.InexactKey =
        mix(mix(unsigned(S.Op), S.Parameter), unsigned(S.Result));
}

void Describer::describeTiming(const MachineInstr &MI,
                               ListingEntry &Entry) const {
  B.Out.Timings.resize(B.Out.Listing.size());
  B.Out.Timings.back() = timingOf(MI, B.Target);
  if (roleOf(MI.getOpcode()) == Role::Nop
          ? MI.getNumOperands() == 1
          : opcodeName(MI) == "S_WAITCNT_DEPCTR")
    Entry.Is = ListingEntry::Delay;
}

/// The wait that follows a GWS instruction is there from selection on.
void Describer::countWait(const MachineInstr &MI) const {
  Evidence &Stage = B.Out.Stage;
  const MachineInstr *Previous = MI.getPrevNode();
  if (isSoftWait(MI.getOpcode()))
    Stage.HasSoftWaits = true;
  else if (isGeneric(MI) || waitCountsOf(MI, B.Target))
    Stage.NumWaits +=
        !MI.isBundled() &&
        !(Previous && opcodeName(*Previous).starts_with("DS_GWS"));
}

void Describer::operator()(const MachineInstr &MI) const {
  ListingEntry &Entry = B.Out.Listing.back();
  const MCInstrDesc &Desc = MI.getDesc();
  bool IsGeneric = isGeneric(MI);
  B.Out.Stage.HasGeneric |= IsGeneric;
  // What si-wqm makes of a kill ends up as plain writes to EXEC.
  B.Out.Stage.HasLoweredKills |=
      B.Function.Signature.IsKnown && !IsGeneric &&
      MI.definesRegister(specialRegisters().ExecLo,
                         B.MF.getSubtarget().getRegisterInfo());
  Entry.IsAbstract = IsGeneric || Desc.usesCustomInsertionHook();
  Entry.NeedsLanes =
      !Desc.isTerminator() && steeringOf(MI) == Control::None && !MI.isPHI() &&
      !MI.isImplicitDef() &&
      (hasFormat(Desc, VALU) ||
       any_of(MI.operands(), [&](const MachineOperand &MO) {
         return MO.isReg() &&
                (MO.getReg().isVirtual()
                     ? B.is(MO.getReg(), RegisterKind::Vector)
                     : physicalWords(MO.getReg()).First >= word::Vgpr0);
       }));
  describeArithmetic(MI, Entry);
  if (Intrinsic::ID Which = IsGeneric ? intrinsicOf(MI) : 0;
      Which ? Intrinsic::getBaseName(Which).contains(".s.wait")
            : roleOf(MI.getOpcode()) == Role::Wait)
    countWait(MI);
  if (B.Out.Stage.IsLate)
    describeTiming(MI, Entry);
}

} // namespace mirfix
