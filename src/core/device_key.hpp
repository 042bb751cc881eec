#pragma once

namespace weft::core {

/// Keeps the host out of a CPU device's memory, as it is kept out of a GPU's.
///
/// The pages carry one of the processor's protection keys, which a thread holds only while it runs
/// a command. Taking it up costs no system call. A processor without such keys leaves all open.
class DeviceKey {
 public:
  /// Until this is called, there is no key. It must come before any device memory.
  static void cut();
  /// For pkey_mprotect.
  static int number() { return key; }

  /// Gives the key to the calling thread, and to the threads that this starts meanwhile.
  DeviceKey() {
    if (key != none) {
      take_up();
    }
  }
  DeviceKey(const DeviceKey&) = delete;
  DeviceKey& operator=(const DeviceKey&) = delete;
  ~DeviceKey() {
    if (was_locked_out_) {
      put_down();
    }
  }

  static constexpr int none = -1;

 private:
  void take_up();
  static void put_down();

  static int key;
  bool was_locked_out_ = false;
};

}  // namespace weft::core
