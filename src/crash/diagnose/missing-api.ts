// The class or member that a linkage error names, and what Android's API has of it.
import { PRIMITIVES } from '../../core/dex-names.js';
import { packageOf, simpleName } from '../../core/test-id.js';
import { apiLevelOf, hasPackage, LISTED_MEMBERS, NEWEST_LEVEL } from './api-table.js';
import type { Chain, Thrown } from './root-cause.js';

/** What a JDK or Android provides. Most other `javax` and `com.sun` packages are libraries. */
const PLATFORM_PACKAGE = new RegExp(
  '^(?:java|jdk|sun|dalvik|libcore|android(?!\\.(?:support|arch|test)\\.)|org\\.(?:w3c\\.dom|xml\\.sax|ietf\\.jgss)' +
    '|com\\.sun\\.(?:management|net\\.httpserver|nio|org\\.apache|source|tools\\.javac)' +
    '|javax\\.(?:accessibility|annotation\\.processing|crypto|imageio|lang\\.model|management|naming|net|print|script' +
    '|security\\.(?:auth|cert|sasl)|smartcardio|sound|sql|swing|tools' +
    '|xml\\.(?:catalog|crypto|datatype|namespace|parsers|stream|transform|validation|xpath)))\\.',
);

export interface Missing {
  className: string;
  /** A field's name, or a method's with its descriptor. */
  member?: string;
  /** The class that lacks the member is one of the device's own. */
  isInBootClass: boolean;
}

export function missingIn({ type, message }: Thrown): Missing | undefined {
  if (type === 'java.lang.NoSuchMethodError' || type === 'java.lang.NoSuchFieldError') {
    const [, member, owner] =
      /^No (?:\w{1,20} )?(?:method|field) (\S{1,2000}) (?:of type \S{1,500} )?in class L([^;]{1,500});/.exec(message) ??
      [];
    const isInBootClass = /' appears in \/(?:apex|system\/framework)\//.test(message);
    return owner === undefined ? undefined : { className: owner.replaceAll('/', '.'), member, isInBootClass };
  }
  const name =
    type === 'java.lang.NoClassDefFoundError'
      ? /^Failed resolution of: \[{0,9}L([^;]{1,500});/.exec(message)?.[1]
      : type === 'java.lang.ClassNotFoundException'
        ? /^(?:Didn't find class ")?([\w.$]{1,500})(?:"|$)/.exec(message)?.[1]
        : undefined;
  return name === undefined ? undefined : { className: name.replaceAll('/', '.'), isInBootClass: false };
}

export function innermostMissing(chain: Chain): Missing | undefined {
  return chain.map(missingIn).findLast(Boolean);
}

export function isPlatformClass(className: string): boolean {
  return PLATFORM_PACKAGE.test(className);
}

/** The first level that has it. */
export function levelOf({ className, member }: Missing): number | 'none' | 'unknown' {
  if (member !== undefined && !LISTED_MEMBERS.test(className)) return 'unknown';
  return apiLevelOf(className, member) ?? 'none';
}

export const IN_NO_LEVEL = `no API level up to ${NEWEST_LEVEL} has`;

/** The class's package, if Android has no part of it. */
export function absentPackageOf({ className }: Missing): string | undefined {
  return hasPackage(packageOf(className)) ? undefined : packageOf(className);
}

/** Such as `java.util.List.of(Object, int[]): List`. */
export function signatureOf({ className, member }: Missing): string {
  if (member === undefined) return className;
  const [, name, parameters = '', returns = ''] = /^(.+)\((.*)\)(.+)$/.exec(member) ?? [];
  if (name === undefined) return `${className}.${member}`;
  const list = `(${typesIn(parameters)})`;
  if (name === '<init>') return `new ${className}${list}`;
  return `${className}.${name}${list}${returns === 'V' ? '' : `: ${typesIn(returns)}`}`;
}

function typesIn(descriptors: string): string {
  return [...descriptors.matchAll(/(\[*)(?:L([^;]+);|(.))/g)]
    .map(([, arrays = '', name = '', letter = '']) => {
      return (PRIMITIVES.get(letter) ?? simpleName(name.replaceAll('/', '.'))) + '[]'.repeat(arrays.length);
    })
    .join(', ');
}
