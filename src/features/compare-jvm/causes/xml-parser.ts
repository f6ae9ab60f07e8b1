import type { Rule } from './rule.js';

const REFUSAL =
  /This parser does not support specification "Unknown"|No validating (?:SAXParser|DocumentBuilder) implementation/;
const SETTER = /^org\.apache\.harmony\.xml\.(?!dom\.).*\.set(?:Feature|Property|Attribute)\(/;
const NO_PARSER = /^Attempt to invoke virtual method '\S+ javax\.xml\.parsers\./;

/** Some libraries log the refusal, and go on with a parser that is null. */
export const xmlParser: Rule = ({ root, printed }) => {
  if (SETTER.test(root.frames[0] ?? '')) {
    return { kind: 'jdk-only', title: "Android's XML parsers refuse a feature or a property that the JVM's take" };
  }
  if (!REFUSAL.test(NO_PARSER.test(root.message) ? printed : root.message)) return undefined;
  return {
    kind: 'jdk-only',
    title: "the JDK's XML parsers have validation, schemas and XInclude, and Android's do not",
  };
};
