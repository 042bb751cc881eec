// Written by fit_polynomials.py, which defines each polynomial. Lowest powers come first.

#pragma once

#if REAL_BITS == 32
#define EXP_TERMS \
  0x1p-1f, 0x1.555556p-3f, 0x1.5554fp-5f, 0x1.110fe2p-7f, 0x1.6d438cp-10f, 0x1.a28f22p-13f
#define LOG_TERMS 0x1.55557cp-4f, 0x1.995d44p-7f, 0x1.320564p-9f
#define LOG_TAIL_TERMS 0x1.999a04p-7f, 0x1.24511cp-9f, 0x1.dfdce8p-12f
#define SIN_TERMS -0x1.555556p-3f, 0x1.111164p-7f, -0x1.a04802p-13f, 0x1.77b00ep-19f
#define COS_TERMS -0x1p-1f, 0x1.55554ap-5f, -0x1.6c0c1cp-10f, 0x1.99e1d6p-16f
#define ASIN_TERMS 0x1.5555cap-3f, 0x1.3301acp-4f, 0x1.74808cp-5f, 0x1.8c2538p-6f, 0x1.59652cp-5f
#define ATAN_TERMS                                                                                 \
  -0x1.55553cp-2f, 0x1.99917ep-3f, -0x1.241cdp-3f, 0x1.c069bp-4f, -0x1.57adeep-4f, 0x1.d90e88p-5f, \
      -0x1.fb7a72p-6f, 0x1.6229f6p-7f, -0x1.d01aa8p-10f
#define TANH_TERMS                                                                   \
  -0x1.55553cp-2f, 0x1.110becp-3f, -0x1.b96378p-5f, 0x1.6012a6p-6f, -0x1.047e58p-7f, \
      0x1.2e013ap-9f, -0x1.78bacp-12f
#define ERF_NEAR_TERMS                                                            \
  0x1.06eba8p-3f, -0x1.81274p-2f, 0x1.ce2d5p-4f, -0x1.b7fe8ep-6f, 0x1.542deep-8f, \
      -0x1.a5099ep-11f, 0x1.4c2f4cp-14f
#define ERF_FAR_TERMS                                                                 \
  -0x1.558eaep+1f, -0x1.e75318p+1f, -0x1.376414p+0f, -0x1.ea4452p-5f, 0x1.d26142p-7f, \
      -0x1.563d2ep-9f, 0x1.130428p-12f
#define ERFC_TERMS                                                                     \
  0x1.03148cp-2f, -0x1.15c08ap-3f, -0x1.85a236p-5f, 0x1.098412p-3f, -0x1.e8857ap-4f,   \
      0x1.17befp-4f, -0x1.8617ccp-6f, 0x1.4ee53ep-9f, 0x1.081c8p-9f, -0x1.8b03ecp-11f, \
      -0x1.0f6954p-12f
#define ERFINV_NEAR_TERMS                                                            \
  -0x1.d203bcp-4f, 0x1.db2a5cp-3f, 0x1.7a4bbap-7f, -0x1.30924p-9f, -0x1.28d40ap-13f, \
      0x1.cd5364p-15f, -0x1.2643e4p-21f, -0x1.bea17ap-21f, 0x1.193b98p-24f
#define ERFINV_FAR_TERMS                                                                \
  -0x1.481f88p-3f, -0x1.372114p-3f, 0x1.db686ep-1f, -0x1.7ff142p+0f, 0x1.42fdf6p+1f,    \
      -0x1.a1215p+2f, 0x1.4b6972p+3f, -0x1.a782f6p+5f, 0x1.27073ep+8f, -0x1.43a538p+9f, \
      0x1.daf9cp+8f
#define LN2 ((Pair){0x1.62e43p-1f, -0x1.05c61p-29f})
#define LN10 ((Pair){0x1.26bb1cp+1f, -0x1.12aabap-25f})
#define LOG2E ((Pair){0x1.715476p+0f, 0x1.4ae0cp-26f})
#define LOG10E ((Pair){0x1.bcb7b2p-2f, -0x1.5b235ep-27f})
#define LOG10_OF_2 ((Pair){0x1.344136p-2f, -0x1.ec10cp-27f})
#define HALF_PI ((Pair){0x1.921fb6p+0f, -0x1.777a5cp-25f})
#define TWELFTH ((Pair){0x1.555556p-4f, -0x1.555556p-29f})
#define HALF_PI_PARTS 0x1.921fb4p+0f, 0x1.4442dp-24f, 0x1.846988p-48f
#define TWO_OVER_PI_WORDS \
  0x0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab
