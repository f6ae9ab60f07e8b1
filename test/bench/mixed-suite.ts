// A suite of the kinds of test that real projects have, in equal parts: parameterised, nested, extended and JUnit 4.
import { junit5, JUNIT_4, JUNIT_5, type ApkRecipe } from '../../scripts/support/toolchain.js';
import { TESTS_PER_CLASS } from './spec-suite.js';

const JUPITER = `import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.extension.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;`;
const JUNIT4 = `import static org.junit.Assert.assertEquals;
import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;`;
const CASES = 14;
const GROUPS = TESTS_PER_CLASS / CASES;

function times(count: number, text: (index: number) => string, separator = '\n'): string {
  return Array.from({ length: count }, (_, index) => text(index)).join(separator);
}

const check = (value: string | number): string => `{ assertEquals(${value} + 7, Sums.add(${value}, 7)); }`;
const TEMPLATES = [
  `@ParameterizedTest @ValueSource(ints = { ${times(CASES, String, ', ')} }) void NAME(int a) ${check('a')}`,
  `@ParameterizedTest @CsvSource({ ${times(CASES, (index) => `"${index}, row"`, ', ')} }) void NAME(int a, String b) ${check('a')}`,
  `@ParameterizedTest @MethodSource("rows") void NAME(int a, String b) ${check('a')}`,
  `@ParameterizedTest @EnumSource(Level.class) void NAME(Level a) ${check('a.ordinal()')}`,
  `@RepeatedTest(${CASES}) void NAME() ${check(1)}`,
];

const JUNIT4_KINDS = [
  (name: string): string => `${JUNIT4}
@RunWith(Parameterized.class) public class ${name} {
  @Parameterized.Parameters public static Object[] rows() { return new Object[] { ${times(CASES, String, ', ')} }; }
  @Parameterized.Parameter public int a;
  ${times(GROUPS, (index) => `@Test public void test${index}() ${check('a')}`)}
}`,
  (name: string): string => `${JUNIT4}
public class ${name} {
  @Rule public org.junit.rules.TestName name = new org.junit.rules.TestName();
  ${times(TESTS_PER_CLASS, (index) => `@Test public void test${index}() ${check(index)}`)}
}`,
  (name: string): string => `public class ${name} extends junit.framework.TestCase {
  ${times(TESTS_PER_CLASS, (index) => `public void test${index}() ${check(index)}`)}
}`,
];

const KINDS: Record<string, (name: string, index: number) => string> = {
  Parameterised: (name) => `${JUPITER}
class ${name} {
  static java.util.stream.Stream<Arguments> rows() {
    return java.util.stream.IntStream.range(0, ${CASES}).mapToObj(index -> Arguments.of(index, "row"));
  }
  ${times(GROUPS, (index) => TEMPLATES[index % TEMPLATES.length]?.replace('NAME', `test${index}`) ?? '')}
}`,
  Nested: (name) => `${JUPITER}
class ${name} {
  int base;
  @BeforeEach void setUp() { base = 1; }
  ${times(GROUPS, (group) => `@Nested class Group${group} { ${times(CASES, (index) => `@Test void test${index}() ${check('base')}`)} }`)}
}`,
  Extended: (name) => `${JUPITER}
@ExtendWith(Counting.class) class ${name} {
  ${times(TESTS_PER_CLASS, (index) => `@Test void test${index}() ${check(index)}`)}
}`,
  Vintage: (name, index) => JUNIT4_KINDS[index % JUNIT4_KINDS.length]?.(name) ?? '',
};

/** `classCount` is a multiple of four. */
export function mixedSuite(classCount: number): ApkRecipe {
  const tests = Object.entries(KINDS).flatMap(([kind, source]) =>
    Array.from({ length: classCount / 4 }, (_, index) => [`${kind}${index}Test`, source(`${kind}${index}Test`, index)]),
  );
  const helpers = [
    ['Sums', 'class Sums { static int add(int a, int b) { return a + b; } }'],
    ['Level', `enum Level { ${times(CASES, (index) => `L${index}`, ', ')} }`],
    [
      'Counting',
      `${JUPITER} class Counting implements BeforeEachCallback { int count; public void beforeEach(ExtensionContext context) { count++; } }`,
    ],
  ];
  return {
    sources: Object.fromEntries(
      [...tests, ...helpers].map(([name, text]) => [`mixed/${name}.java`, `package mixed;\n${text}`]),
    ),
    libraries: [
      ...junit5(JUNIT_5, 'console'),
      `org.junit.jupiter:junit-jupiter-params:${JUNIT_5}`,
      `org.junit.vintage:junit-vintage-engine:${JUNIT_5}`,
      JUNIT_4,
    ],
  };
}
