// Reads a jacoco.xml, to hold artrun's against that of JaCoCo on a JVM.
import { readFileSync } from 'node:fs';
import { XMLParser } from 'fast-xml-parser';

type Line = Record<'nr' | 'mi' | 'ci' | 'mb' | 'cb', string>;

interface Report {
  report: { package: { name: string; sourcefile?: { name: string; line?: Line[] }[] }[] };
}

/** From `a/b/C.java:12` to the covered and missed instructions and branches of that line. */
export function linesIn(file: string): Map<string, string> {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    processEntities: false,
    isArray: (tag) => ['package', 'sourcefile', 'line'].includes(tag),
  });
  const lines = new Map<string, string>();
  for (const { name: folder, sourcefile = [] } of (parser.parse(readFileSync(file, 'utf8')) as Report).report.package) {
    for (const { name, line = [] } of sourcefile) {
      for (const { nr, ci, mi, cb, mb } of line) lines.set(`${folder}/${name}:${nr}`, `${ci}+${mi} ${cb}+${mb}`);
    }
  }
  return lines;
}

export function differingLines(ours: Map<string, string>, theirs: Map<string, string>): string[] {
  return [...new Set([...ours.keys(), ...theirs.keys()])]
    .filter((line) => ours.get(line) !== theirs.get(line))
    .map((line) => `${line}: ${ours.get(line)} on ART, ${theirs.get(line)} on the JVM`);
}
