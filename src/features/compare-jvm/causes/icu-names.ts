import type { Rule } from './rule.js';

const TIME = /\b\d\d?:\d\d/;
const ZONE = /\b(?:GMT|UTC)(?:[+-]\d\d?(?::\d\d)?)?|\b[A-Z]{2,4}T\b|\b(?:[A-Z][a-z]+ ){1,4}Time\b/g;

/** Both values are one date or zone, but for the zone's name and what stands between its parts. */
export const icuNames: Rule = ({ values }) => {
  const plain = (text: string): string => text.replace(ZONE, 'zone').replace(/(?:,|\bat\b|\s)+/g, ' ');
  if (!values || values.expected === values.actual || plain(values.expected) !== plain(values.actual)) return undefined;
  const isZone = [values.expected, values.actual].every((text) => plain(text) === 'zone');
  const offsets = new Set(
    [values.expected, values.actual].flatMap((text) => text.match(/(?<=GMT|UTC)[+-][\d:]+/g) ?? []),
  );
  if (!(isZone || TIME.test(values.expected)) || offsets.size > 1) return undefined;
  return {
    kind: 'icu-names',
    title: "Android takes the names of zones and the patterns of dates from ICU, which differs from the JDK's data",
    advice: 'Give the pattern yourself, or compare instants rather than text.',
  };
};
