// Wraps ART's loader of JNI libraries. On a phone, a linker namespace finds what a library needs on its class loader's
// path. glibc has none, but takes a library that is already loaded for the one with that soname.
#include <dlfcn.h>
#include <unistd.h>

#include <cstring>
#include <set>
#include <string>
#include <vector>

#include <android-base/file.h>
#include <android-base/strings.h>
#include <jni.h>

namespace {
// Adds to `tried`, so that libraries which need each other end in an error.
bool LoadMissing(const std::string& error, const std::vector<std::string>& folders, std::set<std::string>& tried) {
  size_t end = error.find(": cannot open shared object file");
  std::string name = error.substr(0, end);
  if (end == std::string::npos || !tried.insert(name).second) return false;
  for (const std::string& folder : folders) {
    std::string path = folder + "/" + name;
    if (access(path.c_str(), R_OK) != 0) continue;
    while (dlopen(path.c_str(), RTLD_NOW) == nullptr) {
      if (!LoadMissing(dlerror(), folders, tried)) return false;
    }
    return true;
  }
  return false;
}

bool IsFromNdk(const char* path) {
  std::string bytes;
  return android::base::ReadFileToString(path, &bytes, true) && bytes.find(".note.android.ident") != std::string::npos;
}
}  // namespace

extern "C" void* OpenNativeLibrary(JNIEnv* env, int32_t target_sdk, const char* path, jobject loader, const char* caller,
                                   jstring library_path, bool* needs_bridge, char** error) {
  static auto open = reinterpret_cast<decltype(&OpenNativeLibrary)>(dlsym(RTLD_NEXT, "OpenNativeLibrary"));
  for (std::set<std::string> tried;;) {
    *error = nullptr;
    void* handle = open(env, target_sdk, path, loader, caller, library_path, needs_bridge, error);
    if (handle != nullptr || path == nullptr || *error == nullptr) return handle;
    if (IsFromNdk(path)) {
      free(*error);
      *error = strdup((android::base::Basename(path) +
                       " was built by the NDK for Android's C library, and the virtual device runs on glibc").c_str());
      return nullptr;
    }
    std::vector<std::string> folders;
    if (library_path != nullptr) {
      const char* text = env->GetStringUTFChars(library_path, nullptr);
      folders = android::base::Split(text, ":");
      env->ReleaseStringUTFChars(library_path, text);
    }
    folders.push_back(android::base::Dirname(path));
    if (!LoadMissing(*error, folders, tried)) return nullptr;
    free(*error);
  }
}
