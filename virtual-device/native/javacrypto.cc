// Android's Conscrypt is com.android.org.conscrypt, and the native half that Maven has is built for org.conscrypt. This
// library loads that one, and translates the names that it passes to JNI as it loads.
#include <dlfcn.h>
#include <jni.h>

#include <string>

namespace {

const JNINativeInterface* real;

std::string Relocated(std::string name) {
  const std::string prefix = "com/android/";
  for (size_t at = 0; (at = name.find("org/conscrypt/", at)) != std::string::npos; at += prefix.size() + 1) {
    name.insert(at, prefix);
  }
  return name;
}

jclass FindClass(JNIEnv* env, const char* name) { return real->FindClass(env, Relocated(name).c_str()); }

jint RegisterNatives(JNIEnv* env, jclass type, const JNINativeMethod* methods, jint count) {
  for (int i = 0; i < count; i++) {
    std::string signature = Relocated(methods[i].signature);
    JNINativeMethod method = {methods[i].name, signature.c_str(), methods[i].fnPtr};
    if (real->RegisterNatives(env, type, &method, 1) != JNI_OK) return JNI_ERR;
  }
  return JNI_OK;
}

}  // namespace

extern "C" JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void* reserved) {
  void* conscrypt = dlopen("libconscrypt_jni.so", RTLD_LAZY);
  if (!conscrypt) return JNI_ERR;
  JNIEnv* env;
  vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_6);
  real = env->functions;
  JNINativeInterface translating = *real;
  translating.FindClass = FindClass;
  translating.RegisterNatives = RegisterNatives;
  env->functions = &translating;
  jint version = reinterpret_cast<decltype(&JNI_OnLoad)>(dlsym(conscrypt, "JNI_OnLoad"))(vm, reserved);
  env->functions = real;
  return version;
}
