import {
  absentPackageOf,
  IN_NO_LEVEL,
  innermostMissing,
  isPlatformClass,
  levelOf,
  signatureOf,
} from '../../../crash/diagnose/missing-api.js';
import type { Evidence, Rule } from './rule.js';

export const missingApi: Rule = ({ chain, device, code }) => {
  const named = innermostMissing(chain);
  // ART tells of a class whose supertype is missing as if it were not there itself.
  const parent = named && !named.member && lackingAbove(named.className, code, device.apiLevel);
  const missing = parent ? { className: parent, isInBootClass: false } : named;
  if (!missing || !isPlatformClass(missing.className)) return undefined;
  if (code.find(missing.className) && !missing.isInBootClass) return undefined;
  const [kind, level] = ['missing-api', levelOf(missing)];
  if (level === 'none') {
    const absent = absentPackageOf(missing);
    return {
      kind,
      title: `missing API: ${absent ? `the package ${absent}` : signatureOf(missing)}, which ${IN_NO_LEVEL}`,
    };
  }
  if (level === 'unknown' || level <= device.apiLevel) return undefined;
  return { kind, title: `missing API: ${signatureOf(missing)}, which came with API ${level}` };
};

function lackingAbove(className: string, code: Evidence['code'], apiLevel: number): string | undefined {
  const lineage = new Set([className]);
  for (const name of lineage) {
    const type = code.find(name);
    for (const parent of type ? [type.superclass ?? [], type.interfaces].flat() : []) lineage.add(parent);
    const level = type || !isPlatformClass(name) ? 0 : levelOf({ className: name, isInBootClass: false });
    if (typeof level !== 'number' || level > apiLevel) return name;
  }
  return undefined;
}
