// android.os.SystemProperties, from /system/build.prop. With no property service, what a process sets stays in it.
#include <android-base/parseint.h>
#include <android-base/strings.h>
#include <nativehelper/ScopedUtfChars.h>

#include <fstream>
#include <map>
#include <mutex>

#include "runtime.h"

namespace {

std::mutex lock;

std::map<std::string, std::string>& Properties() {
  static auto* properties = [] {
    auto* read = new std::map<std::string, std::string>;
    std::ifstream file("/system/build.prop");
    for (std::string line; std::getline(file, line);) {
      if (size_t equals = line.find('='); equals != line.npos) read->emplace(line.substr(0, equals), line.substr(equals + 1));
    }
    return read;
  }();
  return *properties;
}

std::string Text(JNIEnv* env, jstring text) {
  ScopedUtfChars characters(env, text);
  return text ? characters.c_str() : "";
}

template <typename Number>
Number NumberOf(JNIEnv* env, jclass, jstring key, Number fallback) {
  android::base::ParseInt(Property(Text(env, key)), &fallback);
  return fallback;
}

}  // namespace

std::string Property(const std::string& key, const std::string& fallback) {
  std::lock_guard guard(lock);
  auto found = Properties().find(key);
  return found == Properties().end() || found->second.empty() ? fallback : found->second;
}

void RegisterProperties(JNIEnv* env) {
  Register(env, "android/os/SystemProperties", {
    {"native_get", "(" STRING STRING ")" STRING, [](JNIEnv* env, jclass, jstring key, jstring fallback) {
      std::string value = Property(Text(env, key));
      return env->ExceptionCheck() || (value.empty() && fallback) ? fallback : env->NewStringUTF(value.c_str());
    }},
    {"native_get_int", "(" STRING "I)I", NumberOf<jint>},
    {"native_get_long", "(" STRING "J)J", NumberOf<jlong>},
    {"native_get_boolean", "(" STRING "Z)Z", [](JNIEnv* env, jclass, jstring key, jboolean fallback) -> jboolean {
      std::string value = Property(Text(env, key));
      for (const char* word : {"1", "y", "yes", "on", "true"}) if (value == word) return true;
      for (const char* word : {"0", "n", "no", "off", "false"}) if (value == word) return false;
      return fallback;
    }},
    // No handles: the framework's caches take that for a property that is not set yet, and stay off.
    {"native_find", "(" STRING ")J", [](JNIEnv*, jclass, jstring) -> jlong { return 0; }},
    {"native_set", "(" STRING STRING ")V", [](JNIEnv* env, jclass, jstring name, jstring value) {
      std::string key = Text(env, name);
      if (env->ExceptionCheck()) return;
      if (!android::base::StartsWith(key, "debug.") && !android::base::StartsWith(key, "log.tag")) {
        jniThrowRuntimeException(env, "failed to set system property (check logcat for reason)");
        return;
      }
      std::lock_guard guard(lock);
      Properties()[key] = value ? Text(env, value) : "";
    }},
    {"native_add_change_callback", "()V", [] {}},
    {"native_report_sysprop_change", "()V", [] {}},
  });
}
