// ART asks for the native heap's size every few hundred native objects, such as those of regular expressions. Android's
// allocator answers at once, but glibc's walks every free chunk, which could take nine tenths of a test's time.
#include <dlfcn.h>
#include <malloc.h>

#include <chrono>
#include <mutex>

#pragma clang diagnostic ignored "-Wdeprecated-declarations"

namespace {

using Clock = std::chrono::steady_clock;

// An answer serves for this many times as long as it took.
constexpr int kLifeInCosts = 50;

}  // namespace

extern "C" __attribute__((visibility("default"))) struct mallinfo mallinfo() noexcept {
  static const auto of_glibc = reinterpret_cast<struct mallinfo (*)()>(dlsym(RTLD_NEXT, "mallinfo"));
  static std::mutex mutex;
  static struct mallinfo answer;
  static Clock::time_point expiry;
  std::lock_guard<std::mutex> lock(mutex);
  const Clock::time_point start = Clock::now();
  if (start >= expiry) {
    answer = of_glibc();
    expiry = start + (Clock::now() - start) * kLifeInCosts;
  }
  return answer;
}
