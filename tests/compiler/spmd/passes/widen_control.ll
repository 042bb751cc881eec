; OPT: --after=widen-regions --lanes=4

; The masked body masks what follows a guard. The full one gives up unless the lanes agree.
; CHECK-LABEL: @guard.0.masked(
; CHECK: @llvm.masked.store.v4i64
; CHECK-LABEL: @guard.0.full(
; CHECK: ret i1 false
; CHECK-NOT: masked
; CHECK: store <4 x i64>
define void @guard(ptr addrspace(1) %out, i64 %n) "weft-kernel" {
  %id = call i64 @__weft_global_id(i32 0)
  %inside = icmp ult i64 %id, %n
  br i1 %inside, label %work, label %done
work:
  %cell = getelementptr inbounds i64, ptr addrspace(1) %out, i64 %id
  store i64 %id, ptr addrspace(1) %cell
  br label %done
done:
  ret void
}

; The counter stays uniform in a divergent loop, and each lane keeps the value that it left with.
; CHECK-LABEL: @loop.0.full(
; CHECK-DAG: phi <4 x i1>
; CHECK-DAG: phi i32
; CHECK: select <4 x i1> {{.*}}, <4 x i32>
; CHECK: icmp ne i4
; CHECK: store <4 x i32>
define void @loop(ptr addrspace(1) %data) "weft-kernel" {
entry:
  %id = call i64 @__weft_global_id(i32 0)
  %cell = getelementptr inbounds i32, ptr addrspace(1) %data, i64 %id
  %first = load i32, ptr addrspace(1) %cell
  br label %halve
halve:
  %count = phi i32 [ 0, %entry ], [ %next, %halve ]
  %value = phi i32 [ %first, %entry ], [ %half, %halve ]
  %next = add i32 %count, 1
  %half = lshr i32 %value, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %halve, label %done
done:
  store i32 %next, ptr addrspace(1) %cell
  ret void
}

declare i64 @__weft_global_id(i32) memory(none) nounwind willreturn speculatable
