; OPT: --after=inline-calls

; A recursive function stays a call, and a barrier ends the promise of restrict.
; CHECK-NOT: @exchange
; CHECK-LABEL: define void @k(ptr addrspace(1) %p)
; CHECK: call void @__weft_barrier()
; CHECK-NOT: noalias
; CHECK: load i32
; CHECK: call i32 @depth
define i32 @exchange(ptr addrspace(1) noalias %p) {
  store i32 1, ptr addrspace(1) %p
  call void @__weft_barrier()
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define void @k(ptr addrspace(1) noalias %p) "weft-kernel" {
  %v = call i32 @exchange(ptr addrspace(1) %p)
  %d = call i32 @depth(i32 %v)
  store i32 %d, ptr addrspace(1) %p
  ret void
}

define i32 @depth(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %stop, label %again
again:
  %half = lshr i32 %n, 1
  %below = call i32 @depth(i32 %half)
  %more = add i32 %below, 1
  ret i32 %more
stop:
  ret i32 0
}

declare void @__weft_barrier() convergent nounwind
