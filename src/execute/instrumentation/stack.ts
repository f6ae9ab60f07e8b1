// A runner tells of a throwable only by its printed trace.
import type { Failure } from '../../core/failure.js';

const HARNESS_FRAME =
  /^\t+at (?:(?:org\.)?junit\.|androidx\.test\.(?:internal\.runner|runner|ext\.junit\.runners)\.|java\.lang\.reflect\.Method\.invoke\(|android\.app\.Instrumentation\$InstrumentationThread\.).*\n?/gm;
const ASSERTION = /Assertion(?:Failed)?Error|ComparisonFailure|MultipleFailuresError/;

export function failureOf(stack: string): Failure {
  const [head = ''] = stack.trimEnd().split(/\n(?:\tat |Caused by: )/, 1);
  // Truth prints its message alone.
  const [, type = 'java.lang.AssertionError', message = head] =
    /^([\p{L}\w$]+(?:\.[\p{L}\w$]+)+)(?:: (.*))?$/su.exec(head) ?? [];
  const own = message === type ? '' : message;
  // A ComparisonFailure's message has the values shortened and marked up.
  const values = type === 'java.lang.AssertionError' ? /expected:<(.*?)> but was:<(.*)>$/s.exec(own) : null;
  return {
    type,
    message: own,
    trace: `${head}${stack.slice(head.length).replace(HARNESS_FRAME, '').trimEnd()}\n`,
    isAssertion: ASSERTION.test(type),
    ...(values && { expected: values[1], actual: values[2] }),
  };
}
