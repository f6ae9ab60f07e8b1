import { innermostMissing } from '../../../crash/diagnose/missing-api.js';
import { copiedPackageOf } from '../../../dex/namesakes.js';
import type { Rule } from './rule.js';

/** The device's copy lacks a member that the input's has, or it threw. */
export const replacedClass: Rule = ({ chain, root, device, code }) => {
  const missing = innermostMissing(chain);
  const thrower = /^(.+)\.[^.(]+\(/.exec(root.frames.find((frame) => !frame.startsWith('java.')) ?? '')?.[1] ?? '';
  const className = missing?.className ?? thrower;
  // Interfaces and factories, such as those of XML, are the same in both copies, and throw for other reasons.
  const isInDoubt = missing ? !missing.isInBootClass : !/^org\.(?:json|kxml2|apache\.http)\./.test(thrower);
  const label = missing ? code.find(className)?.origin.label : device.replacedClasses.get(className);
  if (isInDoubt || label === undefined) return undefined;
  return {
    kind: 'replaced-class',
    title: `the device's own ${copiedPackageOf(className) ?? className} replaces that of ${label}`,
    advice: "It does in an app too. Keep to what Android's copy does, or move the library to another package.",
  };
};
