// Follows a failure back to what was thrown first.
import type { Failure } from '../../core/failure.js';
import { simpleName } from '../../core/test-id.js';

const MAX_HEADLINE_CHARS = 200;

export interface Thrown {
  type: string;
  /** Of a cause, only the first line. */
  message: string;
  /** Innermost first, as `a.B.c(B.java:1)`. */
  frames: string[];
}

/** The outermost first, and never empty. */
export type Chain = [Thrown, ...Thrown[]];

export function causeChain({ type, message, trace }: Failure): Chain {
  const chain: Chain = [{ type, message, frames: [] }];
  // A message may quote another throwable's trace.
  const header = `${type}: ${message}`;
  for (const line of (trace.startsWith(header) ? trace.slice(header.length) : trace).split(/\r?\n/)) {
    const cause = /^Caused by: ([\w.$]+)(?:: (.*))?/s.exec(line);
    // ART tells of a class whose superclass is missing as if it were not there, and the truth is suppressed.
    const parent = /^\tSuppressed: (java\.lang\.NoClassDefFoundError): (Failed resolution of: .*)/.exec(line);
    if (parent && rootOf(chain).type === 'java.lang.ClassNotFoundException') {
      chain.push({ type: parent[1] ?? '', message: parent[2] ?? '', frames: [] });
    } else if (cause) chain.push({ type: cause[1] ?? '', message: cause[2] ?? '', frames: [] });
    else if (line.startsWith('\tat ')) chain.at(-1)?.frames.push(line.slice('\tat '.length));
  }
  return chain;
}

export function rootOf(chain: Chain): Thrown {
  return chain.at(-1) ?? chain[0];
}

/** A class's initialiser fails once. Later uses of the class may tell only its name, so failures must come in order. */
export class RootCauses {
  readonly #byFailedClass = new Map<string, Chain>();

  chainOf(failure: Failure): Chain {
    const chain = causeChain(failure);
    const earlier = this.#byFailedClass.get(failedClassIn(rootOf(chain)) ?? '');
    if (earlier) chain.push(...earlier);
    for (const frame of chain.flatMap(({ frames }) => frames)) {
      const className = /^(.+)\.<clinit>\(/.exec(frame)?.[1];
      if (className !== undefined && !this.#byFailedClass.has(className)) this.#byFailedClass.set(className, chain);
    }
    return chain;
  }

  of(failure: Failure): Thrown {
    return rootOf(this.chainOf(failure));
  }
}

function failedClassIn({ type, message }: Thrown): string | undefined {
  if (type !== 'java.lang.NoClassDefFoundError') return undefined;
  return /^(?:Could not initialize class |<clinit> failed for class )?([\w.$]+)(?:;|$)/.exec(message)?.[1];
}

/** One line, without the device's paths that ART adds. */
export function headlineOf({ type, message }: Thrown): string {
  const [line = ''] = message.trimStart().split(/[\r\n]| on path: DexPathList| \(declaration of /, 1);
  const text = line === '' ? simpleName(type) : `${simpleName(type)}: ${line}`;
  return text.length > MAX_HEADLINE_CHARS
    ? `${text.slice(0, MAX_HEADLINE_CHARS).replace(/[\ud800-\udbff]$/, '')}…`
    : text;
}
