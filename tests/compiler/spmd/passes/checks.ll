; OPT: --checks --after=widen-regions --lanes=8

@tile = internal addrspace(3) global [64 x i32] undef

; A vector tests one range for all its lanes, and then loads and stores whole.
; CHECK-LABEL: @neighbours.0.full(
; CHECK-NOT: icmp {{.*}}<8 x i64>
; CHECK: icmp ule i64 32
; CHECK: load <8 x i32>
; CHECK: store <8 x i32>
define void @neighbours(ptr addrspace(1) %in, ptr addrspace(1) %out) "weft-kernel" {
  %id = call i64 @__weft_global_id(i32 0)
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %id
  %value = load i32, ptr addrspace(1) %from
  store i32 %value, ptr addrspace(1) %to
  ret void
}

; The checks of a private array fold as its loop is unrolled, and leave it in registers.
; CHECK-LABEL: @unrolled.0(
; CHECK-NOT: @weft.note
; CHECK-NOT: %frame,{{.*}} %lane{{$}}
; CHECK: store i32 3
define void @unrolled(ptr addrspace(1) %out) "weft-kernel" {
entry:
  %array = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i32, ptr %array, i32 %i
  store i32 %i, ptr %cell
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  %last = getelementptr inbounds i32, ptr %array, i32 3
  %value = load i32, ptr %last
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; LLVM would delete this store.
; CHECK-LABEL: @constant_index.0(
; CHECK: @weft.note(i1 true, i64 16,
define void @constant_index() "weft-kernel" {
  %array = alloca [4 x i32]
  %past = getelementptr inbounds i32, ptr %array, i32 4
  store i32 1, ptr %past
  ret void
}

; This store would overrun the array even from its start, so it is dropped.
; CHECK-LABEL: @too_wide.0(
; CHECK: @weft.note(i1 true, i64 0,
; CHECK: store i32 5
define void @too_wide(ptr addrspace(1) %out) "weft-kernel" {
  %array = alloca [2 x i32]
  store i32 5, ptr %array
  store <4 x i32> splat (i32 7), ptr %array
  %value = load i32, ptr %array
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; Nobody can miss this barrier, so no work-item has to say that it has come. After it the tile is
; only read, through a slot of its own that can stay open.
; CHECK-LABEL: @tiled.0(
; CHECK: @weft.guard.3.32({{.*}}, i32 [[#SLOT:]], i32 4, i1 true)
; CHECK-NOT: @weft.note
; CHECK-LABEL: @tiled.1(
; CHECK: @weft.guard.3.32({{.*}}, i32 [[#SLOT+1]], i32 4, i1 false)
define void @tiled(ptr addrspace(1) %out) "weft-kernel" {
  %id = call i64 @__weft_local_id(i32 0)
  %own = getelementptr inbounds i32, ptr addrspace(3) @tile, i64 %id
  store i32 1, ptr addrspace(3) %own
  call void @__weft_barrier()
  %value = load i32, ptr addrspace(3) @tile
  store i32 %value, ptr addrspace(1) %out
  ret void
}

declare i64 @__weft_global_id(i32) memory(none)
declare i64 @__weft_local_id(i32) memory(none)
declare void @__weft_barrier() convergent
