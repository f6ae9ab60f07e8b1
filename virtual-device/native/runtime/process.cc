// The process's clocks, signals and memory: android.os.SystemClock, Process and Debug.
#include <malloc.h>
#include <nativehelper/ScopedUtfChars.h>
#include <signal.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "log_store.h"
#include "runtime.h"

namespace {

constexpr jlong kMicrosecond = 1000, kMillisecond = 1000000;

template <clockid_t kClock, jlong kUnit>
jlong Now() {
  timespec now;
  clock_gettime(kClock, &now);
  return (now.tv_sec * 1000000000LL + now.tv_nsec) / kUnit;
}

// Only remembered: unlike a phone's shell user, this one could never raise a priority again.
std::mutex lock;
auto& priorities = *new std::map<jint, jint>;

void SetPriority(JNIEnv*, jclass, jint thread, jint priority) {
  std::lock_guard guard(lock);
  priorities[thread ? thread : gettid()] = std::clamp(priority, -20, 19);
}

void SendSignalQuietly(JNIEnv*, jclass, jint process, jint signal) {
  if (process > 0) kill(process, signal);
}

}  // namespace

void RegisterProcess(JNIEnv* env) {
  Register(env, "android/os/SystemClock", {
    {"uptimeMillis", "()J", Now<CLOCK_MONOTONIC, kMillisecond>},
    {"elapsedRealtime", "()J", Now<CLOCK_BOOTTIME, kMillisecond>},
    {"elapsedRealtimeNanos", "()J", Now<CLOCK_BOOTTIME, 1>},
    {"currentThreadTimeMillis", "()J", Now<CLOCK_THREAD_CPUTIME_ID, kMillisecond>},
    {"currentThreadTimeMicro", "()J", Now<CLOCK_THREAD_CPUTIME_ID, kMicrosecond>},
    {"currentTimeMicro", "()J", Now<CLOCK_REALTIME, kMicrosecond>},
  });
  Register(env, "android/os/Process", {
    {"getElapsedCpuTime", "()J", Now<CLOCK_PROCESS_CPUTIME_ID, kMillisecond>},
    {"setThreadPriority", "(II)V", SetPriority},
    {"setThreadPriority", "(I)V", [](JNIEnv* env, jclass type, jint priority) { SetPriority(env, type, 0, priority); }},
    {"getThreadPriority", "(I)I", [](JNIEnv*, jclass, jint thread) {
      std::lock_guard guard(lock);
      return priorities[thread ? thread : gettid()];
    }},
    {"setCanSelfBackground", "(Z)V", [] {}},
    {"setArgV0", "(" STRING ")V", [](JNIEnv* env, jclass, jstring name) {
      if (ScopedUtfChars text(env, name); name) SetProcessName(text.c_str());
    }},
    {"sendSignalQuiet", "(II)V", SendSignalQuietly},
    {"sendSignal", "(II)V", [](JNIEnv* env, jclass type, jint process, jint signal) {
      AppendLog(LOG_ID_MAIN, ANDROID_LOG_INFO, "Process", "Sending signal. PID: " + std::to_string(process) + " SIG: " + std::to_string(signal));
      SendSignalQuietly(env, type, process, signal);
    }},
    {"getTotalMemory", "()J", []() -> jlong { return get_phys_pages() * getpagesize(); }},
    {"getFreeMemory", "()J", []() -> jlong { return get_avphys_pages() * getpagesize(); }},
  });
  Register(env, "android/os/Debug", {
    {"getNativeHeapSize", "()J", []() -> jlong { return mallinfo2().arena; }},
    {"getNativeHeapAllocatedSize", "()J", []() -> jlong { return mallinfo2().uordblks; }},
    {"getNativeHeapFreeSize", "()J", []() -> jlong { return mallinfo2().fordblks; }},
  });
  Register(env, "android/os/SELinux", {
    {"isSELinuxEnabled", "()Z", []() -> jboolean { return false; }},
    {"isSELinuxEnforced", "()Z", []() -> jboolean { return false; }},
  });
  // There are no linker namespaces, and null means no error.
  Register(env, "com/android/internal/os/ClassLoaderFactory", {
    {"createClassloaderNamespace", "(Ljava/lang/ClassLoader;I" STRING STRING "Z" STRING ")" STRING, []() -> jstring { return nullptr; }},
  });
}
