// Spells the names in a jar so that DEX can hold them.
import { allEscapes, isUnfit } from '../../core/dex-names.js';
import type { Jar } from '../jar.js';
import type { Build } from '../request.js';
import { namesIn } from './class-names.js';
import { rewriteJar } from './rewrite.js';
import type { Rule } from './rules.js';

let rules: Rule[] | undefined;

export async function escapeNames(build: Build, jar: Jar): Promise<Jar> {
  rules ??= allEscapes().map(([character, escape]) => ['escape', character, escape]);
  return (await rewriteJar(build, jar, rules, (_, bytes) => namesIn(bytes).some(isUnfit))).jar;
}
