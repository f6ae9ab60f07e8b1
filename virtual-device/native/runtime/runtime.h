// In place of libandroid_runtime: app_process, and the native halves of the framework classes that need no system service.
#pragma once
#include <jni.h>
#include <nativehelper/JNIHelp.h>

#include <initializer_list>
#include <string>

// A method marked @CriticalNative takes neither the JNIEnv nor the class.
struct Native : JNINativeMethod {
  template <typename Function>
  Native(const char* name, const char* signature, Function code) : JNINativeMethod{name, signature, reinterpret_cast<void*>(+code)} {}
};

inline void Register(JNIEnv* env, const char* type, std::initializer_list<Native> methods) {
  jniRegisterNativeMethods(env, type, methods.begin(), methods.size());
}

#define STRING "Ljava/lang/String;"

std::string Property(const std::string& key, const std::string& fallback = "");
void SetProcessName(const char* name);

void RegisterBinder(JNIEnv*);
void RegisterLog(JNIEnv*);
void RegisterMessageQueue(JNIEnv*);
void RegisterParcel(JNIEnv*);
void RegisterProcess(JNIEnv*);
void RegisterProperties(JNIEnv*);
