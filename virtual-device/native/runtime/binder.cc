// android.os.Binder within one process: there is no driver, so every caller is the process itself.
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "runtime.h"

namespace {

constexpr jint kNoWorkSource = -1;
thread_local jint strict_mode_policy, work_source = kNoWorkSource;

jobject ServiceManager(JNIEnv* env, jclass) {
  jclass type = env->FindClass("virtualdevice/LocalServiceManager");
  return env->GetStaticObjectField(type, env->GetStaticFieldID(type, "BINDER", "Landroid/os/Binder;"));
}

}  // namespace

void RegisterBinder(JNIEnv* env) {
  Register(env, "android/os/Binder", {
    {"getNativeBBinderHolder", "()J", [] { return reinterpret_cast<jlong>(malloc(1)); }},
    {"getNativeFinalizer", "()J", [] { return reinterpret_cast<jlong>(free); }},
    {"getCallingPid", "()I", []() -> jint { return getpid(); }},
    {"getCallingUid", "()I", []() -> jint { return getuid(); }},
    {"isHandlingTransaction", "()Z", []() -> jboolean { return false; }},
    {"clearCallingIdentity", "()J", []() -> jlong { return jlong{getuid()} << 32 | getpid(); }},
    {"restoreCallingIdentity", "(J)V", [] {}},
    {"setThreadStrictModePolicy", "(I)V", [](jint policy) { strict_mode_policy = policy; }},
    {"getThreadStrictModePolicy", "()I", [] { return strict_mode_policy; }},
    {"setCallingWorkSourceUid", "(I)J", [](jint uid) -> jlong { return std::exchange(work_source, uid); }},
    {"getCallingWorkSourceUid", "()I", [] { return work_source; }},
    {"clearCallingWorkSource", "()J", []() -> jlong { return std::exchange(work_source, kNoWorkSource); }},
    {"restoreCallingWorkSource", "(J)V", [](jlong token) { work_source = token; }},
    {"flushPendingCommands", "()V", [] {}},
  });
  Register(env, "com/android/internal/os/BinderInternal", {
    {"getContextObject", "()Landroid/os/IBinder;", ServiceManager},
    {"handleGc", "()V", [] {}},
  });
}
