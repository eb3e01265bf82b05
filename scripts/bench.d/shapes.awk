# Writes MIR of one shape, at any size: awk -v shape=NAME -v n=SIZE -f shapes.awk

function begin(name) {
  printf "---\nname: %s\ntracksRegLiveness: true\nbody: |\n", name
  print "  bb.0:\n    liveins: $vgpr0, $sgpr0"
}

# Each step is four instructions, of which cleanup removes three.
function chains(functions, steps, per_block,    f, s, r) {
  for (f = 0; f < functions; f++) {
    begin("f" f)
    print "    %0:vgpr_32 = COPY $vgpr0"
    for (s = 0; s < steps; s++) {
      r = 4 * s
      if (s > 0 && s % per_block == 0)
        printf "  bb.%d:\n", s / per_block
      printf "    %%%d:sreg_32 = S_MOV_B32 %d\n", r + 1, s % 60 + 1
      printf "    %%%d:vgpr_32 = V_XOR_B32_e64 %%%d, %%%d, implicit $exec\n", r + 2, r + 1, r
      printf "    %%%d:vgpr_32 = COPY %%%d\n", r + 3, r + 2
      printf "    %%%d:vgpr_32 = V_OR_B32_e32 0, %%%d, implicit $exec\n", r + 4, r + 3
    }
    printf "    S_ENDPGM 0, implicit %%%d\n...\n", 4 * steps
  }
}

# In one loop, each PHI takes the next one. All hold the same value.
function phis(class, value,    i) {
  begin("phis")
  printf "    %%0:%s = %s\n    %%1:sreg_32 = COPY $sgpr0\n  bb.1:\n", class, value
  print "    %2:sreg_32 = PHI %1, %bb.0, %3, %bb.1"
  for (i = 0; i < n; i++)
    printf "    %%%d:%s = PHI %%0, %%bb.0, %%%d, %%bb.1\n", i + 4, class, (i + 1 < n ? i + 5 : 0)
  print "    %3:sreg_32 = S_LSHR_B32 %2, 1, implicit-def $scc"
  print "    S_CBRANCH_SCC1 %bb.1, implicit $scc\n  bb.2:\n    S_ENDPGM 0, implicit %4\n..."
}

# Each loop holds the next, and has a counter of its own.
function nest(    i) {
  begin("nest")
  print "    %0:sreg_32 = COPY $sgpr0\n    %1:sreg_32 = S_MOV_B32 1"
  for (i = 1; i <= n; i++)
    printf "  bb.%d:\n    %%%d:sreg_32 = PHI %%0, %%bb.%d, %%%d, %%bb.%d\n",
      i, 2 * i, i - 1, 2 * i + 1, 2 * n + 1 - i
  for (i = n; i >= 1; i--) {
    printf "  bb.%d:\n    %%%d:sreg_32 = S_LSHR_B32 %%%d, %%1, implicit-def $scc\n", 2 * n + 1 - i, 2 * i + 1, 2 * i
    printf "    S_CBRANCH_SCC1 %%bb.%d, implicit $scc\n", i
  }
  printf "  bb.%d:\n    S_ENDPGM 0, implicit %%3\n...\n", 2 * n + 1
}

# The same out of SSA form.
function counters(    i) {
  begin("counters")
  print "    %0:sreg_32 = COPY $sgpr0\n    %1:sreg_32 = S_MOV_B32 1\n    %2:sreg_32 = COPY %0"
  for (i = 1; i <= n; i++)
    printf "  bb.%d:\n    %%%d:sreg_32 = COPY %%0\n", i, i + 2
  for (i = n; i >= 1; i--) {
    printf "  bb.%d:\n    %%%d:sreg_32 = S_LSHR_B32 %%%d, %%1, implicit-def $scc\n", 2 * n + 1 - i, i + 1, i + 1
    printf "    S_CBRANCH_SCC1 %%bb.%d, implicit $scc\n", i
  }
  printf "  bb.%d:\n    S_ENDPGM 0, implicit %%2\n...\n", 2 * n + 1
}

# Many registers are live across many blocks, and are killed after them.
function killed(    i) {
  begin("killed")
  print "    %0:vgpr_32 = COPY $vgpr0"
  for (i = 1; i <= n; i++)
    printf "    %%%d:vgpr_32 = V_ADD_U32_e32 %d, %%0, implicit $exec\n", i, i
  for (i = 1; i <= n; i++)
    printf "  bb.%d:\n    S_NOP 0\n", i
  for (i = 1; i <= n; i++)
    printf "    %%%d:vgpr_32 = COPY killed %%%d\n    S_NOP 0, implicit killed %%%d\n", n + i, i, n + i
  print "    S_ENDPGM 0\n..."
}

# One line reads many copies.
function line(    i) {
  begin("line")
  print "    %0:vgpr_32 = COPY $vgpr0"
  for (i = 1; i <= n; i++)
    printf "    %%%d:vgpr_32 = COPY %%0\n", 2 * i
  printf "    S_ENDPGM 0"
  for (i = 1; i <= n; i++)
    printf ", implicit %%%d", 2 * i
  print "\n..."
}

BEGIN {
  if (shape == "functions") chains(n / 25, 25, 5)
  else if (shape == "block") chains(1, n, n)
  else if (shape == "blocks") chains(1, n, 5)
  else if (shape == "phis") phis("vgpr_32", "COPY $vgpr0")
  else if (shape == "constant-phis") phis("sreg_32", "S_MOV_B32 7")
  else if (shape == "nest") nest()
  else if (shape == "counters") counters()
  else if (shape == "killed") killed()
  else if (shape == "line") line()
  else exit 2
}
