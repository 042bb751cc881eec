#include <cublasLt.h>

#include <deque>
#include <numbers>

#include "api/cuda_libraries/blas/reference.hpp"

namespace weft::test {
namespace {

double gelu(double x) {
  return x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
}

Table mapped(const Table& x, const std::function<double(double)>& function) {
  return {x.rows, x.columns, [&](int i, int j) { return function(x(i, j).real()); }};
}

Table row_sums(const Table& x) { return x * filled(x.columns, 1, 1); }

class CublasLt : public Cublas {
 protected:
  CublasLt() {
    EXPECT_OK(cublasLtCreate(&lt));
    EXPECT_OK(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  }
  ~CublasLt() override {
    EXPECT_OK(cublasLtMatmulDescDestroy(operation));
    EXPECT_OK(cublasLtDestroy(lt));
  }

  template <class T>
  void set(cublasLtMatmulDescAttributes_t attribute, T setting) {
    EXPECT_OK(cublasLtMatmulDescSetAttribute(operation, attribute, &setting, sizeof setting));
  }

  template <class T>
  static void set(cublasLtMatrixLayout_t of, cublasLtMatrixLayoutAttribute_t attribute, T setting) {
    EXPECT_OK(cublasLtMatrixLayoutSetAttribute(of, attribute, &setting, sizeof setting));
  }

  /// For what `matrix` makes of a batch that lies side by side, or by rows of its transpose.
  cublasLtMatrixLayout_t layout(int rows, int columns, int count = 1, bool is_by_rows = false) {
    cublasLtMatrixLayout_t made = &layouts.emplace_back();
    const std::int64_t ld = (is_by_rows ? columns : rows) + 3;
    EXPECT_OK(cublasLtMatrixLayoutInit(made, type, rows, columns, ld));
    set(made, CUBLASLT_MATRIX_LAYOUT_ORDER, is_by_rows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL);
    set(made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, count);
    set(made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, ld * columns);
    return made;
  }

  /// d = epilogue(a b)
  cublasStatus_t multiply(const Table& a, const Table& b, const Stored& d) {
    const float one = 1;
    const float zero = 0;
    cublasLtMatrixLayout_t result = layout(a.rows, b.columns);
    return cublasLtMatmul(lt, operation, &one, matrix(a), layout(a.rows, a.columns), matrix(b),
                          layout(b.rows, b.columns), &zero, nullptr, result, d, result, nullptr,
                          nullptr, 0, stream);
  }

  cublasLtHandle_t lt = nullptr;
  cublasLtMatmulDesc_t operation = nullptr;
  std::deque<cublasLtMatrixLayoutOpaque_t> layouts;
};

TEST_F(CublasLt, EachMatrixMayBeStoredByRowsOrByColumns) {
  const int m = 9;
  const int n = 14;
  const int k = 5;
  for (const cudaDataType each : {CUDA_R_32F, CUDA_C_32F, CUDA_R_16BF}) {
    type = each;
    const cudaDataType scale = is_complex() ? type : CUDA_R_32F;
    set(CUBLASLT_MATMUL_DESC_SCALE_TYPE, scale);
    const Table a = random_table(m, k);
    const Table b = random_table(k, n);
    const Table c = random_table(m, n);
    for (const cublasOperation_t op : every_op) {
      set(CUBLASLT_MATMUL_DESC_TRANSA, op);
      const Table stored_a = with(op, a);
      for (int choice = 0; choice < 32; ++choice) {
        const auto by_rows = [&](int which) { return (choice >> which & 1) != 0; };
        const auto turned = [&](int which, const Table& x) {
          return with(by_rows(which) ? CUBLAS_OP_T : CUBLAS_OP_N, x);
        };
        const double beta = choice < 16 ? 0 : 2;
        const Stored d = matrix(turned(3, filled(m, n, nan)));
        ASSERT_OK(cublasLtMatmul(lt, operation, Value(scale, 3), matrix(turned(0, stored_a)),
                                 layout(stored_a.rows, stored_a.columns, 1, by_rows(0)),
                                 matrix(turned(1, b)), layout(k, n, 1, by_rows(1)),
                                 Value(scale, beta), matrix(turned(2, c)),
                                 layout(m, n, 1, by_rows(2)), d, layout(m, n, 1, by_rows(3)),
                                 nullptr, nullptr, 0, stream));
        EXPECT_HOLDS(d, turned(3, 3.0 * (a * b) + beta * c));
      }
    }
  }
}

TEST_F(CublasLt, ABiasAndAnActivationFollowTheProduct) {
  const int m = 810;
  const int n = 37;
  for (const cudaDataType each : {CUDA_R_32F, CUDA_R_16F, CUDA_R_16BF}) {
    type = each;
    const Table a = random_table(m, 12);
    const Table b = random_table(12, n);
    const Table bias = random_table(m);
    const Table product = a * b;
    const Table biased = product + bias * filled(1, n, 1);
    const Stored stored_bias = vector(bias);
    const Stored saved = matrix(filled(m, n, nan));
    set<void*>(CUBLASLT_MATMUL_DESC_BIAS_POINTER, stored_bias);
    set<void*>(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, saved);
    set<std::int64_t>(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, saved.ld);
    const auto expect_gives = [&](cublasLtEpilogue_t epilogue, const Table& expected) {
      set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
      const Stored d = matrix(filled(m, n, nan));
      ASSERT_OK(multiply(a, b, d));
      EXPECT_HOLDS(d, expected) << "with epilogue " << epilogue;
    };
    const auto relu = [](double x) { return std::max(x, 0.0); };
    expect_gives(CUBLASLT_EPILOGUE_BIAS, biased);
    expect_gives(CUBLASLT_EPILOGUE_RELU, mapped(product, relu));
    expect_gives(CUBLASLT_EPILOGUE_RELU_BIAS, mapped(biased, relu));
    expect_gives(CUBLASLT_EPILOGUE_GELU, mapped(product, gelu));
    expect_gives(CUBLASLT_EPILOGUE_GELU_BIAS, mapped(biased, gelu));
    expect_gives(CUBLASLT_EPILOGUE_GELU_AUX, mapped(product, gelu));
    EXPECT_HOLDS(saved, product);
    expect_gives(CUBLASLT_EPILOGUE_GELU_AUX_BIAS, mapped(biased, gelu));
    EXPECT_HOLDS(saved, biased);

    const Table slopes =
        mapped(saved.read(), [](double x) { return (gelu(x + 1e-5) - gelu(x - 1e-5)) / 2e-5; });
    const Table gradient(m, n, [&](int i, int j) { return product(i, j) * slopes(i, j); });
    expect_gives(CUBLASLT_EPILOGUE_DGELU, gradient);
    expect_gives(CUBLASLT_EPILOGUE_BGRADA, product);
    EXPECT_HOLDS(stored_bias, row_sums(a));
    if (type == CUDA_R_32F) {
      expect_gives(CUBLASLT_EPILOGUE_DGELU_BGRAD, gradient);
      EXPECT_HOLDS(stored_bias, row_sums(gradient));
    }
    const Stored column_sums = vector(filled(n, 1, nan));
    set<void*>(CUBLASLT_MATMUL_DESC_BIAS_POINTER, column_sums);
    expect_gives(CUBLASLT_EPILOGUE_BGRADB, product);
    EXPECT_HOLDS(column_sums, row_sums(with(CUBLAS_OP_T, b)));
  }
}

TEST_F(CublasLt, GeluIsAccurateFarFromZero) {
  const Table x(241, 1, [](int i, int) { return i == 0 ? -1e30 : i == 240 ? 1e30 : i / 8.0 - 15; });
  const Stored d = matrix(x);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU);
  ASSERT_OK(multiply(x, filled(1, 1, 1), d));
  const Table result = d.read();
  for (int i = 0; i < x.rows; ++i) {
    const double expected = gelu(x(i).real());
    EXPECT_NEAR(result(i).real(), expected, 4e-7 * std::abs(expected) + 1e-7) << "at " << x(i);
  }
}

TEST_F(CublasLt, ReluKeepsAMaskOfBitsForItsGradient) {
  const int m = 21;
  const int n = 6;
  const Table a = random_table(m, 4);
  const Table b = random_table(4, n);
  const Table product = a * b;
  const Stored bias = vector(filled(m, 1, 0.25));
  const DeviceArray<std::uint8_t> mask(16 * n);
  const Stored d = matrix(product);
  set<void*>(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, mask.get());
  set<std::int64_t>(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, 128);
  for (const double shift : {0.0, 0.25}) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE,
        shift == 0 ? CUBLASLT_EPILOGUE_RELU_AUX : CUBLASLT_EPILOGUE_RELU_AUX_BIAS);
    ASSERT_OK(multiply(a, b, d));
    const std::vector<std::uint8_t> bits = mask.read();
    EXPECT_TRUE(near({m, n, [&](int i, int j) { return bits[j * 16 + i / 8] >> i % 8 & 1; }},
                     mapped(product, [&](double x) { return x + shift > 0; })));
    set(CUBLASLT_MATMUL_DESC_EPILOGUE,
        shift == 0 ? CUBLASLT_EPILOGUE_DRELU : CUBLASLT_EPILOGUE_DRELU_BGRAD);
    ASSERT_OK(multiply(a, b, d));
    EXPECT_HOLDS(d, mapped(product, [&](double x) { return x + shift > 0 ? x : 0; }));
  }
  EXPECT_HOLDS(bias, row_sums(d.read()));
}

