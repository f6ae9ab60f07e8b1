// android.util.Log. Nothing reads events or traces on this device, so those are dropped.
#include <log/log_read.h>
#include <nativehelper/ScopedUtfChars.h>

#include "log_store.h"
#include "runtime.h"

namespace {

jboolean IsLoggable(JNIEnv* env, jclass, jstring tag, jint priority) {
  if (!tag) return false;
  std::string level = Property(std::string("log.tag.") + ScopedUtfChars(env, tag).c_str(), Property("log.tag", "I"));
  size_t least = std::string("??VDIWEAS").find(toupper(level[0]));
  return priority >= (least == level.npos ? ANDROID_LOG_INFO : static_cast<int>(least));
}

jint Print(JNIEnv* env, jclass, jint buffer, jint priority, jstring tag, jstring message) {
  if (!message) return jniThrowNullPointerException(env, "println needs a message");
  if (buffer < 0 || buffer >= LOG_ID_MAX) return jniThrowNullPointerException(env, "bad bufID");
  return AppendLogEntry(static_cast<log_id_t>(buffer), priority, tag ? ScopedUtfChars(env, tag).c_str() : "",
                        ScopedUtfChars(env, message).c_str());
}

}  // namespace

void RegisterLog(JNIEnv* env) {
  Register(env, "android/util/Log", {
    {"isLoggable", "(" STRING "I)Z", IsLoggable},
    {"println_native", "(II" STRING STRING ")I", Print},
    {"logger_entry_max_payload_native", "()I", []() -> jint { return LOGGER_ENTRY_MAX_PAYLOAD; }},
  });
  for (const char* signature : {"(II)I", "(IJ)I", "(IF)I", "(I" STRING ")I", "(I[Ljava/lang/Object;)I"}) {
    Register(env, "android/util/EventLog", {{"writeEvent", signature, []() -> jint { return 0; }}});
  }
  Register(env, "android/os/Trace", {
    {"nativeGetEnabledTags", "()J", []() -> jlong { return 0; }},
    {"nativeSetAppTracingAllowed", "(Z)V", [] {}},
    {"nativeSetTracingEnabled", "(Z)V", [] {}},
  });
}
