// android.os.Parcel, in Android's layout: everything is padded to four bytes, and a read past the end gives zero or null.
// It carries Binder objects of this process, and no file descriptors.
#include <nativehelper/ScopedPrimitiveArray.h>
#include <nativehelper/ScopedStringChars.h>
#include <nativehelper/ScopedUtfChars.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime.h"

namespace {

constexpr size_t kBinderSize = 28;  // A flat_binder_object and its stability.
constexpr jint kNull = -1, kInPlaceBlob = 0, kSystemHeader = 'SYST';

size_t Padded(size_t size) { return (size + 3) & ~size_t{3}; }

struct Parcel {
  std::vector<jbyte> data;
  size_t position = 0;
  std::map<size_t, jobject> binders;
  bool allows_files = true;

  size_t Available() const { return position < data.size() ? data.size() - position : 0; }

  // Zeroed.
  jbyte* Reserve(size_t size) {
    size_t start = std::exchange(position, position + Padded(size));
    if (position > data.size()) data.resize(position);
    return static_cast<jbyte*>(memset(data.data() + start, 0, Padded(size)));
  }

  const jbyte* Take(size_t size) {
    return Padded(size) > Available() ? nullptr : data.data() + std::exchange(position, position + Padded(size));
  }

  template <typename Value>
  void Write(Value value) {
    memcpy(Reserve(sizeof value), &value, sizeof value);
  }

  template <typename Value>
  Value Read(Value missing = 0) {
    if (const jbyte* bytes = Take(sizeof missing)) memcpy(&missing, bytes, sizeof missing);
    return missing;
  }

  // Its length, its characters and a NUL.
  template <typename Character>
  void WriteText(const Character* text, size_t length) {
    Write<jint>(length);
    memcpy(Reserve((length + 1) * sizeof *text), text, length * sizeof *text);
  }

  template <typename Character>
  std::basic_string_view<Character> ReadText() {
    jint length = Read(kNull);
    auto* text = reinterpret_cast<const Character*>(length < 0 ? nullptr : Take((length + size_t{1}) * sizeof(Character)));
    if (!text || text[length]) return {};
    return {text, static_cast<size_t>(length)};
  }

  void Resize(JNIEnv* env, size_t size) {
    data.resize(size);
    position = std::min(position, size);
    for (auto cut = binders.lower_bound(size); cut != binders.end(); cut = binders.erase(cut)) env->DeleteGlobalRef(cut->second);
  }
};

Parcel& At(jlong address) { return *reinterpret_cast<Parcel*>(address); }

template <typename Value>
void WriteValue(JNIEnv*, jclass, jlong parcel, Value value) { At(parcel).Write(value); }

template <typename Value>
Value ReadValue(jlong parcel) { return At(parcel).Read<Value>(); }

void WriteString16(JNIEnv* env, jclass, jlong parcel, jstring text) {
  if (!text) return At(parcel).Write(kNull);
  ScopedStringChars characters(env, text);
  At(parcel).WriteText(characters.get(), characters.size());
}

jbyteArray NewBytes(JNIEnv* env, const jbyte* bytes, size_t size) {
  jbyteArray array = env->NewByteArray(size);
  if (array && size) env->SetByteArrayRegion(array, 0, size, bytes);
  return array;
}

template <bool kIsBlob>
void WriteBytes(JNIEnv* env, jclass, jlong address, jbyteArray bytes, jint start, jint size) {
  Parcel& parcel = At(address);
  if (!bytes) return parcel.Write(kNull);
  parcel.Write(size);
  if (kIsBlob) parcel.Write(kInPlaceBlob);
  env->GetByteArrayRegion(bytes, start, size, parcel.Reserve(size));
}

template <bool kIsBlob>
jbyteArray ReadBytes(JNIEnv* env, jclass, jlong address) {
  Parcel& parcel = At(address);
  jint size = parcel.Read<jint>();
  if (size < 0) return nullptr;
  if (kIsBlob) parcel.Read<jint>();
  const jbyte* bytes = parcel.Take(size);
  return bytes || size == 0 ? NewBytes(env, bytes, size) : nullptr;
}

jlong Append(JNIEnv* env, jclass, jlong to, jlong from, jint start, jint size) {
  Parcel &target = At(to), source = At(from);  // A copy, since the two may be one.
  if (start < 0 || size < 0 || size_t{0} + start + size > source.data.size()) {
    return jniThrowException(env, "java/lang/IllegalArgumentException", nullptr);
  }
  size_t base = target.position;
  target.data.resize(std::max(target.data.size(), target.position += size));
  std::copy_n(source.data.begin() + start, size, target.data.begin() + base);
  for (auto [offset, binder] : source.binders) {
    if (offset >= start && offset + kBinderSize <= start + size) target.binders[base + offset - start] = env->NewGlobalRef(binder);
  }
  return 0;
}

void EnforceInterface(JNIEnv* env, jclass, jlong address, jstring name) {
  Parcel& parcel = At(address);
  parcel.Read<jlong>();
  ScopedStringChars expected(env, name);
  if (!name) return;
  if (parcel.Read<jint>() != kSystemHeader ||
      parcel.ReadText<char16_t>() != std::u16string_view(reinterpret_cast<const char16_t*>(expected.get()), expected.size())) {
    jniThrowException(env, "java/lang/SecurityException", "Binder invocation to an incorrect interface");
  }
}

}  // namespace

