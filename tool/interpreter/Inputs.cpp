#include "tool/interpreter/Inputs.h"

#include "tool/interpreter/Surroundings.h"

#include <cmath>

namespace mirfix {

/// The limits of the integer types, and the special floats and doubles.
static constexpr uint32_t Edges[] = {
    0,          0,          1,          0xffffffff, 0x7fffffff, 0x80000000,
    0x80000001, 0xff,       0x80,       0xffff,     0x8000,     0x7fff,
    0x10000,    0xffffff,   0x800000,   0x7fffff,   0x3f800000, 0xbf800000,
    0x7f800000, 0xff800000, 0x7fc00000, 0x7f7fffff, 0x3ff00000, 0xbff00000,
    0x7ff00000, 0xfff00000, 0x7ff80000, 0x7fefffff, 0x00100000, 0x3c00,
    0x7c00,     0xfffffffe};

/// The high word of its address.
constexpr uint32_t FirstBuffer = 0x100;

InputSource::InputSource(const Inputs &From, unsigned WaveSize)
    : From(From), WaveSize(WaveSize), Salt(mix(0, From.Seed)),
      IsUniform(From.Seed % 8 == 5 || From.Seed % 32 == 19),
      ThemedInFour(From.Seed % 4 == 3 ? 4 : 2) {
  // In some runs, all values are of one kind.
  for (auto [Lane, Theme] : enumerate(Themes))
    Theme = isSmall() ? uint8_t(Small)
                      : noise(From.Seed % 16 == 7 ? ~0ULL : ~Lane) % NumKinds;
  fillPools();
}

void InputSource::fillPools() {
  static_assert(std::size(Edges) == PoolSize);
  for (unsigned I = 0; I < PoolSize; ++I) {
    uint64_t Random = noise(I);
    double Sign = Random >> 63 ? -1 : 1;
    double Whole = Sign * double(Random % 24) / (I % 4 ? 1 : 2);
    int Exponent = I % 4 ? int(Random % 10) - 4 : int(Random % 128) - 64;
    uint32_t Liked =
        From.Favourites.empty()
            ? -1 - I
            : From.Favourites[(Random >> 16) % From.Favourites.size()];
    // Code often compares a float's exponent with a constant.
    if (I % 4 == 1 && isInt<12>(int32_t(Liked)))
      Exponent =
          int32_t(Liked) * (Random >> 62 & 1 ? 1 : -1) + int(Random % 3) - 1;
    double Power = std::ldexp(Sign, Exponent);
    Pools[Noise][I] = Pools[Shifted][I] = 0;
    Pools[Halves][I] =
        (I & 1 ? 0x3000 : 0x4000) | (I & 2 ? 0x30000000 : 0x40000000);
    Pools[Small][I] = I < 24 ? I % 8 : Random % 67;
    Pools[Edge][I] = Edges[I];
    constexpr uint32_t Nudges[] = {0, 0, 0, 0, 0, 1, -1U, 1U << 31};
    Pools[Favourite][I] = Liked + Nudges[I % std::size(Nudges)];
    Pools[Float][I] = bit_cast<uint32_t>(float(Power));
    Pools[WholeFloat][I] = bit_cast<uint32_t>(float(Whole));
    Pools[Double][I] = Hi_32(bit_cast<uint64_t>(Power));
    Pools[WholeDouble][I] = Hi_32(bit_cast<uint64_t>(Whole));
  }
}

/// Each choice here is random, so a branch would often be mispredicted.
MIRFIX_INLINE static inline uint32_t choose(bool Condition, uint32_t IfSo,
                                            uint32_t Otherwise) {
  return Otherwise ^ ((IfSo ^ Otherwise) & -uint32_t(Condition));
}

MIRFIX_INLINE inline uint32_t
InputSource::drawWith(uint64_t Random, unsigned Theme, bool IsHigh) const {
  static constexpr uint32_t NoisyBits[NumKinds] = {
      ~0U, 0, 0, 0, 0x7fffff, 0, 0xfffff, 0, 0x8fff8fff, ~0U};
  unsigned Which =
      choose(Random % 4 < ThemedInFour, Theme, (Random >> 2) % NumKinds);
  Which = choose((Which == Double) & !IsHigh, Noise, Which);
  uint32_t Value = Pools[Which][(Random >> 8) % PoolSize] ^
                   (Hi_32(Random) & NoisyBits[Which]);
  // Long runs of equal bits make denormals, exact results and long carries.
  unsigned Shift = (Random >> 16) % 32;
  Value = choose(Which == Shifted,
                 choose(Random >> 21 & 1, Value >> Shift, Value << Shift) ^
                     choose((Random >> 22) % 4, 0, ~0U),
                 Value);
  // A count of 64 bits is small only if its high half is 0.
  bool IsHighZero = (From.Seed % 16 == 11) & ((Random >> 24) % 4 != 0);
  // The special values of 64 bits have a low half of 0.
  bool IsLowZero = (Which == WholeDouble) | ((Which == Edge) & !(Shift % 4));
  return choose(choose(IsHigh, IsHighZero, IsLowZero), 0, Value);
}

uint32_t InputSource::draw(uint64_t Key, unsigned Lane) const {
  if (IsUniform)
    Lane = 0;
  uint64_t Random = noise(Key * MaxLanes + Lane);
  unsigned Phase = (Lane + Salt) % 16;
  if (Phase > 2 || (Lane == 0 && From.Seed % 4 != 1))
    return drawWith(Random, Themes[Lane], Key & 1);

  // In a few lanes, all values of 32 or of 64 bits are equal or nearly so.
  constexpr uint32_t Nudges[] = {0, 0, 0, 0, 1, 1U << 20, 1U << 23, 1U << 31};
  bool IsHigh = Phase == 0 || (Key & 1);
  uint32_t Common =
      drawWith(noise(IsHigh * MaxLanes + Lane), Themes[Lane], IsHigh);
  return Common +
         (IsHigh ? Nudges[Random % std::size(Nudges)] : Random % 8 == 0);
}

/// Between 1/4 and 4, and mostly positive.
static double modest(uint64_t Random) {
  return (1 + Hi_32(Random) / 0x1p32) * (1 << Random % 4) / 4 *
         (Random / 4 % 8 ? 1 : -1);
}

uint32_t InputSource::adapt(uint32_t Drawn, ValuePart::Meaning Means,
                            unsigned Place, unsigned Lane) const {
  if (Means == ValuePart::HighWord && isSmall())
    return 0;
  if (!isOrdinary())
    return Drawn;
  uint64_t Random = noise(Place * MaxLanes + Lane);
  switch (Means) {
  case ValuePart::Float:
    return bit_cast<uint32_t>(float(modest(Random)));
  case ValuePart::HighOfDouble:
    return Hi_32(bit_cast<uint64_t>(modest(Random)));
  case ValuePart::Pointer:
    // Some are about to carry.
    return (noise(Place) % 2 ? 0x100000 : -0x40) + 0x100 * Lane;
  case ValuePart::HighOfPointer:
    return FirstBuffer + 2 * Place;
  case ValuePart::LdsPointer:
    return 0x1000 + Place * 0x700 % 0xc000 + 0x20 * Lane;
  default:
    return Drawn;
  }
}

uint32_t InputSource::drawShared(uint64_t Key, uint32_t HighOfAddress) const {
  uint64_t Random = noise(Key);
  bool IsHigh = Key & 1;
  if (!isOrdinary())
    return drawWith(Random, Themes[(Key >> 1) % MaxLanes], IsHigh);
  constexpr uint32_t Limits[] = {3, 5, 8, 40};
  static const uint64_t SizeKey = hashOf("size");
  uint32_t Limit = Limits[noise(SizeKey) % std::size(Limits)];
  if (Surroundings::mayBeConstant(Make_64(HighOfAddress, 0)))
    return 1 + Random % Limit;
  switch (noise(~uint64_t(HighOfAddress / 2)) % 8) {
  case 0:
    return Lo_32(Random);
  case 1:
    return Random % Limit;
  case 2:
    return IsHigh ? 0 : Random % Limit;
  case 3:
    return IsHigh ? Hi_32(bit_cast<uint64_t>(modest(Random))) : Lo_32(Random);
  default:
    return bit_cast<uint32_t>(float(modest(Random)));
  }
}

void InputSource::fill(uint64_t Key, LaneValues &Values) const {
  if (IsUniform || noise(Key | 1) % 8 == 0)
    return Values.fill(draw(Key, 0));
  for (unsigned Lane = 0; Lane < WaveSize; ++Lane)
    Values[Lane] = draw(Key, Lane);
  std::fill(Values.begin() + WaveSize, Values.end(), 0);
}

void InputSource::fillRegister(unsigned Word, LaneValues &Values) const {
  auto Given = From.Given.find(Word);
  if (Given == From.Given.end()) {
    auto [Drawn, IsNew] = DrawnRegisters.try_emplace(Word);
    if (IsNew)
      fill(word::End * 2 + Word - word::Vgpr0, Drawn->second);
    Values = Drawn->second;
    return;
  }
  for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
    Values[Lane] = Given->second[Lane % Given->second.size()];
}

void InputSource::fillWithNoise(unsigned Word, LaneValues &Values) const {
  uint64_t Random = noise(Word);
  for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
    Values[Lane] = Lo_32(Random) + Lane * (Hi_32(Random) | 1);
}

uint32_t InputSource::scalarRegister(unsigned Word) const {
  auto Given = From.Given.find(Word);
  uint32_t Value = Given == From.Given.end() ? draw(Word, 0) : Given->second[0];
  return Word == word::Scc ? Value & 1 : Value;
}

uint32_t InputSource::registerValue(unsigned Word, unsigned Lane) const {
  if (Word < word::Vgpr0)
    return scalarRegister(Word);
  LaneValues Values;
  fillRegister(Word, Values);
  return Values[Lane];
}

uint64_t InputSource::exec() const {
  uint64_t All = maskTrailingOnes<uint64_t>(WaveSize);
  uint64_t Random = noise(hashOf("exec")), Lanes = All;
  // One lane alone is the only way past some branches on EXEC and VCC.
  if (From.Seed % 16 == 14)
    Lanes = uint64_t(1) << Random % WaveSize;
  else if (From.Seed % 3 == 1)
    Lanes = (Random | uint64_t(1) << Random % WaveSize) & All;

  auto Half = [&](unsigned Word, uint32_t Otherwise) {
    return From.Given.count(Word) ? scalarRegister(Word) : Otherwise;
  };
  return Make_64(Half(word::ExecHi, Hi_32(Lanes)),
                 Half(word::ExecLo, Lo_32(Lanes))) &
         All;
}

} // namespace mirfix
