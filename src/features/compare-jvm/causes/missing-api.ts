import {
  absentPackageOf,
  IN_NO_LEVEL,
  innermostMissing,
  isPlatformClass,
  levelOf,
  signatureOf,
} from '../../../crash/diagnose/missing-api.js';
import type { Rule } from './rule.js';

export const missingApi: Rule = ({ chain, device, code }) => {
  const missing = innermostMissing(chain);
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
