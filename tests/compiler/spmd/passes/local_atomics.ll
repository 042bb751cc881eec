; OPT: --after=inline-bodies --lanes=1

@count = internal addrspace(3) global i32 undef

; CHECK-LABEL: define void @weft_kernel_k(
; CHECK-NOT: atomicrmw {{.*}} addrspace(3)
; CHECK: store i32 {{.*}}, ptr addrspace(3)
; CHECK: atomicrmw add ptr addrspace(1)
define void @k(ptr addrspace(1) %total) "weft-kernel" {
  %before = atomicrmw add ptr addrspace(3) @count, i32 1 monotonic
  atomicrmw add ptr addrspace(1) %total, i32 %before seq_cst
  ret void
}