#else
#define EXP_TERMS                                                                                  \
  0x1p-1, 0x1.5555555555559p-3, 0x1.5555555555557p-5, 0x1.111111110f642p-7, 0x1.6c16c16c15773p-10, \
      0x1.a01a01b00fcc5p-13, 0x1.a01a01ab1a225p-16, 0x1.71ddf7e787cabp-19, 0x1.27e4d12ff642bp-22,  \
      0x1.af5f7e056c165p-26, 0x1.1f840ab1f87fcp-29
#define LOG_TERMS                                                                         \
  0x1.5555555555595p-4, 0x1.999999997f1bp-7, 0x1.249249428d962p-9, 0x1.c71c51900ef42p-12, \
      0x1.7466572ea15f4p-14, 0x1.399f4f767d634p-16, 0x1.2f1db2c574a16p-18
#define LOG_TAIL_TERMS                                                                     \
  0x1.9999999999b4bp-7, 0x1.249249245509ep-9, 0x1.c71c7230f727p-12, 0x1.745ce8c036953p-14, \
      0x1.3b1f1da23c5cdp-16, 0x1.0f7b991f64ec3p-18, 0x1.0e6945c71b394p-20
#define SIN_TERMS                                                                             \
  -0x1.5555555555555p-3, 0x1.111111111108cp-7, -0x1.a01a01a00729dp-13, 0x1.71de3a40a8198p-19, \
      -0x1.ae643e25f387dp-26, 0x1.61154ba7a6431p-33, -0x1.a5b814c51a1f5p-41
#define COS_TERMS                                                               \
  -0x1p-1, 0x1.555555555554ap-5, -0x1.6c16c16c14df3p-10, 0x1.a01a019c593ffp-16, \
      -0x1.27e4f7c9bae0bp-22, 0x1.1ee9bff82d07p-29, -0x1.8f97add31f3b2p-37
#define ASIN_TERMS                                                                            \
  0x1.555555555538fp-3, 0x1.333333336e26dp-4, 0x1.6db6db42dc67cp-5, 0x1.f1c72c11eeafep-6,     \
      0x1.6e89f85557e58p-6, 0x1.1c6ba0146a008p-6, 0x1.c70301f298704p-7, 0x1.8e9fc26940bb2p-7, \
      0x1.ad039c008b9f5p-8, 0x1.3f20bef217577p-6, -0x1.08868a923d7cdp-6, 0x1.04fbc67cdbda1p-5
#define ATAN_TERMS                                                                              \
  -0x1.5555555555522p-2, 0x1.9999999995164p-3, -0x1.2492492371733p-3, 0x1.c71c717cddaf8p-4,     \
      -0x1.745d117d84af6p-4, 0x1.3b13647ab07fcp-4, -0x1.110e4080760efp-4, 0x1.e1bae6ec3e99ep-5, \
      -0x1.ae5b36241ef7bp-5, 0x1.82d01d9146ac1p-5, -0x1.5988753a420fdp-5, 0x1.2bf74338df2d6p-5, \
      -0x1.e94e0fe7be15fp-6, 0x1.676c587f5ad2fp-6, -0x1.c60bc9d0a1defp-7, 0x1.d59962d2ad472p-8, \
      -0x1.780ee16770454p-9, 0x1.b0f185fa67115p-11, -0x1.3c99bdf631f79p-13, 0x1.b7c55a6d9bcd4p-17
#define ERF_NEAR_TERMS                                                                             \
  0x1.06eba8214db69p-3, -0x1.812746b0379fdp-2, 0x1.ce2f21a04362dp-4, -0x1.b82ce312abefep-6,        \
      0x1.565bcd1298e84p-8, -0x1.c02db49afb8cbp-11, 0x1.f9a335368c5f6p-14, -0x1.f4d3335ad34d6p-17, \
      0x1.b9ee92f3c52p-20, -0x1.5f9810fc0cc3fp-23, 0x1.fc77ba102e001p-27, -0x1.4675d488fef9fp-30,  \
      0x1.296e609a1cbd9p-34
