#include "tool/interpreter/launch/AddressMap.h"

#include "tool/interpreter/Hash.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {

uint64_t AddressMap::add(Region New) {
  Regions.push_back(std::move(New));
  return Regions.size() * Spacing;
}

uint32_t AddressMap::allocateLds(uint64_t Bytes, uint64_t Alignment) {
  uint64_t Address = alignTo(LdsSize, Alignment);
  LdsSize = Address + Bytes;
  return Address;
}

std::optional<unsigned> AddressMap::functionAt(uint64_t Address) const {
  uint64_t Index = (Address - FirstFunction) / FunctionSize;
  if (Address % FunctionSize || Index >= Functions.size())
    return std::nullopt;
  return Index;
}

/// What is undefined or can't be worked out stays undefined.
void AddressMap::initialise(Region &Home, uint64_t Offset,
                            const Constant &Value) {
  Type *T = Value.getType();
  uint64_t Size = Layout.getTypeStoreSize(T);

  if (isa<UndefValue>(Value))
    return;
  if (Value.isNullValue())
    return Home.set(Offset, std::string(Size, 0));
  if (const auto *Data = dyn_cast<ConstantDataSequential>(&Value))
    return Home.set(Offset, Data->getRawDataValues());
  if (T->isAggregateType() || T->isVectorTy()) {
    auto *Record = dyn_cast<StructType>(T);
    for (unsigned I = 0; const Constant *Part = Value.getAggregateElement(I);
         ++I)
      initialise(
          Home,
          Offset + (Record ? Layout.getStructLayout(Record)->getElementOffset(I)
                           : I * Layout.getTypeAllocSize(Part->getType())),
          *Part);
    return;
  }

  std::optional<APInt> Bits;
  GlobalValue *Base = nullptr;
  if (const auto *Integer = dyn_cast<ConstantInt>(&Value))
    Bits = Integer->getValue();
  else if (const auto *Float = dyn_cast<ConstantFP>(&Value))
    Bits = Float->getValueAPF().bitcastToAPInt();
  else if (APInt Distance; IsConstantOffsetFromGlobal(
               const_cast<Constant *>(&Value), Base, Distance, Layout))
    Bits = Distance.sextOrTrunc(64) + addressOf(*Base);
  for (uint64_t Byte = 0; Bits && Byte < Size; ++Byte)
    Home.set(Offset + Byte,
             Bits->zextOrTrunc(8 * Size).extractBitsAsZExtValue(8, 8 * Byte),
             1);
}

void AddressMap::initialise(const GlobalVariable &Variable, uint64_t Address) {
  // Every version that is decoded gets its own copy.
  constexpr uint64_t MostForLoneWave = 1 << 16;
  if (!Variable.hasInitializer() ||
      Variable.getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS)
    return;
  uint64_t Size = Layout.getTypeAllocSize(Variable.getValueType());
  if (For == Launch && Size <= Region::MaxSize)
    initialise(*find(Address).first, 0, *Variable.getInitializer());
  else if (For == LoneWave && Variable.isConstant() && Size <= MostForLoneWave)
    initialise(Constants[Address] = Region("", Size), 0,
               *Variable.getInitializer());
}

uint64_t AddressMap::addressOfName(StringRef Name) {
  return NamedTag << 44 | hashOf(Name) >> 36 << 16;
}

/// One that has no name goes by its place among those.
static std::string nameOf(const GlobalValue &Symbol) {
  if (Symbol.hasName())
    return Symbol.getName().str();
  unsigned Number = 0;
  for (const GlobalValue &Each : Symbol.getParent()->global_values()) {
    if (&Each == &Symbol)
      break;
    Number += !Each.hasName();
  }
  return std::to_string(Number);
}

uint64_t AddressMap::place(const GlobalVariable &Variable) {
  uint64_t Size = Variable.getValueType()->isSized()
                      ? Layout.getTypeAllocSize(Variable.getValueType())
                      : 0;
  if (Variable.getAddressSpace() != AMDGPUAS::LOCAL_ADDRESS)
    return For == LoneWave ? addressOfName(nameOf(Variable))
                           : add(Region("@" + Variable.getName().str(),
                                        std::min(Size, Region::MaxSize),
                                        Variable.isConstant()));
  HasDynamicLds |= Size == 0;
  std::optional<ConstantRange> Fixed = Variable.getAbsoluteSymbolRange();
  if (!Fixed || !Fixed->isSingleElement())
    return allocateLds(Size, Layout.getPreferredAlign(&Variable).value());
  uint64_t Address = Fixed->getLower().getZExtValue();
  LdsSize = std::max(LdsSize, Address + Size);
  return Address;
}

uint64_t AddressMap::addressOf(const GlobalValue &Symbol) {
  const GlobalObject *Object = Symbol.getAliaseeObject();
  if (auto Known = Addresses.find(Object); Known != Addresses.end())
    return Known->second;
  if (const auto *Code = dyn_cast_or_null<Function>(Object)) {
    Functions.push_back(Code);
    return Addresses[Object] =
               For == LoneWave
                   ? addressOfName(nameOf(*Code))
                   : FirstFunction + (Functions.size() - 1) * FunctionSize;
  }
  const auto *Variable = dyn_cast_or_null<GlobalVariable>(Object);
  if (!Variable)
    return 0;
  // An initialiser may mention its own variable.
  uint64_t Address = Addresses[Object] = place(*Variable);
  initialise(*Variable, Address);
  return Address;
}

uint64_t AddressMap::tableEntryOf(const GlobalValue &Symbol) {
  if (uint64_t Known = TableEntries.lookup(&Symbol))
    return Known;
  Region Entry("the address of @" + Symbol.getName().str(), 8,
               /*IsReadOnly=*/true);
  Entry.set(0, addressOf(Symbol), 8);
  if (For == Launch)
    return TableEntries[&Symbol] = add(std::move(Entry));
  uint64_t Address = addressOfName(nameOf(Symbol) + "@got");
  Constants[Address] = std::move(Entry);
  return TableEntries[&Symbol] = Address;
}

} // namespace mirfix