TEST_F(CublasLt, EachItemOfABatchHasItsOwnBiasAndFactors) {
  const int n = 10;
  const int count = 4;
  const Table a = random_table(n, n * count);
  const Table b = random_table(n, n * count);
  const Table c = random_table(n, n * count);
  const Table bias = random_table(n, count);
  const Table alpha = random_table(n, count);
  const Table beta = random_table(n);
  const Stored stored_a = matrix(a);
  const Stored stored_bias = matrix(bias);
  const Stored d = matrix(c);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_BIAS);
  set<void*>(CUBLASLT_MATMUL_DESC_BIAS_POINTER, stored_bias);
  set<std::int64_t>(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, d.ld);
  set<std::int64_t>(CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, d.ld);
  set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE_VECTOR);
  cublasLtMatrixLayout_t strided = layout(n, n, count);
  cublasLtMatrixLayout_t listed = layout(n, n, count);
  set(listed, CUBLASLT_MATRIX_LAYOUT_BATCH_MODE, CUBLASLT_BATCH_MODE_POINTER_ARRAY);

  ASSERT_OK(cublasLtMatmul(reinterpret_cast<cublasLtHandle_t>(handle), operation, matrix(alpha),
                           Pointers(stored_a, type, n, count), listed, matrix(b), strided,
                           vector(beta), d, strided, d, strided, nullptr, nullptr, 0, stream));

  EXPECT_HOLDS(
      d, Table(n, n * count, [&](int i, int j) {
        const Number product = (item_of(a, n, j / n) * item_of(b, 1, j))(i);
        return gelu((alpha(i, j / n) * product + beta(i) * c(i, j) + bias(i, j / n)).real());
      }));
}

