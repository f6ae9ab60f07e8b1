// The annotations that discovery knows by name, so that it works where an APK lacks their classes.

export const Jupiter = {
  test: 'org.junit.jupiter.api.Test',
  testFactory: 'org.junit.jupiter.api.TestFactory',
  testTemplate: 'org.junit.jupiter.api.TestTemplate',
  repeatedTest: 'org.junit.jupiter.api.RepeatedTest',
  parameterizedTest: 'org.junit.jupiter.params.ParameterizedTest',
  beforeAll: 'org.junit.jupiter.api.BeforeAll',
  beforeEach: 'org.junit.jupiter.api.BeforeEach',
  afterEach: 'org.junit.jupiter.api.AfterEach',
  afterAll: 'org.junit.jupiter.api.AfterAll',
  disabled: 'org.junit.jupiter.api.Disabled',
  displayName: 'org.junit.jupiter.api.DisplayName',
  nested: 'org.junit.jupiter.api.Nested',
  order: 'org.junit.jupiter.api.Order',
  tag: 'org.junit.jupiter.api.Tag',
  tags: 'org.junit.jupiter.api.Tags',
  testInstance: 'org.junit.jupiter.api.TestInstance',
  testMethodOrder: 'org.junit.jupiter.api.TestMethodOrder',
} as const;

export const METHOD_SOURCE = 'org.junit.jupiter.params.provider.MethodSource';
export const LAUNCHER = 'org.junit.platform.launcher.core.LauncherFactory';
export const JUNIT_CORE = 'org.junit.runner.JUnitCore';
export const TESTABLE = 'org.junit.platform.commons.annotation.Testable';

export const JUnit4 = {
  test: 'org.junit.Test',
  theory: 'org.junit.experimental.theories.Theory',
  beforeClass: 'org.junit.BeforeClass',
  before: 'org.junit.Before',
  after: 'org.junit.After',
  afterClass: 'org.junit.AfterClass',
  classRule: 'org.junit.ClassRule',
  ignore: 'org.junit.Ignore',
  category: 'org.junit.experimental.categories.Category',
  fixMethodOrder: 'org.junit.FixMethodOrder',
  orderWith: 'org.junit.runner.OrderWith',
  runWith: 'org.junit.runner.RunWith',
  suiteClasses: 'org.junit.runners.Suite$SuiteClasses',
} as const;

/** `Inner`, for `com.example.Outer$Inner`. */
export function innermostName(className: string): string {
  return className.slice(Math.max(className.lastIndexOf('.'), className.lastIndexOf('$')) + 1);
}

/** `com.example.Outer`, for `com.example.Outer$Inner`. */
export function outermostName(className: string): string {
  return className.replace(/\$[^.]*$/, '');
}