#define ERF_FAR_TERMS                                                                              \
  -0x1.558eada6637f3p+1, -0x1.e75328fe78c47p+1, -0x1.37627e9b5ca0ep+0, -0x1.eb313688ab84bp-5,      \
      0x1.da576495a0c2cp-7, -0x1.7603e8a51f04dp-9, 0x1.6703cebaea688p-12, 0x1.3e09431defbeep-15,   \
      -0x1.48b75fe19ceep-15, 0x1.d1559b1d0cc36p-17, -0x1.8f9b953d17ffdp-19, 0x1.c466653686ffdp-23, \
      0x1.2865169e22e13p-23, -0x1.3d4769c5f39abp-24, 0x1.6ae5f6a00934dp-26,                        \
      -0x1.15d264becd58ep-28, 0x1.1c92b3dad2b98p-31, -0x1.62b015a3a3ed2p-35, 0x1.976b13df5b3c6p-40
#define ERFC_TERMS                                                                              \
  0x1.03148b5f9261dp-2, -0x1.15c084bb9e8efp-3, -0x1.85a15c58aa74dp-5, 0x1.098366a5b44c4p-3,     \
      -0x1.e88b803a46a79p-4, 0x1.17ca2877faa82p-4, -0x1.8574c40cb4254p-6, 0x1.4b884e2e8e3ccp-9, \
      0x1.ef1bddf15ba1ep-10, -0x1.98db4db40a7a7p-11, -0x1.b912be33b2cd1p-14,                    \
      0x1.0659e47f51a87p-13, 0x1.4c38c486a49fcp-18, -0x1.513125ef1a69fp-16,                     \
      -0x1.8a0df9ab6ecc2p-21, 0x1.d1369fd817289p-19, 0x1.82ebcc74b9addp-22,                     \
      -0x1.452a01b1844c2p-21, -0x1.34b69578961f3p-23, 0x1.81edf43182a2bp-24,                    \
      0x1.5f8b512ee455cp-25, -0x1.913aa29dce22ap-28, -0x1.b8c7a980857fcp-28,                    \
      -0x1.1dd3f81db8839p-30
#define GAMMA_TERMS                                                                                \
  -0x1.5815e8fa27048p-5, 0x1.5512320b43fcp-3, -0x1.59af103c34081p-5, -0x1.3b4af284845c1p-7,        \
      0x1.d919c527f5004p-8, -0x1.317112cdcf58bp-10, -0x1.c364fe6d0ffccp-13, 0x1.0c8a789e9be4ap-13, \
      -0x1.51ce8b82f6d3bp-16, -0x1.4fac8a3e2b3e4p-20, 0x1.302538191e97ep-20,                       \
      -0x1.b9b1b63e63df2p-23, 0x1.a3c07128b137cp-28, 0x1.5f1e08002c6fdp-28, -0x1.41420aa9c6e48p-30
#define LN2 ((Pair){0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56})
#define LN10 ((Pair){0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53})
#define LOG2E ((Pair){0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56})
#define LOG10E ((Pair){0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57})
#define LOG10_OF_2 ((Pair){0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59})
#define HALF_PI ((Pair){0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54})
#define TWELFTH ((Pair){0x1.5555555555555p-4, 0x1.5555555555555p-58})
#define EULER ((Pair){0x1.2788cfc6fb619p-1, -0x1.6cb90701fbfabp-58})
#define GAMMA_SLOPE ((Pair){-0x1.4fcf4026afa2ep-1, 0x1.8a3db7a90c42ap-56})
#define HALF_PI_PARTS 0x1.921fb54442d18p+0, 0x1.1a62633145c06p-54, 0x1.c1cd129024e08p-107
#define TWO_OVER_PI_WORDS                                                              \
  0x0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, \
      0xb7246e3a424dd2e0, 0x6492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,   \
      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,  \
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,  \
      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab
#endif