TEST_F(CublasLt, AVectorOfAlphasGoesWithNoBetaOrOneOnTheHost) {
  const Stored alphas = vector(filled(7, 1, 3));
  const Stored bias = vector(filled(7, 1, 0.5));
  const float beta = 2;
  type = CUDA_R_16F;
  const Table c = random_table(7, 7);
  const Stored x = matrix(identity(7));
  const Stored d = matrix(c);
  cublasLtMatrixLayout_t square = layout(7, 7);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  set(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, CUDA_R_32F);
  set<void*>(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  for (const float* given : {&beta, static_cast<const float*>(nullptr)}) {
    set(CUBLASLT_MATMUL_DESC_POINTER_MODE,
        given != nullptr ? CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST
                         : CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO);
    ASSERT_OK(cublasLtMatmul(lt, operation, alphas, x, square, x, square, given, d, square, d,
                             square, nullptr, nullptr, 0, stream));
    EXPECT_HOLDS(d, 3.0 * identity(7) + filled(7, 7, 0.5) + (given != nullptr ? 2.0 : 0.0) * c);
  }
}

TEST_F(CublasLt, ResultsOfEightBitsSaturate) {
  type = CUDA_R_8I;
  set(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, CUBLAS_COMPUTE_32I);
  const Table a = random_table(30, 1);
  const Stored d = matrix(filled(30, 2, 0));
  ASSERT_OK(multiply(a, filled(1, 2, 2), d));
  EXPECT_HOLDS(d,
               mapped(a * filled(1, 2, 2), [](double x) { return std::clamp(x, -128.0, 127.0); }));
}

TEST_F(CublasLt, ACapturedProductOutlivesItsDescriptors) {
  const Table a = random_table(8, 8);
  const Stored x = matrix(a);
  const Stored d = matrix(filled(8, 8, 0));
  const DeviceArray<float> one(std::vector{1.0F});
  set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE);
  cublasLtMatrixLayout_t square = nullptr;
  ASSERT_OK(cublasLtMatrixLayoutCreate(&square, type, 8, 8, x.ld));
  const auto launch = capture([&] {
    EXPECT_OK(cublasLtMatmul(lt, operation, one.get(), x, square, x, square, one.get(), d, square,
                             d, square, nullptr, nullptr, 0, stream));
  });
  ASSERT_OK(cublasLtMatrixLayoutDestroy(square));
  launch();
  launch();
  EXPECT_HOLDS(d, 2.0 * a * a);
  EXPECT_REFUSED(cublasLtMatrixLayoutDestroy(square), CUBLAS_STATUS_INVALID_VALUE,
                 "not a live matrix layout");
}

