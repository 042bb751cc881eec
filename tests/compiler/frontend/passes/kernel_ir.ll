; OPT: --pass=make-kernel-ir

@format = addrspace(4) constant [9 x i8] c"%v2hd %s\00"
@text = addrspace(4) constant [2 x i8] c"a\00"

; CHECK: define internal void @plain_inline() {
define available_externally void @plain_inline() noinline optnone {
  ret void
}

; Each argument is packed after its kind, element size and element count.
; CHECK: define void @k(<2 x i16> %0) [[KERNEL:#[0-9]+]]
; CHECK: [[PACKED:%.*]] = alloca [18 x i8]
; CHECK: store i8 0
; CHECK: store i8 2
; CHECK: store i8 2
; CHECK-COUNT-2: store i16
; CHECK: store i8 2
; CHECK: store i8 8
; CHECK: store i8 1
; CHECK: store ptr addrspace(4) @text, {{.*}} align 1
; CHECK: call i32 @__weft_print(ptr addrspacecast ({{.*}} @format to ptr), ptr [[PACKED]], i32 18)
define ptx_kernel void @k(<2 x i16> %pair) noinline {
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, <2 x i16> %pair, ptr addrspace(4) @text)
  ret void
}

; CHECK-NOT: @printf
; CHECK: attributes [[KERNEL]] = { "weft-kernel" }
declare i32 @printf(ptr addrspace(4), ...)
