// The table of patterns. `!e` is short for `, implicit $exec`, `!m` for the
// same with $mode before it, and `!c` for a write of SCC.

#include "test/unit/property/Patterns.h"

namespace mirfix::property {

// clang-format off
static const Pattern Table[] = {
    // Constants and copies.
    {12, "{S} = S_MOV_B32 {l}"},
    {12, "{V} = V_MOV_B32_e32 {lllsv}!e"},
    {2, "{V} = V_MOV_B32_e64 {isv}!e"},
    {3, "{D} = S_MOV_B64 {iid}"},
    {2, "{D} = S_MOV_B64_IMM_PSEUDO {q}"},
    {3, "{W} = V_MOV_B64_PSEUDO {qqwd}!e"},
    {3, "{M} = S_MOV_B# <0|-1|{i}|$exec#>"},
    {6, "{S} = COPY {s}"},
    {12, "{V} = COPY {vs}<||!e>"},
    {2, "{D} = COPY {d}"},
    {4, "{W} = COPY {wd}<|!e>"},
    {3, "{M} = COPY <{m}|{u}|$exec#>"},
    {2, "{U} = COPY {m}"},
    {2, "{A} = V_ACCVGPR_WRITE_B32_e64 {vi}!e", Agprs},
    {2, "{V} = V_ACCVGPR_READ_B32_e64 {a}!e", Agprs},
    {2, "<{V} = COPY {a}|{A} = COPY {va}>", Agprs},
    {2, "<{S} = S_MOV_B32 {l}!c|{V} = V_MOV_B32_e32 {l}!e!e>\n"
        "S_CMP_LG_U32 {s}, 0!c"},
    {1, "{V} = V_MOV_B32_e32 {i}!e, implicit $m0"},

    // Tuples.
    {4, "{D} = REG_SEQUENCE {s}, %subreg.sub0, {s1}, %subreg.sub1", SSA},
    {5, "{W} = REG_SEQUENCE {vvs}, %subreg.sub1, {v}, %subreg.sub0", SSA},
    {2, "<{W} = INSERT_SUBREG {w}, {v}|{D} = INSERT_SUBREG {d}, {s}>, "
        "%subreg.sub<0|1>", SSA},
    {1, "{S} = S_MOV_B32 {l}, implicit {d}", Allocated},
    {1, "{V} = V_MOV_B32_e32 {lv}!e, implicit {w}", Allocated},
    {2, "$sgpr24 = S_MOV_B32 {ls}, implicit-def $sgpr24_sgpr25\n"
        "$sgpr25 = S_MOV_B32 {ls1}<|, implicit-def $sgpr24_sgpr25>\n"
        "<{D} = COPY|{W} = COPY|S_NOP 0, implicit> $sgpr24_sgpr25", Allocated},
    {2, "$vgpr24_vgpr25 = COPY {wd}\n$vgpr2<4|5> = V_MOV_B32_e32 {lv}!e\n"
        "<{W} = COPY $vgpr24_vgpr25|{V} = COPY $vgpr2<4|5>>", Allocated},
    {3, "undef %t?.sub0:vreg_64_align2 = <COPY {vs}|V_MOV_B32_e32 {l}!e>\n"
        "%t?.sub1 = <COPY {vs}|V_MOV_B32_e32 {l}!e>\n{W} = COPY %t?", NotSSA},
    {3, "%t?:sgpr_128 = REG_SEQUENCE {d}, %subreg.sub2_sub3, {s}, "
        "%subreg.sub0, {s}, %subreg.sub1\n"
        "<{SV} = COPY %t?.sub<0|1|2|3>|{DW} = COPY %t?.sub<0_sub1|2_sub3>>", SSA},
    {2, "$vcc_<lo|hi> = S_MOV_B32 {sl}, implicit {y}\n"
        "<{M} = COPY|S_NOP 0, implicit> {u}", Wave64},
    {2, "%t?:sreg_64 = REG_SEQUENCE {s}, %subreg.sub0, {s}, %subreg.sub1\n"
        "{W} = COPY %t?<||!e>", SSA},

    // The stack.
    {1, "LIFETIME_START %stack.0\n{S} = S_MOV_B32 %stack.0\nLIFETIME_END %stack.0"},

    // Scalar arithmetic.
    {1, "{S} = S_MOVK_I32 <1|-1|32767|-32768>"},
    {1, "S_BITCMP<0|1>_B32 {s}, {si}!c"},
    {1, "{S} = S_PACK_<LL|LH|HH>_B32_B16 {si}, {sl}", FromGfx9},
    {1, "{S} = S_<ABS_I32|BCNT1_I32_B32> {sl}!c"},
    {1, "{D} = S_CSELECT_B64 {di}, {di1}, implicit {c}"},
    {10, "{S} = S_<AND|OR|XOR|AND|OR|XOR|ANDN2|ORN2|XNOR|NAND|NOR>_B32 "
         "<{s}, {ssl1}|{l}, {si}>!c"},
    {4, "{D} = S_<AND|OR|XOR|ANDN2>_B64 <{d}, {ddi1}|{i}, {d}>!c"},
    {2, "<{S} = S_NOT_B32 {ssl}|{D} = S_NOT_B64 {ddi}>!c"},
    {6, "{S} = S_<ADD_I|ADD_U|SUB_I|SUB_U|MIN_I|MIN_U|MAX_I|MAX_U>32 "
        "{ssi}, {ssl1}!c"},
    {4, "{S} = S_<LSHL_B|LSHR_B|ASHR_I|BFE_U|BFE_I>32 {ssi}, {sl}!c"},
    {1, "{S} = S_BFE_<U|I>32 {s}, <524288|524296|1048592|2097152|65567>!c"},
    {2, "{D} = S_<LSHL_B|LSHR_B|ASHR_I>64 {ddi}, {si}!c"},
    {1, "{S} = S_<MUL_I|BFM_B>32 {ssi}, {sl}"},
    {1, "{S} = S_MUL_HI_<U|I>32 {ssi}, {sl}", FromGfx9},
    {2, "{D} = S_<ADD|SUB|MUL>_U64 {ddi}, {di}", FromGfx12},
    {1, "{S} = S_<BREV_B32|SEXT_I32_I8|SEXT_I32_I16|FF1_I32_B32> {s}"},
    {2, "{S} = S_<ADDC|SUBB>_U32 {si}, {sl}!c, implicit {c}"},
    {3, "S_CMP_<EQ|LG|LT|GE|GT>_<U|I>32 {ssi}, {sl1}!c"},
    {1, "S_CMP_<EQ|LG>_U64 {d}, {di}!c", FromGfx8},
    {4, "{S} = S_CSELECT_B32 {si}, {sl1}, implicit {c}"},
    {2, "{M} = S_CSELECT_B# <-1, 0|{m}, {m}|$exec#, 0>, implicit {c}"},

    // Vector arithmetic.
    {10, "{V} = V_<AND|OR|XOR>_B32_<e32 {vsl}, {v}|e64 {vsi}, {vi1}|"
         "e64 {v}, {s}>!e"},
    {1, "{V} = V_NOT_B32_e32 {vsl}!e"},
    {5, "{V} = V_<ADD|SUB|SUBREV>_U32_<e32 {vsl}, {v}|e64 {vsi}, {vi1}, 0|"
        "e64 {v}, {vs}, 1>!e", FromGfx9},
    {6, "{V} = V_<LSHLREV_B32|LSHRREV_B32|ASHRREV_I32|MIN_U32|MAX_I32>_"
        "<e32 {vsl}, {v}|e64 {vi}, {vs}>!e"},
    {2, "{V} = V_MUL_<U32_U24|I32_I24>_e32 {vsl}, {v}!e"},
    {2, "{V} = V_MUL_<LO|HI>_U32_e64 {vsi}, {vi}!e"},
    {2, "{V} = V_<BFE_U32|BFE_I32|BFI_B32>_e64 {vs}, {vi}, {vi}!e"},
    {1, "{V} = V_ALIGNBIT_B32_e64 {vs}, {vi}, {vi}!e", BeforeGfx11},
    {2, "{V} = V_<AND_OR_B32|OR3_B32|ADD3_U32|LSHL_ADD_U32|LSHL_OR_B32|"
        "PERM_B32>_e64 {vs}, {vi}, {vi}!e", FromGfx9},
    {2, "{V} = V_<LSHL_B|LSHR_B|ASHR_I>32_<e32 {vsl}, {v}|e64 {vi}, {vs}>!e", BeforeGfx8},
    {2, "{W} = V_<LSHL_B|LSHR_B|ASHR_I>64_e64 {wd}, {vi}!e", BeforeGfx8},
    {2, "{W} = V_LSHLREV_B64_pseudo_<e32 {vsl}, {w}|e64 {vi}, {wd}>!e", FromGfx12},
    {2, "{W} = V_LSHLREV_B64_e64 {vi}, {wd}!e", FromGfx8 | BeforeGfx12},
    {2, "{V} = V_<BFI_B|ADD3_U>32_e64 {s}, {s}, {vi}!e", FromGfx10},
    {2, "{W} = V_<LSHRREV_B|ASHRREV_I>64_e64 {vi}, {wd}!e", FromGfx8},
    {2, "{V}, {M} = V_<ADD|SUB>_CO_U32_e64 {vsi}, {vi}, 0!e"},
    {2, "{V}, {M} = V_<ADDC|SUBB>_U32_e64 {vi}, {vi}, {m}, 0!e"},
    {1, "{V} = V_ADD_CO_U32_e32 {vsl}, {v}, implicit-def {Y}!e", BeforeGfx10},
    {1, "{V} = V_ADDC_U32_e32 {vi}, {v}, implicit-def {Y}, implicit {y}!e"},
    {1, "{W}, {M} = V_MAD_U64_U32_e64 {v}, {vi}, {wi}, 0!e", Virtual | FromGfx8},
    {3, "{V} = V_<ADD|SUB|SUBREV>_CO_U32_e32 {vsl}, {v}, implicit-def {Y}!e", BeforeGfx9},
    {2, "{V} = V_ADD_U32_e32 {v}, {v}!e\n{V} = V_ADD_U32_e32 {2}, {1}!e", FromGfx9},
    {1, "{V} = V_SUB_U32_e32 {v}, {v}!e\n"
        "{V} = V_<SUB|SUBREV>_U32_e32 {2}, {1}!e", FromGfx9},
    {1, "{V} = V_<ADD_U16|MUL_LO_U16|LSHLREV_B16>_e32 {vs}, {v}!e", FromGfx8 | BeforeGfx10},
    {1, "{V} = V_PK_ADD_U16 <8|0|4|12>, {vs}, 8, {v}, 0, 0, 0, 0, 0!e", FromGfx9},
    {1, "{V} = V_<OR_B32|ADD_U32>_sdwa 0, {v}, 0, {vs}, 0, 6, 0, <0|4|6>, <5|6>!e", FromGfx9 | BeforeGfx11},
    {1, "{V} = V_OR_B32_sdwa 0, {v}, 0, {v}, 0, 6, 0, <0|4|6>, <5|6>!e", FromGfx8 | BeforeGfx9},
    {1, "{V} = V_<MAD_U32_U24|MAD_I32_I24>_e64 {vs}, {vi}, {vi}, <0|0|1>!e", FromGfx8},
    {1, "{V} = V_<BFREV_B32|FFBH_U32|CVT_F32_UBYTE0>_e32 {vsl}!e"},
    {1, "{V} = V_MBCNT_LO_U32_B32_e64 <-1|{s}>, {vi}!e"},
    {1, "{V} = V_CNDMASK_B32_e64 <0|1>, {v}, <0|2>, {v1}, {m}!e"},

    // Floats.
    {2, "%t?:vgpr_32 = V_<ADD|MUL>_F32_e64 0, {v}, <0|1>, {vs}, 0, 0!m\n"
        "{V} = V_MAX_F32_e64 <0, %t?, 0|0, %t?, 0|1, %t?, 1>, %t?, 1, 0!m", Virtual},
    {1, "{M} = nofpexcept V_CMP_<LT|EQ|NEQ|U>_F32_e64 0, {vs}, 0, {v1}, 0!m"},
    {3, "{V} = nofpexcept V_<ADD|MUL|SUB|MAX>_F32_<e32 {vsl}, {v}|"
        "e64 0, {vs}, 0, {v}, 0, 0|e64 1, {v}, 2, {vs}, 0, 0|"
        "e64 0, {v}, 0, {vs}, 1, 0>!m"},
    {2, "{V} = nofpexcept V_FMA_F32_e64 <0|0|1>, {vs}, 0, {v}, 0, {v}, 0, 0!m"},
    {3, "{T} = nofpexcept V_FMAC_F32_<e32 {vs}, {v}, {t}|"
        "e64 0, {vs}, 0, {v}, 0, {t}, 0, 0>!m", FromGfx10},
    {1, "{W} = nofpexcept V_<ADD|MUL>_F64_e64 0, {wd}, 0, {w}, 0, 0!m", BeforeGfx12},
    {1, "{W} = nofpexcept V_<ADD|MUL>_F64_pseudo_<e32 {wd}, {w}|"
        "e64 0, {wd}, 0, {w}, 0, 0>!m", FromGfx12},
    {3, "{T} = nofpexcept V_MAC_F32_<e32 {vs}, {v}, {t}|"
        "e64 0, {vs}, 0, {v}, 0, {t}, 0, 0>!m", BeforeGfx9},
    {3, "{S} = nofpexcept S_<ADD|SUB|MUL|MAX>_F32 {si}, {sl}, implicit $mode", FromGfx12},
    {1, "nofpexcept S_CMP_<LT|GT|EQ|NGE>_F32 {si}, {sl}!c, implicit $mode", FromGfx12},
    {1, "{V} = nofpexcept V_ADD_F16_e32 {vs}, {v}!m", FromGfx8 | BeforeGfx11},
    {2, "{V} = nofpexcept V_<ADD|MUL>_F16_fake16_e64 0, {vs}, 0, {v}, 0, 0!m", Fake16},
    {1, "S_SETREG_IMM32_B32 <0|3>, 2049, implicit-def $mode, implicit $mode"},

    // Halves of registers.
    {4, "%h?:vgpr_32 = COPY {v}\n%g?:vgpr_16 = <COPY %h?.<lo|hi>16|"
        "V_MOV_B16_t16_e64 0, {i}, 0!e>\n"
        "%r?:vgpr_16 = V_ADD_NC_U16_t16_e64 0, <%g?|{i}>, 0, <%g?|%h?.lo16>, 0, 0!e\n"
        "{V} = REG_SEQUENCE <%r?|%g?>, %subreg.lo16, <%r?|%h?.hi16>, %subreg.hi16", True16 | SSA},
    {4, "%h?:vgpr_32 = <COPY {v}|V_MOV_B32_e32 {l}!e>\n"
        "%h?.<lo|hi>16 = <COPY %h?.<lo|hi>16|V_MOV_B16_t16_e64 0, {i}, 0!e>\n"
        "{V} = COPY %h?", True16 | NotSSA},
    {4, "$vgpr24 = <COPY {v}|V_MOV_B32_e32 {l}!e>\n"
        "$vgpr24_<lo|hi>16 = V_MOV_B16_t16_e64 0, <{i}|$vgpr24_<lo|hi>16>, 0!e\n"
        "<{V} = COPY $vgpr24|S_NOP 0, implicit $vgpr24_<lo|hi>16>", True16 | Allocated},

    // Lane masks and lanes.
    {6, "{M} = V_CMP_<EQ|NE|LT|GE>_<U|I>32_e64 {vsi}, {vi1}!e"},
    {2, "V_CMP_<EQ|NE|GT>_U32_e32 {vsl}, {v}, implicit-def {Y}!e"},
    {1, "{M} = V_CMP_<EQ|LT>_U64_e64 {wd}, {wi}!e"},
    {6, "{M} = S_<AND|AND|OR|XOR|ANDN2>_B# <{m}, {mmui1}|$exec#, {m}|"
        "{m}, $exec#>!c"},
    {5, "{V} = V_CNDMASK_B32_e64 0, {vi}, 0, {vi1}, {m}!e"},
    {2, "{V} = V_CNDMASK_B32_e32 {vi}, {v}, implicit {y}!e"},
    {1, "{T} = V_CNDMASK_B32_e64 0, 0, 0, 1, {m}!e, implicit {t}\n"
        "{M} = V_CMP_<NE|EQ>_U32_e64 <0|1>, {2}!e"},
    {3, "{S} = V_READFIRSTLANE_B32 {v}!e", ClassWithoutM0},
    {4, "{S} = V_READLANE_B32 {v}, <0|1|31>", ClassWithoutM0 | WholeWave},
    {2, "{T} = V_WRITELANE_B32 {si}, <0|1|31>, {t}", WholeWave},
    {3, "{T} = V_MOV_B32_dpp {t}, {v}, <177|273>, 15, 15, <0|1>!e", WholeWave | FromGfx8},
    {2, "{V} = DS_BPERMUTE_B32 {v}, {v}, 0!e", WholeWave | FromGfx8},
    {2, "{V} = <STRICT_WWM|WQM> {v}!e", SSA | WholeWave},
    {2, "{V} = WWM_COPY {v}", WholeWave},

    // What the outside sees.
    {12, "S_NOP 0, implicit {ssvvvdwm}"},
    {1, "S_NOP 0, implicit {cu}"},
    {3, "GLOBAL_STORE_DWORD {w}, {v}, 0, 0!e :: (store (s32), addrspace 1)", FromGfx9},
    {3, "{V} = GLOBAL_LOAD_DWORD {w}, 0, 0!e<| :: (load (s32), addrspace 1)|"
        " :: (load (s32), addrspace 1)| :: (volatile load (s32), addrspace 1)|"
        " :: (dereferenceable invariant load (s32), addrspace 4)>", FromGfx9},
    {3, "FLAT_STORE_DWORD {w}, {v}, 0, 0!e, implicit $flat_scr :: (store (s32), addrspace 1)",
     FromGfx8 | BeforeGfx9},
    {3, "{V} = FLAT_LOAD_DWORD {w}, 0, 0!e, implicit $flat_scr :: (<|volatile >load (s32), addrspace 1)",
     FromGfx8 | BeforeGfx9},
    {4, "<SI_INIT_M0 -1, implicit-def $m0|$m0 = S_MOV_B32 -1>\n"
        "<DS_WRITE_B32 {v}, {v}, 0, 0, implicit $m0!e :: (store (s32), addrspace 3)|"
        "{V} = DS_READ_B32 {v}, 0, 0, implicit $m0!e :: (load (s32), addrspace 3)>", BeforeGfx9},
    {1, "S_BARRIER", BeforeGfx12},
    {1, "DS_WRITE_B32 {v}, {v}, 0, 0, implicit $m0!e :: (store (s32), addrspace 3)"},
    {1, "{V} = DS_READ_B32_gfx9 {v}, 0, 0!e :: (load (s32), addrspace 3)", FromGfx9},
    {1, "{V} = GLOBAL_ATOMIC_ADD_RTN {w}, {v}, 0, 1!e", FromGfx9},
    {1, "INLINEASM &\"\", <0|1>, 10, def {SV}, 9, {sv}", Allocated},
    {1, "S_NOP 0 [\n<{V} = V_MOV_B32_e32 {lv}!e|{S} = S_MOV_B32 {ls}>\n]"},
    {2, "DBG_VALUE {svw}, 0, 0"},
    {4, "<SI_INIT_M0 <9|9|-1|{s}>, implicit-def $m0|$m0 = COPY {s}|"
        "$m0 = S_MOV_B32 <9|-1>>\nS_SENDMSG 1!e, implicit $m0"},
    {1, "<$m0 = S_ADD_I32 $m0, 1!c|{S} = COPY $m0|S_NOP 0, implicit $m0>"},
    {1, "INLINEASM &\"\", 1, 12, implicit-def $m0"},

    {4, "{SVW} = IMPLICIT_DEF", Undefined},
    {2, "{V} = V_<AND|OR>_B32_e32 {l}, undef $vgpr30!e", Undefined},
    {2, "{S} = COPY undef %never:sreg_32", Undefined | Virtual},
};
// clang-format on

ArrayRef<Pattern> patterns() { return Table; }

} // namespace mirfix::property