TEST_F(CublasLt, TheHeuristicOffersOneAlgorithmThatNeedsNoWorkspace) {
  cublasLtMatmulPreference_t preference = nullptr;
  ASSERT_OK(cublasLtMatmulPreferenceCreate(&preference));
  std::array<cublasLtMatmulHeuristicResult_t, 2> results{};
  int count = 0;
  const auto ask = [&](cublasLtMatrixLayout_t b) {
    return cublasLtMatmulAlgoGetHeuristic(lt, operation, layout(4, 5), b, layout(4, 6),
                                          layout(4, 6), preference, 2, results.data(), &count);
  };
  ASSERT_OK(ask(layout(5, 6)));
  EXPECT_EQ(count, 1);
  EXPECT_EQ(results[0].workspaceSize, 0);
  EXPECT_OK(results[0].state);
  EXPECT_OK(cublasLtMatmulAlgoCheck(lt, operation, layout(4, 5), layout(5, 6), layout(4, 6),
                                    layout(4, 6), &results[0].algo, &results[1]));
  EXPECT_REFUSED(ask(layout(7, 6)), CUBLAS_STATUS_INVALID_VALUE,
                 "op(A) is 4 by 5 and op(B) is 7 by 6");
  EXPECT_EQ(count, 0);
  EXPECT_REFUSED(ask(layout(5, 6, 2)), CUBLAS_STATUS_INVALID_VALUE, "the batch of B has 2");
  cublasLtMatrixLayout_t tiled = layout(5, 6);
  set(tiled, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_COL32);
  EXPECT_REFUSED(ask(tiled), CUBLAS_STATUS_NOT_SUPPORTED, "B is in a tiled order");
  EXPECT_OK(cublasLtMatmulPreferenceDestroy(preference));
}

TEST_F(CublasLt, AnAttributeIsReadBackAndKnowsItsSize) {
  std::size_t bytes = 0;
  std::int64_t ld = 0;
  const auto attribute = CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD;
  set<std::int64_t>(attribute, 77);
  ASSERT_OK(cublasLtMatmulDescGetAttribute(operation, attribute, nullptr, 0, &bytes));
  ASSERT_OK(cublasLtMatmulDescGetAttribute(operation, attribute, &ld, bytes, nullptr));
  EXPECT_EQ(ld, 77);
  EXPECT_REFUSED(cublasLtMatmulDescSetAttribute(operation, attribute, &ld, 4),
                 CUBLAS_STATUS_INVALID_VALUE, "has 8 bytes, not 4");
}

TEST_F(CublasLt, WhatAnEpilogueLacksIsNamed) {
  const Table a = random_table(4, 4);
  const Stored d = matrix(a);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  EXPECT_REFUSED(multiply(a, a, d), CUBLAS_STATUS_INVALID_VALUE, "the bias is null");
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_AUX);
  EXPECT_REFUSED(multiply(a, a, d), CUBLAS_STATUS_INVALID_VALUE, "AUX matrix is 0");
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, 3);
  EXPECT_REFUSED(multiply(a, a, d), CUBLAS_STATUS_INVALID_VALUE, "3 is not a cublasLtEpilogue_t");
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DEFAULT);
  set<void*>(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, d);
  EXPECT_REFUSED(multiply(a, a, d), CUBLAS_STATUS_NOT_SUPPORTED, "no floats of 8 bits");
}

}  // namespace
}  // namespace weft::test
