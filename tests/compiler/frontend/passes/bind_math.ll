; OPT: --pass=bind-math --cpu=avx2

; CHECK-LABEL: @one_lane_is_padded(
; CHECK: [[ALL:%.*]] = call <2 x double> @Sleef_finz_atan2d2_u35avx2128(
; CHECK: extractelement <2 x double> [[ALL]], i64 0
define double @one_lane_is_padded(double %y, double %x) {
  %result = call double @__weft_math_atan2_f64(double %y, double %x)
  ret double %result
}

; CHECK-LABEL: @a_wide_call_is_split(
; CHECK-COUNT-2: call <8 x float> @Sleef_finz_erff8_u10avx2(
; CHECK-NOT: call
; CHECK: ret <16 x float>
define <16 x float> @a_wide_call_is_split(<16 x float> %x) {
  %result = call <16 x float> @__weft_math_erf_f32.v16(<16 x float> %x)
  ret <16 x float> %result
}

; CHECK-LABEL: @only_huge_angles_take_a_call(
; CHECK: @llvm.fmuladd.v8f32
; CHECK: br i1 {{.*}} !prof
; CHECK: call <8 x float> @Sleef_finz_sinf8_u35avx2(
; CHECK: phi <8 x float>
define <8 x float> @only_huge_angles_take_a_call(<8 x float> %x) {
  %result = call <8 x float> @__weft_math_sin_f32.v8(<8 x float> %x)
  ret <8 x float> %result
}

; CHECK-LABEL: @too_many_share_one_copy(
; CHECK-COUNT-128: call <8 x float> @weft.exp.8x32(
; CHECK: define internal <8 x float> @weft.exp.8x32(
; CHECK: @llvm.fmuladd.v8f32
define <1024 x float> @too_many_share_one_copy(<1024 x float> %x) {
  %result = call <1024 x float> @__weft_math_exp_f32.v1024(<1024 x float> %x)
  ret <1024 x float> %result
}

declare double @__weft_math_atan2_f64(double, double)
declare <16 x float> @__weft_math_erf_f32.v16(<16 x float>)
declare <8 x float> @__weft_math_sin_f32.v8(<8 x float>)
declare <1024 x float> @__weft_math_exp_f32.v1024(<1024 x float>)
