; OPT: --after=split-short-vectors

; CHECK-LABEL: @k.0(
; CHECK: fmul <2 x float>
; CHECK-LABEL: @k.0.widenable(
; CHECK: load <2 x float>
; CHECK-COUNT-2: fmul float
; CHECK: shl i64 {{.*}}, 32
define void @k(ptr addrspace(1) %data) "weft-kernel" {
  %pair = load <2 x float>, ptr addrspace(1) %data
  %square = fmul <2 x float> %pair, %pair
  %bits = bitcast <2 x float> %square to i64
  store i64 %bits, ptr addrspace(1) %data
  ret void
}

; CHECK-LABEL: @regroup.0.widenable(
; CHECK-NOT: bitcast
; CHECK: ret void
define void @regroup(ptr addrspace(1) %data) "weft-kernel" {
  %words = load <4 x i32>, ptr addrspace(1) %data
  %longs = bitcast <4 x i32> %words to <2 x i64>
  %square = mul <2 x i64> %longs, %longs
  store <2 x i64> %square, ptr addrspace(1) %data
  ret void
}
