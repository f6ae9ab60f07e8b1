// Help that has to go into the tests' own classes, because their library's compiler or annotations put something there.
import type { Jar } from '../jar.js';
import type { Build } from '../request.js';
import { rewriteJar } from './rewrite.js';
import type { Part, Rule } from './rules.js';
import type { Survey } from './survey.js';

/** With a part, a class gets the rule if it has all of the texts. */
const STEPS: { part: Part; rule: Rule; texts: string[]; libraries: string[] }[] = [
  {
    part: 'annotated-types',
    rule: ['keep-type-annotations'],
    texts: ['net/jqwik/', 'RuntimeVisibleTypeAnnotations'],
    libraries: [],
  },
  {
    part: 'groovy',
    rule: ['replace-groovy-sites'],
    texts: ['/IndyInterface', 'BootstrapMethods'],
    libraries: ['Groovy', 'Spock'],
  },
];

export async function shimTestClasses(build: Build, jar: Jar, { holds }: Survey, parts: Set<Part>): Promise<Jar> {
  for (const { part, rule, texts, libraries } of STEPS) {
    if (!parts.has(part) || !(jar.holdsTests || holds.some((name) => libraries.includes(name)))) continue;
    ({ jar } = await rewriteJar(build, jar, [rule], (_, bytes) => texts.every((text) => bytes.includes(text))));
  }
  return jar;
}
