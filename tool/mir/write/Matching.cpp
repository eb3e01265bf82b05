// Decides which of the author's instructions each instruction continues.

#include "tool/mir/write/Body.h"

#include "llvm/ADT/BitVector.h"

#include <unordered_map>

namespace mirfix {

Origins matchByAddress(const WriteContext &C) {
  ArrayRef<SourceMap::Instr> Old = C.Source.instrs();
  Origins Result;
  Result.reserve(Old.size());
  unsigned Next = 0;
  for (const MachineBasicBlock &MBB : C.MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      // It is usually the next, or a few deleted ones further on.
      auto Near = Old.drop_front(Next).take_front(256);
      const auto *Found = find_if(Near, [&](auto &I) { return I.MI == &MI; });
      Result.push_back(Found != Near.end() ? unsigned(Found - Old.begin())
                                           : C.Source.indexOf(MI));
      if (Result.back())
        Next = *Result.back() + 1;
    }
  return Result;
}

namespace {

/// Pairs instructions in rounds, from the surest sign to the weakest.
class ContentMatcher {
public:
  explicit ContentMatcher(const WriteContext &C)
      : C(C), Taken(C.Before.Instrs.size()) {
    for (const MachineBasicBlock &MBB : C.MF)
      append_range(Now, make_pointer_range(MBB.instrs()));
    Result.resize(Now.size());
  }

  Origins run() {
    auto IsSame = [](auto &Old, auto &MI) { return Old.isSame(MI); };
    auto IsSameOpcode = [](auto &Old, auto &MI) {
      return Old.Opcode == MI.getOpcode();
    };
    auto Always = [](auto &, auto &) { return true; };
    byAddress(IsSame);
    byKey(hashContent, /*InSameBlock=*/true, IsSame);
    byKey(hashContent, /*InSameBlock=*/false, IsSame);
    byAddress(IsSameOpcode);
    byKey(hashResult, /*InSameBlock=*/true, Always);
    byKey([](unsigned Opcode, auto) { return size_t(Opcode) + 1; },
          /*InSameBlock=*/true, IsSameOpcode);
    return std::move(Result);
  }

private:
  using Test = function_ref<bool(const InstrState &, const MachineInstr &)>;
  /// A key of zero matches nothing.
  using Key = function_ref<size_t(unsigned, ArrayRef<MachineOperand>)>;

  static size_t hashContent(unsigned Opcode, ArrayRef<MachineOperand> Ops) {
    hash_code Hash = hash_value(Opcode);
    for (const MachineOperand &Op : Ops)
      if (Op.isReg() || Op.isImm())
        Hash = hash_combine(Hash, Op);
    return Hash;
  }

  static size_t hashResult(unsigned, ArrayRef<MachineOperand> Ops) {
    return !Ops.empty() && Ops[0].isReg() && Ops[0].isDef()
               ? size_t(hash_value(Ops[0]))
               : 0;
  }

  bool tryPair(size_t New, unsigned Old, Test Accepts) {
    if (Taken[Old] || !Accepts(C.Before.Instrs[Old], *Now[New]))
      return false;
    Result[New] = Old;
    Taken.set(Old);
    return true;
  }

  void byAddress(Test Accepts) {
    for (auto [New, MI] : enumerate(Now))
      if (auto Old = C.Source.indexOf(*MI); Old && !Result[New])
        tryPair(New, *Old, Accepts);
  }

  /// Instructions with equal keys are paired in order.
  void byKey(Key KeyOf, bool InSameBlock, Test Accepts) {
    auto Scoped = [&](size_t Hash, const MachineBasicBlock *MBB) -> size_t {
      return hash_combine(Hash, InSameBlock ? MBB : nullptr);
    };
    std::unordered_map<size_t, SmallVector<unsigned, 2>> Waiting;
    for (const SourceMap::Block &Block : reverse(C.Source.blocks()))
      for (unsigned Old = Block.EndInstr; Old-- > Block.FirstInstr;)
        if (const InstrState &State = C.Before.Instrs[Old]; !Taken[Old])
          if (size_t Hash = KeyOf(State.Opcode, State.Operands))
            Waiting[Scoped(Hash, Block.MBB)].push_back(Old);

    for (auto [New, MI] : enumerate(Now)) {
      if (Result[New])
        continue;
      size_t Hash = KeyOf(MI->getOpcode(),
                          ArrayRef(MI->operands_begin(), MI->operands_end()));
      auto Found = Waiting.find(Scoped(Hash, MI->getParent()));
      if (Found != Waiting.end() && !Found->second.empty() &&
          tryPair(New, Found->second.back(), Accepts))
        Found->second.pop_back();
    }
  }

  const WriteContext &C;
  std::vector<const MachineInstr *> Now;
  BitVector Taken;
  Origins Result;
};

} // namespace

Origins matchByContent(const WriteContext &C) {
  return ContentMatcher(C).run();
}

} // namespace mirfix
