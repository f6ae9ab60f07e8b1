// Hints for ordinary test failures that are particular to ART.
import { ApiLevel } from '../../core/api-levels.js';
import type { Failure } from '../../core/failure.js';
import type { LogEntry } from '../../core/log-entry.js';
import { IN_NO_LEVEL, isPlatformClass, levelOf, missingIn, signatureOf, type Missing } from './missing-api.js';
import { causeChain, type Chain, type Thrown } from './root-cause.js';

export interface FailureContext {
  apiLevel: number;
  abi: string;
  /** The ABIs for which the archives hold native libraries. */
  archiveAbis: string[];
  archiveCount: number;
  hasApk: boolean;
  /** Those of a Maven or Gradle project were sent to the device. */
  hasProjectFiles: boolean;
  launcher: 'dalvikvm' | 'app_process';
  hasAppProcess: boolean;
  stackSize: string;
  heap: string;
  log: LogEntry[];
}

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

function hintFor(thrown: Thrown, chain: Chain, context: FailureContext): string | undefined {
  const { message } = thrown;
  const missing = missingIn(thrown);
  if (missing) return hintForMissing(missing, chain, context);
  switch (thrown.type) {
    case 'java.lang.StackOverflowError':
      return `unbounded recursion, or try --stack-size ${multiplied(context.stackSize, 4)}`;
    case 'java.lang.OutOfMemoryError':
      if (/pthread_create|Could not allocate JNI Env/.test(message))
        return 'too many threads: end those that the tests start';
      if (/would overflow|exceeds? (?:the )?VM limit/.test(message)) return 'no heap can hold an object of that size';
      if (context.launcher === 'app_process')
        return "the Java heap is full, and app_process takes its size from the device's dalvik.vm.heapsize: look for a leak";
      return `the Java heap of ${context.heap} is full: look for a leak, or try --heap ${multiplied(context.heap, 2)}`;
    case 'java.lang.UnsupportedOperationException':
      return message === "can't load this type of class file"
        ? 'ART loads only DEX, so a class file made at run time fails here as in an app; artrun converts them only for the test libraries that it knows, and not in an APK'
        : undefined;
    case 'java.lang.VerifyError':
      return hintForVerifyError(message, context);
    case 'java.io.FileNotFoundException':
    case 'java.nio.file.NoSuchFileException':
      // Maven and Gradle run tests in the module's folder, so tests often reach into it.
      return !context.hasProjectFiles && /^(?:\.\/)?(?:src|target|build)\//.test(message)
        ? "the project's files are not on the device: send them with --push, as in --push src/test/resources:src/test/resources"
        : undefined;
    case 'java.lang.UnsatisfiedLinkError':
      return hintForLinkError(message, context);
    default:
      return undefined;
  }
}

function hintForMissing(missing: Missing, chain: Chain, context: FailureContext): string | undefined {
  const { className, member, isInBootClass } = missing;
  const level = levelOf(missing);
  if (isInBootClass && !isPlatformClass(className) && level === 'none') {
    return `Android has its own ${className}, which lacks ${signatureOf(missing)} and replaces any copy in the inputs, as it does in an app`;
  }
  if (isInBootClass || isPlatformClass(className)) return hintForMissingApi(missing, level, chain, context.apiLevel);
  if (member !== undefined)
    return `the ${className} that was loaded is not the version that the caller was compiled against`;
  if (!context.hasApk)
    return `${className} could not be loaded: either no input holds it, or the device lacks one of its supertypes`;
  return context.archiveCount > 1
    ? `${className} is in none of the inputs: add the app's APK with another --apk, or the library that holds it`
    : `${className} is not in the input: an app module's test APK lacks the app's classes and libraries, so add the app's APK with a second --apk`;
}

function hintForMissingApi(
  missing: Missing,
  level: ReturnType<typeof levelOf>,
  chain: Chain,
  apiLevel: number,
): string {
  const lack = `this device (API ${apiLevel}) lacks ${signatureOf(missing)}`;
  if (level === 'unknown') return lack;
  if (level === 'none') return `${lack}, which ${IN_NO_LEVEL}`;
  if (level <= apiLevel) return `${lack}, although Android has it since API ${level}`;
  // JUnit also meets missing classes when it reflects on a test, and the top frame is then the platform's.
  const caller = chain.findLast((thrown) => missingIn(thrown) && thrown.type.endsWith('Error'))?.frames[0];
  if (caller?.startsWith('org.junit.')) {
    return `this JUnit is too new for API ${apiLevel}, which lacks ${signatureOf(missing)}: in an APK, JUnit 6 needs API ${ApiLevel.junit6} and JUnit 5 API ${ApiLevel.junit5}, so use an older JUnit or a newer device`;
  }
  return `${lack}, which came with API ${level}: use such a device, or avoid that API`;
}

function hintForVerifyError(message: string, { log, hasApk }: FailureContext): string {
  const className = /^(?:Verifier rejected class|Rejecting class) ([\w.$]+)/.exec(message)?.[1];
  const logged = log
    .flatMap((entry) => entry.message.split('\n'))
    .filter((line) => className && line.includes(className));
  const reason = [message, ...logged].map((text) => /failed to verify: (.+)/.exec(text)?.[1]).find(Boolean);
  const detail = reason?.replace(/^.{0,1000}?(?=\[0x[\dA-Fa-f]+\])/, '').split(' (declaration of ')[0];
  return `ART's verifier rejected ${className ?? 'the class'}${detail ? `: ${detail.slice(0, MAX_REASON_CHARS).trim()}` : ''}${hasApk ? '; check the tool that made its DEX' : ''}`;
}

function hintForLinkError(message: string, context: FailureContext): string {
  const { abi, archiveAbis, launcher, hasAppProcess } = context;
  if (message.startsWith('No implementation found')) {
    const isFramework = /^No implementation found for \S+ (?:android|com\.android\.internal)\./.test(message);
    if (!isFramework)
      return 'call System.loadLibrary first, and check that the library exports that name (extern "C" in C++)';
    if (launcher === 'app_process')
      return "this device's app_process does not register that native method of the framework";
    const advice = hasAppProcess ? 'try --launcher app_process' : 'this device has no app_process';
    return `the framework's native methods are not registered under dalvikvm: ${advice}`;
  }
  if (archiveAbis.length > 0 && !archiveAbis.includes(abi)) {
    return `the native libraries are for ${archiveAbis.join(', ')}, but the VM is ${abi}: build them for ${abi}, or pick another --abi or device`;
  }
  if (
    /-bit instead of|unexpected e_machine|is for EM_|wrong ELF class|bad ELF magic|invalid ELF header/.test(message)
  ) {
    return `that library was not built for ${abi}: build it again, or pick another --abi or device`;
  }
  if (message.includes('was built by the NDK')) {
    return "run this test on a phone or an emulator, or build the library with this machine's C compiler";
  }
  if (/page size/.test(message)) {
    return 'the device has pages of 16 KB, and only an installed app may load a library that is aligned to 4 KB: link it with -Wl,-z,max-page-size=16384, as NDK r28 does, or use --instrument';
  }
  if (/cannot locate symbol|undefined symbol/.test(message)) {
    return "the library needs a symbol that the device lacks: build it for the device's API level, and ship its dependencies";
  }
  return `the library and those that it needs must be in an input, under lib/${abi}/`;
}

function multiplied(size: string, factor: number): string {
  return size.replace(/^\d+/, (digits) => String(Number(digits) * factor));
}
