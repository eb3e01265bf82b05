// Marks each element by setting its upper half and its lowest bit.
kernel void tag(global ulong *data) {
  uint i = __builtin_amdgcn_workitem_id_x();
  data[i] = (data[i] * 3) | 0xffffffff00000001;
}
