// usage: app_process [VM_OPTION...] DIRECTORY [--application] [--nice-name=NAME] CLASS [ARGUMENT...]
// Starts ART as Android 11's does, and hands over to the real RuntimeInit. It cannot be a zygote.
#include <android-base/strings.h>
#include <nativehelper/JniInvocation.h>
#include <nativehelper/toStringArray.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "log_store.h"
#include "runtime.h"

namespace {

struct {
  std::vector<std::string> vm_options, arguments;
  std::string main_class, nice_name;
  bool is_application;
} command;

char* command_line;
size_t command_line_size;
jclass main_class;

void Log(int priority, const char* tag, const std::string& text) { AppendLog(LOG_ID_MAIN, priority, tag, text); }

void Parse(std::vector<std::string> words) {
  auto word = words.begin();
  while (word != words.end() && (*word)[0] == '-') {
    std::string option = *word++;
    if (option == "--") break;
    command.vm_options.push_back(option);
    if ((option == "-cp" || option == "-classpath") && word != words.end()) command.vm_options.push_back(*word++);
  }
  if (word != words.end()) word++;  // The directory, which Android ignores too.
  for (; word != words.end() && android::base::StartsWith(*word, "--"); word++) {
    if (*word == "--application") command.is_application = true;
    else if (android::base::StartsWith(*word, "--nice-name=")) command.nice_name = word->substr(word->find('=') + 1);
    else return;
  }
  if (word == words.end()) return;
  command.main_class = *word++;
  command.arguments.assign(word, words.end());
}

// These follow the command line's options, and so override them.
void AddDeviceOptions(std::vector<std::string>& options) {
  static const struct {
    const char *property, *option, *fallback = "";
  } kOptions[] = {
      {"dalvik.vm.heapstartsize", "-Xms", "4m"},
      {"dalvik.vm.heapsize", "-Xmx", "16m"},
      {"dalvik.vm.heapgrowthlimit", "-XX:HeapGrowthLimit="},
      {"dalvik.vm.heapminfree", "-XX:HeapMinFree="},
      {"dalvik.vm.heapmaxfree", "-XX:HeapMaxFree="},
      {"dalvik.vm.heaptargetutilization", "-XX:HeapTargetUtilization="},
      {"dalvik.vm.usejit", "-Xusejit:"},
      {"dalvik.vm.jitthreshold", "-Xjitthreshold:"},
      {"ro.product.locale", "-Duser.locale=", "en-US"},
      {"persist.sys.locale", "-Duser.locale="},
      {"ro.product.cpu.abilist64", "--cpu-abilist="},
      {"ro.build.fingerprint", "-Xfingerprint:"},
  };
  if (Property("dalvik.vm.checkjni") == "true") options.push_back("-Xcheck:jni");
  for (auto [property, option, fallback] : kOptions) {
    if (std::string value = Property(property, fallback); !value.empty()) options.push_back(option + value);
  }
  for (const std::string& extra : android::base::Split(Property("dalvik.vm.extra-opts"), " ")) {
    if (!extra.empty()) options.push_back(extra);
  }
}

[[noreturn]] void Exit(int status) {
  Log(ANDROID_LOG_INFO, "AndroidRuntime", "VM exiting with result code " + std::to_string(status) + ".");
  _exit(status);
}

// So a bad option's usage goes to the log, and nothing to stderr.
void PrintToLog(FILE*, const char* format, va_list values) {
  char text[1024];
  vsnprintf(text, sizeof text, format, values);
  Log(ANDROID_LOG_INFO, "vm-printf", text);
}

JNIEnv* StartVm(JavaVM** vm) {
  AddDeviceOptions(command.vm_options);
  std::vector<JavaVMOption> options;
  for (const std::string& option : command.vm_options) options.push_back({option.c_str()});
  options.push_back({"exit", reinterpret_cast<void*>(Exit)});
  options.push_back({"vfprintf", reinterpret_cast<void*>(PrintToLog)});
  JavaVMInitArgs settings = {JNI_VERSION_1_4, static_cast<jint>(options.size()), options.data(), JNI_FALSE};
  JNIEnv* env;
  return (new JniInvocation)->Init(nullptr) && JNI_CreateJavaVM(vm, &env, &settings) == JNI_OK ? env : nullptr;
}

void CallMain(JNIEnv* env, jclass type, const std::vector<std::string>& arguments) {
  jmethodID main = env->GetStaticMethodID(type, "main", "([" STRING ")V");
  if (main) env->CallStaticVoidMethod(type, main, toStringArray(env, arguments));
}

void FindMainClass(JNIEnv* env) {
  jclass found = env->FindClass(android::base::StringReplace(command.main_class, ".", "/", true).c_str());
  // The exception stays pending, so ART aborts at the next JNI call, as it does on a phone.
  if (!found) Log(ANDROID_LOG_ERROR, "appproc", "ERROR: could not find class '" + command.main_class + "'");
  main_class = static_cast<jclass>(env->NewGlobalRef(found));
}

}  // namespace

void SetProcessName(const char* name) {
  prctl(PR_SET_NAME, name + std::max<int>(0, strlen(name) - 15));
  strncpy(command_line, name, command_line_size - 1);
}

int main(int count, char** words) {
  command_line = words[0];
  command_line_size = strchr(words[count - 1], '\0') + 1 - words[0];
  Parse({words + 1, words + count});
  if (command.main_class.empty()) {
    fputs("Error: no class name or --zygote supplied.\nUsage: app_process [java-options] cmd-dir start-class-name [options]\n", stderr);
    abort();
  }
  if (!command.nice_name.empty()) SetProcessName(command.nice_name.c_str());

  Log(ANDROID_LOG_DEBUG, "AndroidRuntime", ">>>>>> START com.android.internal.os.RuntimeInit uid " + std::to_string(getuid()) + " <<<<<<");
  JavaVM* vm;
  JNIEnv* env = StartVm(&vm);
  if (!env) {
    Log(ANDROID_LOG_ERROR, "AndroidRuntime", "JNI_CreateJavaVM failed");
    _exit(0);  // Android's main returns here, with no status.
  }
  FindMainClass(env);
  const char* runtime_init = "com/android/internal/os/RuntimeInit";
  Register(env, runtime_init, {
    {"nativeFinishInit", "()V", [](JNIEnv* env, jclass) {
      Log(ANDROID_LOG_DEBUG, "AndroidRuntime", "Calling main entry " + command.main_class);
      CallMain(env, main_class, command.arguments);
    }},
  });
  for (auto add : {RegisterProperties, RegisterLog, RegisterProcess, RegisterBinder, RegisterParcel, RegisterMessageQueue}) add(env);
  CallMain(env, env->FindClass(runtime_init), {runtime_init, command.is_application ? "application" : "tool"});

  Log(ANDROID_LOG_DEBUG, "AndroidRuntime", "Shutting down VM");
  vm->DetachCurrentThread();  // This is what hands an exception out of main to the uncaught exception handler.
  vm->DestroyJavaVM();
  _exit(0);
}
