// DEX allows fewer characters in a name than a class file does: no punctuation, and before API 30 no space. Kotlin's
// backtick names have both, so a build spells each such character as an escape, and reports spell it back.

/** The hyphen sorts before digits and letters, as a space does, so tests that run in the order of their names still do. */
export const ESCAPE_MARK = '-ǂ';
/** Those of `SimpleNameChar` in the DEX format, but for the mark's own and for what no name in a class file has. */
const UNFIT = /[^\w$\-/.;[\u00a1-\u01c1\u01c3-\u1fff\u2010-\u2027\u2030-\uffef]/g;
const ESCAPE = /-\u01c2(?:([\da-f]{2})|u([\da-f]{4}))/g;

export function isUnfit(name: string): boolean {
  return name.search(UNFIT) >= 0;
}

/** For the name of a class or a member, not for a text that holds one. */
export function encodeName(name: string): string {
  return name.replace(UNFIT, (character) => {
    const code = character.charCodeAt(0);
    return ESCAPE_MARK + (code < 0x100 ? code.toString(16).padStart(2, '0') : `u${code.toString(16).padStart(4, '0')}`);
  });
}

/** For any text, such as a stack trace. */
export function decodeNames(text: string): string {
  if (!text.includes(ESCAPE_MARK)) return text;
  return text.replace(ESCAPE, (_, byte?: string, unit?: string) =>
    String.fromCharCode(parseInt(byte ?? unit ?? '', 16)),
  );
}

/** Every character that has an escape, with that escape. */
export function allEscapes(): [character: string, escape: string][] {
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  return (
    characters
      .join('')
      .match(UNFIT)
      ?.map((character) => [character, encodeName(character)]) ?? []
  );
}

/** By the letter that stands for each in a descriptor. */
export const PRIMITIVES: ReadonlyMap<string, string> = new Map(
  'Vvoid Zboolean Bbyte Sshort Cchar Iint Jlong Ffloat Ddouble'.split(' ').map((it) => [it.charAt(0), it.slice(1)]),
);
