// Whose code a frame is in.
import type { Frame } from '../../events/crash.js';

const PLATFORM_CLASS =
  /^(?:javax?|jdk|sun|libcore|dalvik|androidx?|kotlinx?|junit|org\.junit|org\.opentest4j|j\$|dev\.artrun\.runner|com\.android\.(?:internal|server|okhttp|org|i18n|icu))\./;
const SYSTEM_FILE =
  /^(?:\/(?:system|system_ext|apex|vendor|product|odm|bionic|usr|lib|lib64|dev|memfd|data\/misc|data\/dalvik-cache)\b|[[<])/;
/** The consoles give a library's name without its folder, and Sentry without its suffix. */
const SYSTEM_NAME =
  /^(?:lib(?:c|m|dl|z|log|base|c\+\+|art\w*|utils|cutils|binder\w*|android|android_runtime|androidfw|hwui|gui|ui|sqlite|javacore|openjdk\w*|nativehelper|nativeloader|sigchain|EGL\w*|GLES\w*|vulkan|media\w*|stagefright\w*)(?:\.so)?|boot[\w-]*\.(?:oat|art|vdex)|app_process\d*|linker\d*|\(Missing\))$/;
const SANITIZER = /libclang_rt\.|^__(?:asan|hwasan|sanitizer|interceptor)|^gwp_asan::|compiler-rt\//;
const MANAGED_FILE = /\.(?:[ov]?dex|oat|jar|apk)\b|jit-|dalvik-|^<anonymous/;
const ART_FILE = /\blibart(?:d|base)?\.so/;
const INTERPRETER_SYMBOL =
  /interpreter::|Interpreter|^(?:[mn]terp_|Mterp|Nterp|Execute(?:Switch|Mterp|Nterp)|art_quick_|art_jni_|artQuick|dvmMterp|dvmInterpret)|^art::ArtMethod::Invoke/;

export function nameOf(frame: Frame): string | undefined {
  return frame.demangled ?? frame.symbol;
}

/** A Java method, in a Java trace or among native frames. */
export function isManaged({ pc, index, file = '', symbol = '' }: Frame): boolean {
  return (
    (pc ?? index) === undefined ||
    (MANAGED_FILE.test(file) && /^[^\s.:(]{1,300}\.[^\s.]/.test(symbol) && !file.includes('.so'))
  );
}

/** The name of a native frame's file. */
export function libraryOf({ file = '?' }: Frame): string {
  return file.startsWith('[') ? file : file.slice(file.lastIndexOf('/') + 1);
}

/** A sanitizer's run-time library, which an app carries among its own. */
export function isSanitizer({ file = '', symbol = '', source }: Frame): boolean {
  return [file, symbol, source?.at(-1)?.file ?? ''].some((text) => SANITIZER.test(text));
}

export function isPlatformClass(name: string): boolean {
  return PLATFORM_CLASS.test(name);
}

/** The machinery between one method and the next. */
export function isInterpreter(frame: Frame): boolean {
  const name = nameOf(frame);
  return name === undefined ? ART_FILE.test(frame.file ?? '') : !isManaged(frame) && INTERPRETER_SYMBOL.test(name);
}

export function isUsers(frame: Frame): boolean {
  const { file, symbol = '' } = frame;
  if (isManaged(frame)) return !isPlatformClass(symbol);
  if (isInterpreter(frame) || isSanitizer(frame)) return false;
  if (file === undefined) return frame.source !== undefined;
  // A phone cannot name the methods in DEX under /data/local/tmp; they are the user's more often than not.
  return !SYSTEM_FILE.test(file) && !SYSTEM_NAME.test(file) && !ART_FILE.test(file);
}
