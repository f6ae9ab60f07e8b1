// What tells one failure of a test from another: its words, less all that differs from run to run.
import { hashValue } from '../../core/hash.js';
import { simpleName, withoutCaseIndex } from '../../core/test-id.js';
import { isDying } from '../../crash/diagnose/telling-frames.js';
import { headlineOf, RootCauses, type Thrown } from '../../crash/diagnose/root-cause.js';
import type { Crash } from '../../events/crash.js';
import type { Attempt } from '../../events/events.js';
import type { Subject } from '../../run/ledger/attempts.js';

const MAX_CHARS = 200;
/** A longer message is compared this far. */
const MAX_READ_CHARS = 10_000;
const ASSERTING =
  /^(org\.(junit|opentest4j|hamcrest|assertj|testng)|junit|kotlin\.test|io\.kotest|com\.google\.common\.truth)\./;

/** Each match, less its first group, becomes `…`. */
const PASSING_DETAILS = [
  /()\/data\/local\/tmp\/artrun\/(?:runs\/\d+|cache\/[\w-]+)|\/data\/app\/[^\s!:]*?(?=\/(?:base\.apk|lib\/))/g,
  /()\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  /([\w;\]]@)[\da-f]{1,16}\b/g,
  /(0x)[\da-f]{6,}|\b(?=\d{0,63}[a-f])(?=[a-f]{0,63}\d)[\da-f]{8,}\b/gi,
  /()\b[A-Z][a-z]{2} [A-Z][a-z]{2} \d\d [\d:]{8} \S+ \d{4}|\b\d{4}-\d\d-\d\d(?:T[\d:.]+)?|\b\d\d?:\d\d:\d\d(?:\.\d+)?/g,
  // A time since 1970, and a duration.
  /()\b(?:1[5-9]|2[01])\d{8}(?:\d{3}){0,3}\b|\b\d+(?:\.\d+)?(?= ?(?:[nµum]?s|(?:nano|micro|milli)?sec(?:ond)?s|millis|nanos)\b)/g,
  /((?:localhost|\b\d{1,3}(?:\.\d{1,3}){3}|\]):|\.(?:java|kt):|\b(?:hashCode|[pt]id|port)[ :=]{1,2}|\b(?:[Tt]hread|pool|worker)-)-?\d+/g,
  // The names of generated classes and of temporary files.
  /(Lambda\$?|\$Proxy|Mock\$)\w+|(?<=[a-z_-])\d{9,}/g,
];

export interface SeenFailure {
  /** What an entry's `failure` holds. */
  text: string;
  /** The display name of a row, where its index alone would not tell which it is. */
  row?: string;
  /** What an entry's `reason` holds, unless the comparison with the JVM names a cause. */
  reason: string;
}

/** Failures must come in the order of the run. */
export class FailureTexts {
  readonly #roots = new RootCauses();
  /** Takes out the values of properties and variables. */
  hide = (text: string): string => text;

  of({ name, displayName }: Subject, attempt: Attempt): SeenFailure {
    const { verdict, failures: [failure] = [], crash, reason = verdict } = attempt;
    const isRow = displayName !== undefined && name !== withoutCaseIndex(name);
    const seen = (text: string, why: string): SeenFailure => ({
      text: steadyText(this.hide(text)),
      ...(isRow && { row: steadyText(this.hide(displayName)) }),
      reason: this.hide(why).trim() || verdict,
    });
    if (verdict === 'timed-out') return seen('timed out', reason);
    if (verdict === 'crashed') return seen(`crashed: ${crash?.signal ? nativeDeath(crash) : reason}`, reason);
    if (failure === undefined) return seen(`${verdict.replace('-', ' ')}: ${reason}`, reason);
    const root = this.#roots.of(failure);
    const [message = ''] = this.hide(root.message)
      .trim()
      .split(/ on path: DexPathList| \(declaration of /, 1);
    const [where, line] = placeOf(root);
    const type = simpleName(root.type);
    if (message === '') return seen(`${type}${where}`, failure.hint ?? `${type}${where}${line}`);
    const headline = headlineOf({ ...root, message: message.replace(/\s+/g, ' ') });
    return seen(`${type}: ${message}`, failure.hint === undefined ? headline : `${type}: ${failure.hint}`);
  }
}

export function steadyText(given: string): string {
  const whole = given.slice(0, MAX_READ_CHARS).replace(/\s+/g, ' ');
  const text = PASSING_DETAILS.reduce((rest, pattern) => rest.replace(pattern, '$1…'), whole);
  if (text.length <= MAX_CHARS) return text;
  return `${text.slice(0, MAX_CHARS).replace(/[\ud800-\udbff]$/, '')}… #${hashValue(text).slice(0, 8)}`;
}

/** Which check failed and in which method, and apart from that the line, which any edit moves. */
function placeOf({ frames }: Thrown): [where: string, line: string] {
  const index = frames.findIndex((frame) => !ASSERTING.test(frame));
  const [, method, line = ''] = /([\w$]+\.[^.(]+)(\(.*\))?$/.exec(frames[index] ?? '') ?? [];
  const check = /([^.(]+)\(/.exec(frames[index - 1] ?? '')?.[1];
  return [`${check ? ` from ${check}` : ''}${method ? ` in ${method}` : ''}`, line];
}

/** A stack overflows in whichever function happens to be innermost. */
function nativeDeath({ signal, diagnosis: { kind }, abortMessage, frames = [] }: Crash): string {
  const place = kind === 'stack-overflow' ? undefined : frames.find((frame) => !isDying(frame))?.symbol;
  return [`${signal}, ${kind}`, place && ` in ${place}`, abortMessage && `: ${abortMessage}`].filter(Boolean).join('');
}
