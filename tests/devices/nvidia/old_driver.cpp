// A driver from before the oldest that Weft can use.

extern "C" int cuDriverGetVersion(int* version) {  // NOLINT(readability-identifier-naming)
  *version = 11040;
  return 0;
}