void RegisterParcel(JNIEnv* env) {
  Register(env, "android/os/Parcel", {
    {"nativeCreate", "()J", [] { return reinterpret_cast<jlong>(new Parcel); }},
    {"nativeFreeBuffer", "(J)J", [](JNIEnv* env, jclass, jlong parcel) -> jlong {
      At(parcel).Resize(env, 0);
      At(parcel) = {};
      return 0;
    }},
    {"nativeDestroy", "(J)V", [](JNIEnv* env, jclass, jlong parcel) {
      At(parcel).Resize(env, 0);
      delete &At(parcel);
    }},
    {"nativeDataSize", "(J)I", [](jlong parcel) -> jint { return std::max(At(parcel).data.size(), At(parcel).position); }},
    {"nativeDataAvail", "(J)I", [](jlong parcel) -> jint { return At(parcel).Available(); }},
    {"nativeDataPosition", "(J)I", [](jlong parcel) -> jint { return At(parcel).position; }},
    {"nativeDataCapacity", "(J)I", [](jlong parcel) -> jint { return At(parcel).data.capacity(); }},
    {"nativeSetDataPosition", "(JI)V", [](jlong parcel, jint position) {
      if (position < 0) abort();
      At(parcel).position = position;
    }},
    {"nativeSetDataSize", "(JI)J", [](JNIEnv* env, jclass, jlong parcel, jint size) -> jlong {
      if (size < 0) return jniThrowException(env, "java/lang/IllegalArgumentException", nullptr);
      At(parcel).Resize(env, size);
      return 0;
    }},
    {"nativeSetDataCapacity", "(JI)V", [](JNIEnv*, jclass, jlong parcel, jint size) { At(parcel).data.reserve(std::max(size, 0)); }},
    {"nativePushAllowFds", "(JZ)Z", [](jlong parcel, jboolean allows) -> jboolean {
      return std::exchange(At(parcel).allows_files, At(parcel).allows_files && allows);
    }},
    {"nativeRestoreAllowFds", "(JZ)V", [](jlong parcel, jboolean allows) { At(parcel).allows_files = allows; }},
    {"nativeHasFileDescriptors", "(J)Z", []() -> jboolean { return false; }},

    {"nativeWriteInt", "(JI)V", WriteValue<jint>},
    {"nativeWriteLong", "(JJ)V", WriteValue<jlong>},
    {"nativeWriteFloat", "(JF)V", WriteValue<jfloat>},
    {"nativeWriteDouble", "(JD)V", WriteValue<jdouble>},
    {"nativeReadInt", "(J)I", ReadValue<jint>},
    {"nativeReadLong", "(J)J", ReadValue<jlong>},
    {"nativeReadFloat", "(J)F", ReadValue<jfloat>},
    {"nativeReadDouble", "(J)D", ReadValue<jdouble>},

    {"nativeWriteString16", "(J" STRING ")V", WriteString16},
    {"nativeReadString16", "(J)" STRING, [](JNIEnv* env, jclass, jlong parcel) {
      auto text = At(parcel).ReadText<char16_t>();
      return text.data() ? env->NewString(reinterpret_cast<const jchar*>(text.data()), text.size()) : nullptr;
    }},
    {"nativeWriteString8", "(J" STRING ")V", [](JNIEnv* env, jclass, jlong parcel, jstring text) {
      if (!text) return At(parcel).Write(kNull);
      ScopedUtfChars characters(env, text);
      At(parcel).WriteText(characters.c_str(), characters.size());
    }},
    {"nativeReadString8", "(J)" STRING, [](JNIEnv* env, jclass, jlong parcel) { return env->NewStringUTF(At(parcel).ReadText<char>().data()); }},

    {"nativeWriteByteArray", "(J[BII)V", WriteBytes<false>},
    {"nativeWriteBlob", "(J[BII)V", WriteBytes<true>},
    {"nativeCreateByteArray", "(J)[B", ReadBytes<false>},
    {"nativeReadBlob", "(J)[B", ReadBytes<true>},
    {"nativeReadByteArray", "(J[BI)Z", [](JNIEnv* env, jclass, jlong parcel, jbyteArray target, jint size) -> jboolean {
      const jbyte* bytes = At(parcel).Read<jint>() == size ? At(parcel).Take(size) : nullptr;
      if (bytes) env->SetByteArrayRegion(target, 0, size, bytes);
      return bytes != nullptr;
    }},

    {"nativeWriteStrongBinder", "(JLandroid/os/IBinder;)V", [](JNIEnv* env, jclass, jlong address, jobject binder) {
      Parcel& parcel = At(address);
      if (binder) parcel.binders[parcel.position] = env->NewGlobalRef(binder);
      parcel.Reserve(kBinderSize);
    }},
    {"nativeReadStrongBinder", "(J)Landroid/os/IBinder;", [](JNIEnv* env, jclass, jlong address) {
      Parcel& parcel = At(address);
      auto found = parcel.binders.find(parcel.position);
      return parcel.Take(kBinderSize) && found != parcel.binders.end() ? env->NewLocalRef(found->second) : nullptr;
    }},
    {"nativeWriteInterfaceToken", "(J" STRING ")V", [](JNIEnv* env, jclass type, jlong parcel, jstring name) {
      for (jint word : {0, kNull, kSystemHeader}) At(parcel).Write(word);  // After the strict mode policy and the work source.
      WriteString16(env, type, parcel, name);
    }},
    {"nativeEnforceInterface", "(J" STRING ")V", EnforceInterface},

    {"nativeMarshall", "(J)[B", [](JNIEnv* env, jclass, jlong address) -> jbyteArray {
      Parcel& parcel = At(address);
      if (parcel.binders.empty()) return NewBytes(env, parcel.data.data(), parcel.data.size());
      jniThrowRuntimeException(env, "Tried to marshall a Parcel that contained Binder objects.");
      return nullptr;
    }},
    {"nativeUnmarshall", "(J[BII)J", [](JNIEnv* env, jclass, jlong parcel, jbyteArray bytes, jint start, jint size) -> jlong {
      if (size < 0) return 0;
      At(parcel).Resize(env, 0);
      env->GetByteArrayRegion(bytes, start, size, At(parcel).Reserve(size));
      return 0;
    }},
    {"nativeCompareData", "(JJ)I", [](JNIEnv*, jclass, jlong one, jlong other) -> jint {
      return (At(one).data > At(other).data) - (At(one).data < At(other).data);
    }},
    {"nativeAppendFrom", "(JJII)J", Append},
  });
}
