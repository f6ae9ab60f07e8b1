// A build may give its JVM other locale data than CLDR's, which is all that Android has. No failure shows that, so the
// JVM runs the tests in question again without the setting.
import type { Rule } from './rule.js';

export function choosesLocaleData(jvmArgument: string): boolean {
  return jvmArgument.startsWith('-Djava.locale.providers=');
}

export const localeData: Rule = ({ needsLocaleProviders }) => {
  if (!needsLocaleProviders) return undefined;
  return {
    kind: 'locale-data',
    title: "the build chooses the JDK's older locale data, and Android has only CLDR's",
    advice: 'These fail on the JVM too without -Djava.locale.providers.',
  };
};
