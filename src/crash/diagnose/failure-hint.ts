// Hints for ordinary test failures that are particular to ART.
import { ApiLevel } from '../../core/api-levels.js';
import type { Failure } from '../../core/failure.js';
import type { LogEntry } from '../../core/log-entry.js';

export interface FailureContext {
  apiLevel: number;
  abi: string;
  /** The ABIs for which the archives hold native libraries. */
  archiveAbis: string[];
  archiveCount: number;
  launcher: 'dalvikvm' | 'app_process';
  stackSize: string;
  heap: string;
  log: LogEntry[];
}

interface Thrown {
  type: string;
  message: string;
  /** The methods of its frames, innermost first. */
  methods: string[];
}

const PLATFORM_PACKAGE = /^(?:javax?|jdk|sun|android|dalvik|libcore|org\.w3c|org\.xml)\.(?!support\.|arch\.|inject\.)/;
const MAX_REASON_CHARS = 300;

export function hintForFailure(failure: Failure, context: FailureContext): string | undefined {
  // From the root cause outwards, as the innermost error that has a hint explains the rest.
  const chain = causeChain(failure);
  for (const thrown of chain.toReversed()) {
    const hint = hintFor(thrown, chain, context);
    if (hint !== undefined) return hint;
  }
  return undefined;
}

function causeChain({ type, message, trace }: Failure): Thrown[] {
  const chain: Thrown[] = [{ type, message, methods: [] }];
  for (const line of trace.split('\n')) {
    const cause = /^Caused by: ([\w.$]+)(?:: (.*))?/.exec(line);
    if (cause) chain.push({ type: cause[1] ?? '', message: cause[2] ?? '', methods: [] });
    else if (line.startsWith('\tat ')) chain.at(-1)?.methods.push(line.slice('\tat '.length).split('(')[0] ?? '');
  }
  return chain;
}

function hintFor(thrown: Thrown, chain: Thrown[], context: FailureContext): string | undefined {
  const { message } = thrown;
  switch (thrown.type) {
    case 'java.lang.StackOverflowError':
      return `unbounded recursion, or try --stack-size ${multiplied(context.stackSize, 4)}`;
    case 'java.lang.OutOfMemoryError':
      if (/pthread_create|Could not allocate JNI Env/.test(message))
        return 'too many threads: end those that the tests start';
      if (/would overflow|exceeds? (?:the )?VM limit/.test(message)) return 'no heap can hold an object of that size';
      return `the Java heap of ${context.heap} is full: look for a leak, or try --heap ${multiplied(context.heap, 2)}`;
    case 'java.lang.VerifyError':
      return hintForVerifyError(message, context.log);
    case 'java.io.FileNotFoundException':
    case 'java.nio.file.NoSuchFileException':
      // Maven and Gradle run tests in the module's folder, so tests often reach into it.
      return /^(?:\.\/)?(?:src|target|build)\//.test(message)
        ? "the project's files are not on the device: send them with --push, as in --push src/test/resources:src/test/resources"
        : undefined;
    case 'java.lang.UnsatisfiedLinkError':
      return hintForLinkError(message, context);
    case 'java.lang.NoSuchMethodError':
    case 'java.lang.NoSuchFieldError':
      return hintForMissing(classIn(message, / in class L([^;]{1,500});/), thrown, context, 'member');
    case 'java.lang.NoClassDefFoundError':
      return hintForMissing(
        classIn(message, /^Failed resolution of: \[{0,9}L([^;]{1,500});/),
        thrown,
        context,
        'class',
      );
    case 'java.lang.ClassNotFoundException':
      // The error that wraps it has the frames of the code that needed the class.
      if (chain.some((outer) => outer.message.startsWith('Failed resolution of: '))) return undefined;
      return hintForMissing(
        classIn(message, /^(?:Didn't find class ")?([\w.$]{1,500})(?:"|$)/),
        thrown,
        context,
        'class',
      );
    default:
      return undefined;
  }
}

function hintForMissing(
  className: string | undefined,
  { message, methods }: Thrown,
  { apiLevel, archiveCount }: FailureContext,
  missing: 'class' | 'member',
): string | undefined {
  if (className === undefined) return undefined;
  if (PLATFORM_PACKAGE.test(className)) {
    const member = /^No (?:\w{1,20} )?(?:method|field) ([^\s(]{1,200})/.exec(message)?.[1];
    const what = member === undefined ? className : `${className}.${member}`;
    const caller = methods.find((method) => !PLATFORM_PACKAGE.test(method));
    if (caller?.startsWith('org.junit.') && className.startsWith('java.')) {
      return `this JUnit is too new for API ${apiLevel}, which lacks ${what}: JUnit 6 needs API ${ApiLevel.junit6} and JUnit 5 API ${ApiLevel.junit5}, so use an older JUnit or a newer device`;
    }
    return `this device (API ${apiLevel}) lacks ${what}: use a newer device, or avoid or desugar that API`;
  }
  if (missing === 'member')
    return `the ${className} that was loaded is not the version that the caller was compiled against`;
  return archiveCount > 1
    ? `${className} is in none of the inputs: add the app's APK with another --apk, or the library that holds it`
    : `${className} is not in the input: an app module's test APK lacks the app's classes and libraries, so add the app's APK with a second --apk`;
}

function hintForVerifyError(message: string, log: LogEntry[]): string {
  const className = /^(?:Verifier rejected class|Rejecting class) ([\w.$]+)/.exec(message)?.[1];
  const logged = log
    .flatMap((entry) => entry.message.split('\n'))
    .filter((line) => className && line.includes(className));
  const reason = [message, ...logged].map((text) => /failed to verify: (.+)/.exec(text)?.[1]).find(Boolean);
  const detail = reason?.replace(/^.{0,1000}?(?=\[0x[\dA-Fa-f]+\])/, '').split(' (declaration of ')[0];
  return `ART's verifier rejected ${className ?? 'the class'}${detail ? `: ${detail.slice(0, MAX_REASON_CHARS).trim()}` : ''}; check the tool that made its DEX`;
}

function hintForLinkError(message: string, { abi, archiveAbis, launcher }: FailureContext): string {
  if (message.startsWith('No implementation found')) {
    const isFramework = /^No implementation found for \S+ (?:android|com\.android\.internal)\./.test(message);
    return isFramework && launcher === 'dalvikvm'
      ? "the framework's native methods are not registered under dalvikvm: try --launcher app_process"
      : 'call System.loadLibrary first, and check that the library exports that name (extern "C" in C++)';
  }
  if (archiveAbis.length > 0 && !archiveAbis.includes(abi)) {
    return `the native libraries are for ${archiveAbis.join(', ')}, but the VM is ${abi}: build them for ${abi}, or pick another --abi or device`;
  }
  if (
    /-bit instead of|unexpected e_machine|is for EM_|wrong ELF class|bad ELF magic|invalid ELF header/.test(message)
  ) {
    return `that library was not built for ${abi}: build it again, or pick another --abi or device`;
  }
  if (/cannot locate symbol|undefined symbol/.test(message)) {
    return "the library needs a symbol that the device lacks: build it for the device's API level, and ship its dependencies";
  }
  return `the library and those that it needs must be in an input, under lib/${abi}/`;
}

function classIn(message: string, pattern: RegExp): string | undefined {
  return pattern.exec(message)?.[1]?.replaceAll('/', '.');
}

function multiplied(size: string, factor: number): string {
  return size.replace(/^\d+/, (digits) => String(Number(digits) * factor));
}
