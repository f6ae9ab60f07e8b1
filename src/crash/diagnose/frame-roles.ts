// Whose code a frame is in.
import type { Frame } from '../../events/crash.js';

const PLATFORM_CLASS =
  /^(?:javax?|jdk|sun|libcore|dalvik|androidx?|kotlinx?|junit|org\.junit|org\.opentest4j|j\$|dev\.artrun\.runner|com\.android\.(?:internal|server|okhttp|org|i18n|icu))\./;
const SYSTEM_FILE =
  /^(?:\/(?:system|system_ext|apex|vendor|product|odm|bionic|usr|lib|lib64|dev|memfd|data\/misc|data\/dalvik-cache)\b|[[<])/;
const MANAGED_FILE = /\.(?:[ov]?dex|oat|jar|apk)\b|jit-|dalvik-|^<anonymous/;
const ART_FILE = /\blibart(?:d|base)?\.so/;
const INTERPRETER_SYMBOL =
  /interpreter::|Interpreter|^(?:[mn]terp_|Mterp|Nterp|Execute(?:Switch|Mterp|Nterp)|art_quick_|art_jni_|artQuick|dvmMterp|dvmInterpret)|^art::ArtMethod::Invoke/;

export function nameOf(frame: Frame): string | undefined {
  return frame.demangled ?? frame.symbol;
}

/** A Java method, in a Java trace or among native frames. */
export function isManaged({ pc, file = '', symbol = '' }: Frame): boolean {
  return (
    pc === undefined || (MANAGED_FILE.test(file) && /^[^\s.:(]{1,300}\.[^\s.]/.test(symbol) && !file.includes('.so'))
  );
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
  if (file === undefined || isInterpreter(frame)) return false;
  // A phone cannot name the methods in DEX under /data/local/tmp; they are the user's more often than not.
  return !SYSTEM_FILE.test(file) && !ART_FILE.test(file);
}
