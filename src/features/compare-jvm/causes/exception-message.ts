import type { Rule } from './rule.js';

/** The JDK's words for a fault, and Android's. */
const WORDINGS: [jdk: RegExp, android: RegExp][] = [
  [/\/ by zero/, /divide by zero/],
  [/Index -?\d+ out of bounds for length \d/, /length=\d+; index=-?\d|Index: -?\d+, Size: \d/],
  [/String index out of range: -?\d|begin -?\d+, end -?\d+, length \d/, /length=\d+; (?:index|regionStart)=-?\d/],
  [/Cannot (?:invoke|read field|assign field|read the array length)/, /Attempt to (?:invoke|read|write|get length)/],
  [/class [\w.$]+ cannot be cast to class /, /cannot be cast to (?!class )/],
  [/Can not set .+ field /, /field \S+ has type .+, got /],
  [/argument type mismatch/, /argument \d+ has type .+, got /],
  [/wrong number of arguments/, /Wrong number of arguments; expected \d/],
  [/object is not an instance of declaring class/, /Expected receiver of type /],
  [/\((?:No such file or directory|Is a directory|Permission denied)\)/, /open failed: E[A-Z]+ /],
];

export const exceptionMessage: Rule = ({ failure, values }) => {
  const { expected, actual } = values ?? { expected: failure.message, actual: failure.message };
  if (!failure.isAssertion || !WORDINGS.some(([jdk, android]) => jdk.test(expected) && android.test(actual)))
    return undefined;
  return {
    kind: 'exception-message',
    title: "Android words an exception's message differently",
    advice: "Assert the exception's type, not the runtime's words.",
  };
};
